import { ApiObject, Chart, Duration, JsonPatch, Testing } from 'cdk8s';
import {
  ContainerRestartPolicy,
  DeploymentStrategy,
  LabelExpression,
  LabelSelector,
  PercentOrAbsolute,
} from 'cdk8s-plus-28';
import fc from 'fast-check';
import { containers, errorsOf, HOSTNAME, RACK, web, written, ZONE } from './synth';
import { HighlyAvailableDeployment, PlacementDefaults } from '../../../src';

const { absolute, percent } = PercentOrAbsolute;
const hard = { whenUnsatisfiable: 'DoNotSchedule' };

test.each([
  [{ zoneSpread: { maxSkew: 0 } }, 'zoneSpread.maxSkew is 0: use a whole number from 1'],
  [{ zoneSpread: { maxSkew: 1.5 } }, 'zoneSpread.maxSkew is 1.5'],
  [{ zoneSpread: { maxSkew: '2' } }, 'zoneSpread.maxSkew is "2"'],
  [{ zoneSpread: { maxSkew: 2 ** 31 } }, 'zoneSpread.maxSkew is 2147483648'],
  [{ zoneSpread: false }, 'zoneSpread is false: use an object'],
  [{ zoneSpread: { enabled: 'no' } }, 'zoneSpread.enabled is "no": use true or false'],
  [{ zoneSpread: { maxskew: 2 } }, 'zoneSpread.maxskew is 2: there is no such prop; did you mean maxSkew?'],
  [{ zoneSpread: { topologyKey: '' } }, 'zoneSpread.topologyKey is ""'],
  [{ zoneSpread: { topologyKey: HOSTNAME } }, `hostnameSpread.topologyKey is "${HOSTNAME}": zoneSpread has this key`],
  [{ zoneSpread: { whenUnsatisfiable: 'hard' } }, 'is "hard": use WhenUnsatisfiable.DO_NOT_SCHEDULE'],
  [{ zoneSpread: { minDomains: 3 } }, 'zoneSpread.minDomains is 3: it works only on a hard constraint'],
  [{ zoneSpread: { minDomains: 3, whenUnsatisfiable: 'ScheduleAnyway' } }, 'zoneSpread.minDomains is 3'],
  [{ zoneSpread: { minDomains: 0, ...hard } }, 'zoneSpread.minDomains is 0'],
  [{ zoneSpread: { matchLabelKeys: ['app'] }, selectorLabels: { app: 'web' } }, 'the selector app=web has app already'],
  [{ zoneSpread: { matchLabelKeys: 'app' } }, 'zoneSpread.matchLabelKeys is "app": use an array'],
  [{ zoneSpread: { labelSelector: LabelSelector.of({}) } }, 'a selector must not be empty'],
  [
    { zoneSpread: { labelSelector: LabelSelector.of({ expressions: [LabelExpression.in('a', [])] }) } },
    'give In at least one value',
  ],
  [{ extraSpread: [{ maxSkew: 2 }] }, 'extraSpread[0].topologyKey is missing'],
  [
    { extraSpread: [{ topologyKey: RACK }, { topologyKey: RACK, ...hard }] },
    `extraSpread[1].topologyKey is "${RACK}": the list repeats`,
  ],
  [{ extraSpread: [{ topologyKey: ZONE }] }, 'put the settings in zoneSpread'],
  [{ extraSpread: [null] }, 'extraSpread[0] is null'],
  [{ environment: 'prod env' }, 'environment is "prod env"'],
  [{ environment: 'a'.repeat(64) }, 'up to 63'],
  [{ environment: 'a\n' }, 'environment is "a\\n"'],
  [{ environmentLabel: 'Example.org/env' }, 'environmentLabel is "Example.org/env"'],
  [
    { environment: 'a', nodeSelector: { 'node.kubernetes.io/environment': 'b' } },
    'environment is "a": nodeSelector sets',
  ],
  [{ nodeSelector: { ssd: true } }, 'nodeSelector["ssd"] is true'],
  [{ nodeSelector: { 'a/b/c': 'x' } }, 'a key of nodeSelector is "a/b/c"'],
  [{ nodeSelector: { constructor: 'x' } }, 'cdk8s cannot write this key'],
  [{ nodeSelector: new Map([['a', 'b']]) }, 'nodeSelector is Map(1)'],
  [{ extraTolerations: [{}] }, 'extraTolerations[0].key is missing'],
  [{ extraTolerations: [{ key: '', value: 'x' }] }, 'extraTolerations[0].key is ""'],
  [{ extraTolerations: [{ key: 'a', operator: 'Exists', value: 'x' }] }, 'extraTolerations[0].value is "x"'],
  [
    { extraTolerations: [{ key: 'a', evictAfter: Duration.minutes(1) }] },
    'evictAfter is 60 seconds: only a NoExecute taint evicts',
  ],
  [{ extraTolerations: [{ key: 'a', effect: 'NoExecute', evictAfter: 60 }] }, 'evictAfter is 60: use a Duration'],
  [
    { extraTolerations: [{ key: 'a', effect: 'NoExecute', evictAfter: Duration.millis(1500) }] },
    'evictAfter is 1.5 seconds',
  ],
  [{ extraTolerations: [{ key: 'a', tolerationSeconds: 5 }] }, 'did you mean evictAfter?'],
  [{ tolerations: [] }, 'did you mean extraTolerations?'],
  [{ priorityClassName: 'High' }, 'priorityClassName is "High"'],
  [
    { disruptionBudget: { minAvailable: absolute(1), maxUnavailable: absolute(1) } },
    'set minAvailable or maxUnavailable, not both',
  ],
  [{ disruptionBudget: { minAvailable: percent(101) } }, 'disruptionBudget.minAvailable is "101%"'],
  [{ disruptionBudget: { maxUnavailable: absolute(-1) } }, 'disruptionBudget.maxUnavailable is -1'],
  [{ disruptionBudget: { maxUnavailable: 1 } }, 'use PercentOrAbsolute.absolute(n)'],
  [{ kubernetesVersion: 1.3, preStopSleep: Duration.seconds(3) }, 'kubernetesVersion is 1.3: use a string'],
  [
    { kubernetesVersion: '1.26', zoneSpread: { minDomains: 2, ...hard } },
    'zoneSpread.minDomains is 2: it needs Kubernetes 1.27, and kubernetesVersion is 1.26',
  ],
  [
    { kubernetesVersion: '1.25', hostnameSpread: { nodeTaintsPolicy: 'Honor' } },
    'hostnameSpread.nodeTaintsPolicy is "Honor": it needs Kubernetes 1.26',
  ],
  [
    { kubernetesVersion: '1.26', disruptionBudget: { unhealthyPodEvictionPolicy: 'AlwaysAllow' } },
    'it needs Kubernetes 1.27',
  ],
  [{ kubernetesVersion: '1.20', disruptionBudget: { enabled: true } }, 'it needs Kubernetes 1.21'],
  [
    { kubernetesVersion: '1.28', initContainers: [{ image: 'a', restartPolicy: ContainerRestartPolicy.ALWAYS }] },
    'it needs Kubernetes 1.29',
  ],
  [{ kubernetesVersion: '1.29', preStopSleep: Duration.seconds(3) }, 'preStopSleep is 3: it needs Kubernetes 1.30'],
  [
    { kubernetesVersion: '1.30', preStopSleep: Duration.seconds(31) },
    'preStopSleep is 31 seconds: the grace period is 30',
  ],
  [{ minReady: Duration.minutes(10) }, 'minReady is 600 seconds: it must be below progressDeadline'],
  [
    { strategy: DeploymentStrategy.rollingUpdate({ maxUnavailable: percent(150) }) },
    'strategy.maxUnavailable is "150%"',
  ],
  [{ replicas: -1 }, 'replicas is -1'],
  [{ spread: true }, 'spread is true: it is required anti-affinity'],
  [{ restartPolicy: 'Never' }, 'restartPolicy is "Never"'],
  [{ selectorLabels: {} }, 'selectorLabels is {}: an empty selector'],
  [{ select: false }, 'The selector is empty'],
  [{ selectorLabels: { app: 'a' }, podMetadata: { labels: { app: 'b' } } }, 'The selector is app=a: it does not match'],
  [{ podMetadata: { labels: { version: '1.0+build' } } }, 'podMetadata.labels["version"] is "1.0+build"'],
  [{ metadata: { name: 'Web' } }, 'metadata.name is "Web"'],
  [{ containers: [...containers(), { image: 'b' }] }, 'containers[1].name is "main"'],
  [{ containers: [] }, 'at least 1 container'],
])('case %# gives one error, with the path: %j', (props, message) => {
  const errors = errorsOf(web(props).chart);
  expect(errors).toEqual([expect.stringContaining(message)]);
  expect(errors[0]).toMatch(/^\[test\/web] /);
});

