import { Testing } from 'cdk8s';
import { PercentOrAbsolute } from 'cdk8s-plus-28';
import {
  add,
  budgetsIn,
  custom,
  deployment,
  ENVIRONMENT,
  HOST,
  keysOf,
  place,
  podSpecOf,
  termsOf,
  ZONE,
} from './support';
import { PlacementDefaults, WhenUnsatisfiable } from '../../../src';

const POLICY = { environment: 'production', extraTolerations: [{ key: 'dedicated' }], priorityClassName: 'high' };
const PLACED = {
  nodeSelector: { [ENVIRONMENT]: 'production' },
  tolerations: [{ key: 'dedicated' }],
  priorityClassName: 'high',
};
const selectorsOf = (fields: any) =>
  fields.topologySpreadConstraints.map(({ labelSelector }) => labelSelector.matchLabels);

describe('CloudNativePG', () => {
  const cluster = (spec = {}) => custom('postgresql.cnpg.io/v1', 'Cluster', 'pg', { instances: 3, ...spec });
  const pooler = custom('postgresql.cnpg.io/v1', 'Pooler', 'rw', { cluster: { name: 'pg' }, instances: 2 });
  const instances = { 'cnpg.io/cluster': 'pg', 'cnpg.io/podRole': 'instance' };

  test('a Cluster gets each field where its CRD has it, counts instances only, and keeps to the budgets of the operator', () => {
    const [{ spec }, ...rest] = place([cluster({ affinity: { topologyKey: 'rack' } })], POLICY);
    expect(Object.keys(spec).sort()).toEqual([
      'affinity',
      'instances',
      'priorityClassName',
      'topologySpreadConstraints',
    ]);
    expect(Object.keys(spec.affinity).sort()).toEqual([
      'additionalPodAntiAffinity',
      'nodeSelector',
      'tolerations',
      'topologyKey',
    ]);
    expect({ ...spec.affinity, priorityClassName: spec.priorityClassName }).toMatchObject(PLACED);
    expect(selectorsOf(spec)).toEqual([instances, instances]);
    expect(rest).toEqual([]);
  });

  test('a hard zone spread keeps the preferred term, which steers the Job that makes the volume', () => {
    const [{ spec }] = place([cluster()], { zoneSpread: { whenUnsatisfiable: WhenUnsatisfiable.DO_NOT_SCHEDULE } });
    expect(spec.topologySpreadConstraints[0]).toMatchObject({ topologyKey: ZONE, whenUnsatisfiable: 'DoNotSchedule' });
    expect(
      termsOf(spec.affinity.additionalPodAntiAffinity).map(({ podAffinityTerm }) => podAffinityTerm.topologyKey),
    ).toEqual([HOST, ZONE]);
  });

  test('without the budgets of the operator it gets ours', () => {
    expect(budgetsIn(place([cluster({ enablePDB: false })]))).toMatchObject([
      { spec: { maxUnavailable: 1, selector: { matchLabels: instances } } },
    ]);
  });

  test('a budget in the props goes to the Pooler, and is an error for a Cluster alone', () => {
    const props = { disruptionBudget: { maxUnavailable: PercentOrAbsolute.absolute(1) } };
    expect(budgetsIn(place([cluster(), pooler], props))).toMatchObject([{ metadata: { name: 'rw' } }]);
    expect(() => place([cluster()], props)).toThrow(/Cluster pg .* gets a PodDisruptionBudget from its operator/);
  });

  test('a Pooler without a template gets one that its CRD accepts', () => {
    const spec = podSpecOf(place([pooler], POLICY)[0]);
    expect(spec).toMatchObject({ ...PLACED, containers: [] });
    expect(selectorsOf(spec)).toEqual([{ 'cnpg.io/poolerName': 'rw' }, { 'cnpg.io/poolerName': 'rw' }]);
  });
});

