import { Chart, Size, Testing } from 'cdk8s';
import { Cpu, NodeLabelQuery } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { add, deployment, job, podSpecOf } from './placement/support';
import { containers, errorsOf, ofKind, web, ZONE } from './workloads/synth';
import {
  Loss,
  Placement,
  PlacementDefaults,
  SpareCapacity,
  ZonalDeployment,
  ZonalStatefulSet,
  ZoneRollout,
} from '../../src';

const SIZE = { replicas: 2, cpu: Cpu.units(2), memory: Size.mebibytes(4096) };
const requestsOf = (object) => podSpecOf(object).containers[0].resources.requests;

function spare(chart: Chart, props) {
  new SpareCapacity(chart, 'spare', props);
  return () =>
    ofKind(Testing.synth(chart), 'Deployment').filter(({ metadata }) => metadata.labels?.['cdk8s-ha/spare-capacity']);
}

test('placeholders of a given size rank below all other pods, and have no budget', () => {
  const chart = new Chart(Testing.app(), 'room', { namespace: 'spare' });
  spare(chart, SIZE);
  const [priority, placeholders, ...rest] = Testing.synth(chart);
  expect(priority).toMatchObject({ kind: 'PriorityClass', value: -10, preemptionPolicy: 'Never' });
  expect([priority.metadata.name, placeholders.metadata.name]).toEqual(
    Array(2).fill(expect.stringMatching(/^room-spare-/)),
  );
  expect([priority.metadata.namespace, placeholders.metadata.namespace, rest]).toEqual([undefined, 'spare', []]);
  expect([placeholders.spec.replicas, requestsOf(placeholders)]).toEqual([2, { cpu: '2', memory: '4Gi' }]);
  expect(podSpecOf(placeholders)).toMatchObject({
    priorityClassName: priority.metadata.name,
    terminationGracePeriodSeconds: 0,
  });
});

test.each([
  [{ replicas: 3 }, undefined, 3],
  [{ replicas: 6 }, undefined, 3],
  [{ replicas: 7 }, undefined, 6],
  [{ replicas: 6 }, 2, 6],
  [{ autoscaling: { minReplicas: 12, maxReplicas: 50 } }, undefined, 6],
])("the zones that stay have room for the fullest one's pods: %#", (props, zoneCount, replicas) => {
  const { chart, deployment: made } = web(props);
  expect(spare(chart, { workloads: [made], zoneCount })()[0].spec.replicas).toBe(replicas);
});

test("placeholders have the pods' final size and nodes, and spread strictly over zones", () => {
  const { chart, deployment: made } = web({
    requireNodes: [NodeLabelQuery.exists('ssd')],
    extraTolerations: [{ key: 'web' }],
    environment: 'edge',
  });
  const written = spare(chart, { workloads: [made, chart] });
  made.addContainer({ name: 'proxy', image: 'example.org/proxy:1', resources: { cpu: { request: Cpu.millis(250) } } });
  PlacementDefaults.set(chart, { environment: 'production', priorityClassName: 'apps' });
  const { nodeSelector, tolerations, affinity } = podSpecOf(Testing.synth(chart)[0]);
  expect(written().map(requestsOf)).toEqual([{ cpu: '1250m', memory: '512Mi' }]);
  const pod = podSpecOf(written()[0]);
  expect(pod).toMatchObject({ nodeSelector, tolerations, affinity: { nodeAffinity: affinity.nodeAffinity } });
  expect(pod.topologySpreadConstraints[0]).toMatchObject({ topologyKey: ZONE, whenUnsatisfiable: 'DoNotSchedule' });
  expect(pod.priorityClassName).not.toBe('apps');
});

test('a scope gives its workloads with replicas, as a later Placement leaves them', () => {
  const chart = Testing.chart();
  const release = new Construct(chart, 'release');
  add(
    release,
    deployment('api', { containers: [{ name: 'a', resources: { limits: { 'example.org/gpu': 1 } } }] }),
    job('once', { a: 'b' }),
  );
  const written = spare(chart, { workloads: [release] });
  Placement.all(chart, { nodeSelector: { pool: 'gpu' } });
  expect(written().map((each) => [requestsOf(each), podSpecOf(each).nodeSelector])).toEqual([
    [{ 'example.org/gpu': '1' }, { pool: 'gpu' }],
  ]);
});

test("each zone of a ZonalDeployment keeps room for its share of another's load", () => {
  const chart = Testing.chart();
  const zonal = new ZonalDeployment(chart, 'z', { zones: ['a', 'b'], replicasPerZone: 3, containers: containers() });
  const found = spare(chart, { workloads: [zonal] })().map((each) => [
    podSpecOf(each).nodeSelector[ZONE],
    each.spec.replicas,
  ]);
  expect(found).toEqual([
    ['a', 3],
    ['b', 3],
  ]);
});

test("a policy's nodes bind the placeholders, and its priority, budget and objectives do not", () => {
  const chart = Testing.chart();
  const policy = {
    environment: 'production',
    priorityClassName: 'apps',
    disruptionBudget: { enabled: true },
    mustSurvive: [{ loss: Loss.ZONE }],
  };
  PlacementDefaults.enforce(chart, policy);
  const [placeholders] = spare(chart, SIZE)();
  expect([Object.values(podSpecOf(placeholders).nodeSelector), placeholders.metadata.annotations]).toEqual([
    ['production'],
    undefined,
  ]);
  new SpareCapacity(chart, 'other', { ...SIZE, environment: 'test' });
  expect(errorsOf(chart)).toEqual([expect.stringContaining('locks environment')]);
});

test.each([
  [() => undefined, 'give workloads, or replicas with cpu and memory'],
  [() => ({ replicas: 2 }), 'The size of the room is missing'],
  [() => ({ ...SIZE, cpu: '2' }), 'cpu is "2": use a Cpu'],
  [() => ({ ...SIZE, zoneCount: 2 }), 'it only sizes the room for workloads'],
  [() => ({ ...SIZE, mustSurvive: [] }), 'placeholders serve nothing'],
  [() => ({ workloads: [] }), 'at least one workload'],
  [(chart) => ({ workloads: [chart] }), 'workloads[0] is "test": it holds no workload'],
  [(chart) => ({ workloads: [web({}, chart).deployment], replicas: 2 }), 'remove one of the two'],
  [(chart) => ({ workloads: add(chart, deployment()) }), 'its pods request nothing'],
  [(chart) => ({ workloads: [web({ environment: 7 }, chart).deployment] }), '[test/web] environment is 7'],
  [
    (chart) => ({
      workloads: [
        new ZonalStatefulSet(chart, 'z', { zones: ['a'], containers: containers(), rollout: ZoneRollout.MANUAL }),
      ],
    }),
    'no room elsewhere helps them',
  ],
])('bad props %# give one error', (props, message) => {
  const chart = Testing.chart();
  spare(chart, props(chart));
  expect(errorsOf(chart)).toEqual([expect.stringContaining(message)]);
});
