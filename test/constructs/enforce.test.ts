import { ApiObject, Chart, Duration, JsonPatch, Testing } from 'cdk8s';
import { k8s, PercentOrAbsolute } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import fc from 'fast-check';
import { dns } from './coredns/dns';
import { otherCopy } from './other-copy';
import { add, custom, deployment, job, template, workload } from './placement/support';
import { containers, errorsOf, HOSTNAME, output, RACK, web, written, ZONE } from './workloads/synth';
import {
  CoreDnsDeployment,
  HighlyAvailableDeployment,
  HighlyAvailableStatefulSet,
  Placement,
  PlacementDefaults,
} from '../../src';

const { absolute } = PercentOrAbsolute;
const ENVIRONMENT = 'node.kubernetes.io/environment';
const POD = '/spec/template/spec';
const POLICY = {
  environment: 'production',
  priorityClassName: 'apps',
  extraTolerations: [{ key: 'dedicated', effect: 'NoExecute', evictAfter: Duration.seconds(60) }],
  zoneSpread: { maxSkew: 1 },
  extraSpread: [{ topologyKey: RACK }],
  disruptionBudget: { maxUnavailable: absolute(1) },
  kubernetesVersion: '1.34',
};

/** The chart `test`, under a policy. */
function governed(policy: object = POLICY) {
  const chart = Testing.chart();
  PlacementDefaults.enforce(chart, policy);
  return chart;
}

/** The errors of the chart, each of which must name where the policy was set. */
function breaches(chart: Chart) {
  const errors = errorsOf(chart);
  for (const error of errors) expect(error).toContain('PlacementDefaults.enforce on test');
  return errors;
}

const saying = (...parts: string[]) => parts.map((part) => expect.stringContaining(part));

const UNDOING = [
  [{ environment: 'test' }, 'environment is "test", but'],
  [{ nodeSelector: { [ENVIRONMENT]: 'test' } }, `nodeSelector["${ENVIRONMENT}"] is "test", but`],
  [{ environmentLabel: 'stage' }, 'environmentLabel is "stage", but'],
  [{ priorityClassName: 'critical' }, 'priorityClassName is "critical", but'],
  [{ extraTolerations: [{ key: 'dedicated', effect: 'NoExecute' }] }, 'an entry of extraTolerations is'],
  [{ zoneSpread: { maxSkew: 3 } }, 'zoneSpread.maxSkew is 3, but'],
  [{ zoneSpread: { enabled: false } }, 'zoneSpread.enabled is false, but'],
  [{ extraSpread: [{ topologyKey: RACK, enabled: false }] }, `extraSpread["${RACK}"].enabled is false, but`],
  [{ disruptionBudget: { enabled: false } }, 'disruptionBudget.enabled is false, but'],
  [{ disruptionBudget: { minAvailable: absolute(1) } }, 'disruptionBudget is { minAvailable: 1 }, but'],
  [{ kubernetesVersion: '1.29' }, 'kubernetesVersion is "1.29", but'],
  [{ inheritDefaults: false }, 'inheritDefaults is false, but'],
] as [object, string][];

describe.each([
  ['a Deployment', (scope, props) => new HighlyAvailableDeployment(scope, 'x', { containers: containers(), ...props })],
  [
    'a StatefulSet',
    (scope, props) => new HighlyAvailableStatefulSet(scope, 'x', { containers: containers(), replicas: 3, ...props }),
  ],
  ['a Placement', (scope, props) => new Placement(scope, 'x', { targets: add(scope, deployment()), ...props })],
  [
    'a Deployment of another copy of the library',
    (scope, props) => new (otherCopy().HighlyAvailableDeployment)(scope, 'x', { containers: containers(), ...props }),
  ],
  [
    'a Placement of another copy of the library',
    (scope, props) => new (otherCopy().Placement)(scope, 'x', { targets: add(scope, deployment()), ...props }),
  ],
])('%s', (_, make) => {
  test('that keeps to the policy has the output that `set` gives', () => {
    const [enforced, plain] = [governed(), Testing.chart()];
    PlacementDefaults.set(plain, POLICY as object);
    const own = { environment: 'production', nodeSelector: { disk: 'ssd' }, extraTolerations: [{ key: 'mine' }] };
    for (const chart of [enforced, plain]) make(chart, own);
    expect(Testing.synth(enforced)).toEqual(Testing.synth(plain));
    expect(output(enforced).pod.tolerations.map(({ key }) => key)).toEqual(['dedicated', 'mine']);
  });

  test('cannot undo it by a prop, and the error names both places', () => {
    for (const [props, message] of UNDOING) {
      const chart = governed();
      make(chart, props);
      expect(breaches(chart)).toEqual(saying(`test/x: ${message}`));
    }
  });

  test('cannot be freed of it by a nearer scope', () => {
    for (const [options, message] of UNDOING) {
      const chart = governed();
      const team = new Construct(chart, 'team');
      make(team, {});
      PlacementDefaults.set(team, options);
      expect(breaches(chart)).toEqual(saying(`PlacementDefaults on test/team: ${message}`));
    }
  });
});