test('null stands for a prop that is not given', () => {
  expect(Testing.synth(web({ replicas: null, environment: null, zoneSpread: { maxSkew: null } }).chart)).toEqual(
    Testing.synth(web().chart),
  );
});

test('all errors of all charts come at once, and no file is written', () => {
  const { files, error } = written((app) => {
    web({}, new Chart(app, 'good'));
    web({ replicas: 1.5, zoneSpread: { maxSkew: 0 } }, new Chart(app, 'bad'));
    ApiObject.of(web({}, new Chart(app, 'patched')).deployment).addJsonPatch(JsonPatch.add('/spec/no/such', 1));
    new HighlyAvailableDeployment(new Chart(app, 'empty'), 'web');
    PlacementDefaults.set(app, { environment: '-' });
  });
  expect(files).toEqual([]);
  for (const part of [
    '[bad/web] replicas',
    '[bad/web] zoneSpread',
    '[patched/web]',
    '[empty/web]',
    'PlacementDefaults on the app: environment',
  ]) {
    expect(error.message).toContain(part);
  }
});

test('serializing a bad workload directly throws too', () => {
  expect(() => ApiObject.of(web({ environment: '-' }).deployment).toJson()).toThrow('environment is "-"');
});

test('any value in any placement prop either synthesizes or is refused by name', () => {
  const paths = [
    'environment',
    'environmentLabel',
    'nodeSelector',
    'extraTolerations',
    'zoneSpread',
    'extraSpread',
    'priorityClassName',
    'disruptionBudget',
    'kubernetesVersion',
    'inheritDefaults',
    'selectorLabels',
    'preStopSleep',
    'replicas',
    'hostnameSpread.labelSelector',
    'disruptionBudget.minAvailable',
  ];
  fc.assert(
    fc.property(fc.constantFrom(...paths), fc.anything({ maxDepth: 2 }), (path, value) => {
      const [prop, inner] = path.split('.');
      const { chart } = web({ [prop]: inner ? { [inner]: value } : value });
      try {
        Testing.synth(chart);
      } catch (error) {
        expect(error.message).toMatch(new RegExp(`^Validation failed.*\\n.*\\[test/web].*${prop}`));
      }
    }),
    { seed: 2, numRuns: 400 },
  );
});
