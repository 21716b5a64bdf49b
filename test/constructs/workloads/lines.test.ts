// What differs between the lines of cdk8s-plus. `npm test` runs this on the first and on the last.
import { Size, Testing } from 'cdk8s';
import * as plus from 'cdk8s-plus-28';
import { containers, errorsOf, output, synthWeb } from './synth';
import { HighlyAvailableDeployment, HighlyAvailableStatefulSet } from '../../../src';
import { CDK8S_PLUS, LINE } from '../../../src/constructs/cdk8s/plus';

class TeamDeployment extends HighlyAvailableDeployment {}

test('the classes extend those of the installed line', () => {
  expect(Object.getPrototypeOf(HighlyAvailableDeployment)).toBe(jest.requireActual(CDK8S_PLUS).Deployment);
  expect(plus.Deployment[Symbol.for('jsii.rtti')].fqn).toBe(`cdk8s-plus-${LINE}.Deployment`);
});

test("kubernetesVersion defaults to the line's", () => {
  const { objects, pod } = synthWeb();
  expect(objects).toEqual(synthWeb({ kubernetesVersion: `1.${LINE}` }).objects);
  expect('lifecycle' in pod.containers[0]).toBe(LINE >= 30);
});

test.each([
  ['shareProcessNamespace', true, 29, ({ pod }) => pod],
  ['enableServiceLinks', false, 30, ({ pod }) => pod],
  ['revisionHistoryLimit', 2, 31, ({ workload }) => workload.spec],
])(
  '%s is written where the line has it and refused by name elsewhere, in a subclass too',
  (name, value, since, holder) => {
    for (const Class of [HighlyAvailableDeployment, TeamDeployment]) {
      const chart = Testing.chart();
      new Class(chart, 'web', { containers: containers(), [name]: value });
      if (LINE >= since) {
        expect(holder(output(chart))[name]).toBe(value);
      } else {
        expect(errorsOf(chart)).toEqual([
          `[test/web] ${name} is ${value}: ${CDK8S_PLUS} has no such prop; use cdk8s-ha-${since} or a later line, or a JSON patch.`,
        ]);
      }
    }
  },
);

test('the base classes have no method that has not been tried on ours', () => {
  const methodsOf = (Class): string[] =>
    Class === plus.Resource
      ? []
      : [...Object.getOwnPropertyNames(Class.prototype), ...methodsOf(Object.getPrototypeOf(Class))];
  const names = new Set([plus.Deployment, plus.StatefulSet].flatMap(methodsOf));
  expect([...names].filter((name) => !/^(_|constructor$|isSidecarContainer$)/.test(name)).sort()).toEqual([
    'addContainer',
    'addHostAlias',
    'addInitContainer',
    'addVolume',
    ...(LINE >= 31 ? ['addVolumeClaimTemplate'] : []),
    'attachContainer',
    'containers',
    'exposeViaIngress',
    'exposeViaService',
    'hostAliases',
    'initContainers',
    'markHasAutoscaler',
    'matchExpressions',
    'matchLabels',
    'podMetadata',
    'select',
    'toNetworkPolicyPeerConfig',
    'toPodSelector',
    'toPodSelectorConfig',
    'toScalingTarget',
    'toSubjectConfiguration',
    'volumes',
  ]);
});

test.each([HighlyAvailableDeployment, HighlyAvailableStatefulSet])(
  'what the inherited methods add to %p is written',
  (Class) => {
    const chart = Testing.chart();
    const serviceAccount = new plus.ServiceAccount(chart, 'account');
    const made = new Class(chart, 'web', { containers: containers(), replicas: 3, serviceAccount });
    made.addContainer({ name: 'added', image: 'example.org/added:1' });
    made.attachContainer(new plus.Container({ name: 'attached', image: 'example.org/attached:1' }));
    made.addInitContainer({ name: 'first', image: 'example.org/first:1' });
    made.addHostAlias({ ip: '192.0.2.1', hostnames: ['db'] });
    made.addVolume(plus.Volume.fromEmptyDir(chart, 'scratch', 'scratch'));
    expect(output(chart).pod).toMatchObject({
      containers: [{ name: 'main' }, { name: 'added' }, { name: 'attached' }],
      initContainers: [{ name: 'first' }],
      hostAliases: [{ ip: '192.0.2.1' }],
      volumes: [{ name: 'scratch' }],
    });
    expect(made.toSubjectConfiguration().name).toBe(serviceAccount.name);
  },
);

// The types are those of the first line.
const newer = plus as any;

(LINE >= 31 ? describe : describe.skip)('from line 31', () => {
  function store() {
    const chart = Testing.chart();
    const volumeClaimTemplates = [{ name: 'data', storage: Size.gibibytes(1) }];
    const set: any = new HighlyAvailableStatefulSet(chart, 'store', {
      containers: containers(),
      replicas: 3,
      volumeClaimTemplates,
    });
    return { chart, set };
  }

  test('addVolumeClaimTemplate() adds a template, which Volume.fromName() and claimVolume() mount', () => {
    const { chart, set } = store();
    set.addVolumeClaimTemplate({ name: 'log', storage: Size.gibibytes(2) });
    set.containers[0].mount('/data', newer.Volume.fromName(chart, 'data', 'data'));
    set.containers[0].mount('/log', set.claimVolume('log'));
    set.containers[0].mount('/tmp', plus.Volume.fromEmptyDir(chart, 'tmp', 'tmp'));
    const { workload, pod } = output(chart);
    expect(workload.spec.volumeClaimTemplates.map(({ metadata }) => metadata.name)).toEqual(['data', 'log']);
    expect(pod.containers[0].volumeMounts.map(({ name }) => name)).toEqual(['data', 'log', 'tmp']);
    expect(pod.volumes).toEqual([{ name: 'tmp', emptyDir: {} }]);
  });

  test('a bad template that is added is refused by name', () => {
    const { chart, set } = store();
    set.addVolumeClaimTemplate({ name: 'log' });
    expect(errorsOf(chart)).toEqual([expect.stringContaining('volumeClaimTemplates[1].storage is missing')]);
  });

  test('a gRPC probe takes the place of the default one', () => {
    const { pod } = synthWeb({ containers: [{ ...containers()[0], readiness: newer.Probe.fromGrpc() }] });
    expect(pod.containers[0].readinessProbe).toEqual({ failureThreshold: 3, grpc: { port: 8080 } });
  });
});