describe('scopes', () => {
  test('a later call on the same scope is held to the policy, and an earlier one gives way', () => {
    const later = web({}, governed()).chart;
    PlacementDefaults.set(later, { environment: 'test' });
    expect(breaches(later)).toEqual(saying('PlacementDefaults on test: environment is "test"'));

    const { chart: earlier } = web();
    PlacementDefaults.set(earlier, { environment: 'test' });
    PlacementDefaults.enforce(earlier, { environment: 'production' });
    expect(output(earlier).pod.nodeSelector).toEqual({ [ENVIRONMENT]: 'production' });
  });

  test('an inner policy may add locks, and may not change the outer one', () => {
    const nested = (inner, props) => {
      const chart = governed({ environment: 'production' });
      const team = new Construct(chart, 'team');
      otherCopy().PlacementDefaults.enforce(team, inner);
      new HighlyAvailableDeployment(team, 'web', { containers: containers(), ...props });
      return errorsOf(chart);
    };
    expect(nested({ priorityClassName: 'a' }, {})).toEqual([]);
    expect(nested({ priorityClassName: 'a' }, { priorityClassName: 'b' })).toEqual(
      saying('enforce on test/team locks priorityClassName to "a"'),
    );
    expect(nested({ environment: 'test' }, {})).toEqual(saying('enforce on test locks environment to "production"'));
  });

  test('a workload outside the scope is free, and so is one that nothing places', () => {
    const { chart } = web({ environment: 'test' });
    const team = new Construct(chart, 'team');
    PlacementDefaults.enforce(team, POLICY as object);
    add(team, deployment('unplaced'));
    expect(errorsOf(chart)).toEqual([]);
  });

  test('a Placement outside the scope is held to the policy of the workloads that it places', () => {
    const chart = Testing.chart();
    const team = new Construct(chart, 'team');
    PlacementDefaults.enforce(team, { environment: 'production' });
    new Placement(chart, 'outside', { targets: add(team, deployment()), environment: 'test' });
    expect(errorsOf(chart)).toEqual(saying('test/outside: environment is "test", but PlacementDefaults.enforce'));
  });

  test('inheritDefaults: false may repeat the policy', () => {
    const chart = governed({ environment: 'production' });
    expect(errorsOf(web({ inheritDefaults: false, environment: 'production' }, chart).chart)).toEqual([]);
  });

  test('a breach in one chart leaves no file of any', () => {
    const { files, error } = written((app) => {
      PlacementDefaults.enforce(app, { environment: 'production' });
      web({}, new Chart(app, 'good'));
      web({ environment: 'test' }, new Chart(app, 'bad'));
    });
    expect(files).toEqual([]);
    expect(error.message).toContain('bad/web: environment is "test", but PlacementDefaults.enforce on the app locks');
  });

  test('each synth judges the app as it is then', () => {
    const { chart, deployment: made } = web({}, governed());
    expect(errorsOf(chart)).toEqual([]);
    ApiObject.of(made).addJsonPatch(JsonPatch.remove(`${POD}/priorityClassName`));
    expect(breaches(chart)).toEqual(saying('has no priorityClassName'));
  });

  test("a workload's own errors come alone", () => {
    expect(errorsOf(web({ replicas: -1 }, governed()).chart)).toEqual(saying('replicas is -1'));
  });
});