describe('Argo Rollouts', () => {
  const rollout = (spec: object) => custom('argoproj.io/v1alpha1', 'Rollout', 'canary', spec);
  const byReference = rollout({ replicas: 4, workloadRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } });
  const revisionOf = (object: any) => podSpecOf(object).topologySpreadConstraints[0].matchLabelKeys;

  test('a Rollout spreads by its own revision label', () => {
    expect(revisionOf(place([rollout(deployment().spec)])[0])).toEqual(['rollouts-pod-template-hash']);
  });

  test.each([[undefined], [['web']], [['canary']]])(
    'with a workloadRef and names %j, the Deployment is placed once, for the Rollout',
    (names) => {
      const [web, canary, ...budgets] = place([deployment('web', {}, { replicas: 0 }), byReference], { names });
      expect(revisionOf(web)).toEqual(['rollouts-pod-template-hash']);
      expect(canary).toEqual(byReference);
      expect(budgets).toMatchObject([
        { metadata: { name: 'canary' }, spec: { selector: { matchLabels: { app: 'web' } } } },
      ]);
    },
  );

  test('the Deployment need not be among the targets, but must be in the app', () => {
    const chart = Testing.chart();
    expect(keysOf(podSpecOf(place([deployment()], { targets: add(chart, byReference) }, chart)[2]))).toEqual([
      ZONE,
      HOST,
    ]);
    expect(() => place([byReference])).toThrow(/Rollout canary .* takes its pod template from Deployment web/);
  });
});

describe('the Prometheus operator', () => {
  test.each([
    ['Prometheus', { 'app.kubernetes.io/name': 'prometheus', 'operator.prometheus.io/name': 'main' }],
    ['Alertmanager', { 'app.kubernetes.io/name': 'alertmanager', alertmanager: 'main' }],
    ['ThanosRuler', { 'app.kubernetes.io/name': 'thanos-ruler', 'thanos-ruler': 'main' }],
  ])('%s has its fields in its spec', (kind, matchLabels) => {
    const [{ spec }, budget] = place([custom('monitoring.coreos.com/v1', kind, 'main', { replicas: 2 })], POLICY);
    expect(spec).toMatchObject(PLACED);
    expect(selectorsOf(spec)).toEqual([matchLabels, matchLabels]);
    expect(termsOf(spec.affinity.podAntiAffinity)).toHaveLength(2);
    expect(budget.spec).toMatchObject({ maxUnavailable: 1, selector: { matchLabels } });
  });

  test('each shard spreads by itself', () => {
    const [{ spec }] = place([custom('monitoring.coreos.com/v1', 'Prometheus', 'main', { replicas: 2, shards: 3 })]);
    expect(spec.topologySpreadConstraints[0].matchLabelKeys).toEqual(['operator.prometheus.io/shard']);
  });
});

describe('Strimzi', () => {
  const kafka = (pod?: object) => custom('kafka.strimzi.io/v1', 'Kafka', 'events', { kafka: { template: { pod } } });
  const pool = (spec = {}) => ({
    ...custom('kafka.strimzi.io/v1', 'KafkaNodePool', 'brokers', { replicas: 3, ...spec }),
    metadata: { name: 'brokers', labels: { 'strimzi.io/cluster': 'events' } },
  });
  const requiring = (...terms: object[][]) => ({
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })),
    },
  });
  const among = (key: string, value: string) => ({ key, operator: 'In', values: [value] });

  test('a node selector joins each term of the node affinity, and an inherited entry yields to the object', () => {
    const chart = Testing.chart();
    PlacementDefaults.set(chart, { nodeSelector: { disk: 'hdd' } });
    const output = place(
      [kafka({ affinity: { nodeAffinity: requiring([among('disk', 'ssd')], [among('disk', 'nvme')]) } })],
      POLICY,
      chart,
    );
    const { pod } = output[0].spec.kafka.template;
    const production = among(ENVIRONMENT, 'production');
    expect(pod.affinity.nodeAffinity).toEqual(
      requiring([among('disk', 'ssd'), production], [among('disk', 'nvme'), production]),
    );
    expect(pod.nodeSelector).toBeUndefined();
    expect(selectorsOf(pod)[0]).toEqual({ 'strimzi.io/cluster': 'events', 'strimzi.io/name': 'events-kafka' });
    expect(budgetsIn(output)).toEqual([]);
  });

  test("a pool that gets its first pod template keeps what it had from the Kafka's", () => {
    const inherited = { securityContext: { fsGroup: 0 }, tolerations: [{ key: 'theirs' }] };
    const { pod } = place([kafka(inherited), pool()], POLICY)[1].spec.template;
    expect(pod).toMatchObject({ ...inherited, tolerations: [{ key: 'theirs' }, { key: 'dedicated' }] });
    expect(selectorsOf(pod)[0]['strimzi.io/pool-name']).toBe('brokers');
    expect(
      place([kafka(inherited), pool({ template: { pod: {} } })])[1].spec.template.pod.securityContext,
    ).toBeUndefined();
  });
});