describe('patches', () => {
  const spread = `${POD}/topologySpreadConstraints`;

  test.each([
    [JsonPatch.add(`${POD}/nodeSelector`, { disk: 'ssd' }), `does not select nodes by ${ENVIRONMENT}`],
    [JsonPatch.add(`${POD}/nodeSelector`, { [ENVIRONMENT]: 'test' }), `selects nodes with ${ENVIRONMENT}=test`],
    [JsonPatch.replace(`${POD}/priorityClassName`, 'critical'), 'has priorityClassName "critical"'],
    [JsonPatch.remove(`${POD}/tolerations`), 'lacks a toleration'],
    [JsonPatch.replace(`${POD}/tolerations/0/tolerationSeconds`, 1), 'has the toleration'],
    [JsonPatch.remove(`${spread}/0`), `has no spread constraint on ${ZONE}`],
    [JsonPatch.replace(`${spread}/0/maxSkew`, 9), 'has maxSkew 9 in its spread constraint'],
    [JsonPatch.remove(`${spread}/0/labelSelector`), 'counts no pod'],
  ])('case %# on the workload is a breach', (patch, message) => {
    const { chart, deployment: made } = web({}, governed());
    ApiObject.of(made).addJsonPatch(patch);
    expect(breaches(chart)[0]).toContain(message);
  });

  test.each([
    [JsonPatch.replace('/spec/maxUnavailable', '100%'), "has { maxUnavailable: '100%' }"],
    [JsonPatch.replace('/spec/selector', { matchLabels: { app: 'other' } }), 'has no budget'],
    [JsonPatch.add('/metadata/namespace', 'elsewhere'), 'has no budget'],
  ])('case %# on the budget is a breach', (patch, message) => {
    const { chart, deployment: made } = web({}, governed());
    (made.node.findChild('DisruptionBudget') as ApiObject).addJsonPatch(patch);
    expect(breaches(chart)).toEqual(saying(message));
  });

  test('one that leaves the locked keys alone passes', () => {
    const { chart, deployment: made } = web({}, governed());
    ApiObject.of(made).addJsonPatch(
      JsonPatch.add(`${POD}/nodeSelector/disk`, 'ssd'),
      JsonPatch.add(`${POD}/tolerations/-`, { key: 'mine' }),
      JsonPatch.replace(`${spread}/0/whenUnsatisfiable`, 'DoNotSchedule'),
    );
    expect(errorsOf(chart)).toEqual([]);
  });
});

describe('budgets', () => {
  const withBudget = (maxUnavailable) => {
    const { chart } = web({ selectorLabels: { app: 'web' } }, governed());
    new k8s.KubePodDisruptionBudget(chart, 'mine', {
      spec: { selector: { matchLabels: { app: 'web' } }, maxUnavailable: k8s.IntOrString.fromNumber(maxUnavailable) },
    });
    return chart;
  };

  test("a team's own budget, which ours gives way to, is held to the policy", () => {
    expect(breaches(withBudget(1))).toEqual([]);
    expect(breaches(withBudget(3))).toEqual(saying('(test/mine), which covers Deployment'));
  });

  test('a policy of no budget refuses one', () => {
    const chart = governed({ disruptionBudget: { enabled: false } });
    expect(breaches(web({ disruptionBudget: { enabled: true } }, chart).chart)).toEqual(saying('enabled is true'));
  });
});

describe("an object's own field", () => {
  const placed = (object, props = {}, policy: object = POLICY) => {
    const chart = governed(policy);
    new Placement(chart, 'placement', { targets: add(chart, object), ...props });
    return breaches(chart);
  };
  const constraint = {
    topologyKey: ZONE,
    maxSkew: 4,
    whenUnsatisfiable: 'ScheduleAnyway',
    labelSelector: { matchLabels: { app: 'web' } },
  };

  test.each([
    [{ nodeSelector: { [ENVIRONMENT]: 'test' } }, `selects nodes with ${ENVIRONMENT}=test`],
    [{ priorityClassName: 'critical' }, 'has priorityClassName "critical"'],
    [{ topologySpreadConstraints: [constraint] }, 'has maxSkew 4'],
  ])('%j is a breach', (podSpec, message) => {
    expect(placed(deployment('web', podSpec))).toEqual(saying(`Deployment web (test/object0) ${message}`));
  });

  test('is a breach inside a List too', () => {
    const items = [deployment('good'), deployment('bad', { priorityClassName: 'critical' })];
    expect(placed({ apiVersion: 'v1', kind: 'List', items })).toEqual(saying('Deployment bad (test/object0) has'));
  });

  test("is mended by the locked value in the Placement's props, as the error says", () => {
    const object = deployment('web', { priorityClassName: 'critical', topologySpreadConstraints: [constraint] });
    expect(placed(object, { priorityClassName: 'apps', zoneSpread: { maxSkew: 1 } })).toEqual([]);
  });

  test.each([
    ['a DaemonSet', workload('DaemonSet', 'agent')],
    ['a Job', job('migrate', { app: 'migrate' })],
    ['a Pod', custom('v1', 'Pod', 'hook', template({}).spec)],
    ['a CloudNativePG Cluster', custom('postgresql.cnpg.io/v1', 'Cluster', 'db', { instances: 3 })],
    ['a Prometheus', custom('monitoring.coreos.com/v1', 'Prometheus', 'main', { replicas: 2 })],
    ['a Kafka', custom('kafka.strimzi.io/v1beta2', 'Kafka', 'events', { kafka: { replicas: 3 } })],
    ['a Rollout', custom('argoproj.io/v1alpha1', 'Rollout', 'web', deployment().spec)],
  ])('%s as it comes is no breach', (_, object) => {
    expect(placed(object)).toEqual([]);
  });
});

describe('CoreDNS', () => {
  test('and its autoscaler keep to a policy', () => {
    const chart = governed({ ...POLICY, priorityClassName: undefined });
    expect(errorsOf(dns({ autoscaling: {} }, chart).chart)).toEqual([]);
  });

  test('cannot undo one', () => {
    const chart = governed({ hostnameSpread: { enabled: true } });
    new CoreDnsDeployment(chart, 'dns', { kubernetesVersion: '1.34', hostnameSpread: { enabled: false } });
    expect(breaches(chart)).toEqual(saying('test/dns: hostnameSpread.enabled is false'));
  });

  test('keeps its own priority class, so a policy that locks another says so', () => {
    const errors = breaches(dns({}, governed({ priorityClassName: 'apps' })).chart);
    expect(errors).toEqual(saying('has priorityClassName "system-cluster-critical"'));
  });
});

test('helmValues is held to the policy', () => {
  const chart = governed();
  const values = (options) => Placement.helmValues(chart, { selectorLabels: { app: 'web' }, ...options });
  expect(values({}).nodeSelector).toEqual({ [ENVIRONMENT]: 'production' });
  expect(() => values({ environment: 'test' })).toThrow('environment is "test", but PlacementDefaults.enforce on test');
});

test('whatever nearer scopes and props say, a synth that passes has every locked value', () => {
  const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
  const rarely = (...values) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, fc.constantFrom(...values));
  const options = some({
    environment: rarely('production', 'test'),
    environmentLabel: rarely(ENVIRONMENT, 'stage'),
    inheritDefaults: rarely(true, false),
    zoneSpread: some({
      enabled: rarely(true, false),
      topologyKey: rarely(ZONE, RACK),
      maxSkew: rarely(1, 2),
      whenUnsatisfiable: rarely('DoNotSchedule', 'ScheduleAnyway'),
    }),
    hostnameSpread: some({ enabled: rarely(true, false) }),
    disruptionBudget: some({ enabled: rarely(true, false) }),
  });
  const outcomes = { passed: 0, failed: 0 };
  fc.assert(
    fc.property(options, options, (defaults, props) => {
      const chart = governed({
        environment: 'production',
        zoneSpread: { topologyKey: ZONE, whenUnsatisfiable: 'DoNotSchedule' },
        disruptionBudget: { enabled: true },
      });
      PlacementDefaults.set(chart, defaults);
      const passes = errorsOf(web(props, chart).chart).length === 0;
      outcomes[passes ? 'passed' : 'failed']++;
      if (!passes) return;
      const { pod, spread, budgets } = output(chart);
      expect([pod.nodeSelector[ENVIRONMENT], spread(ZONE).whenUnsatisfiable, budgets.length]).toEqual([
        'production',
        'DoNotSchedule',
        1,
      ]);
      expect(spread(HOSTNAME)?.whenUnsatisfiable).not.toBe('DoNotSchedule');
    }),
    { seed: 11, numRuns: 200 },
  );
  expect(Math.min(outcomes.passed, outcomes.failed)).toBeGreaterThan(20);
});
