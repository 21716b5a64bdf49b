import { kube, podSetOf, siblings } from './objects';
import { podSetsOf } from '../../src/kinds';
import { matchesSelector } from '../../src/kubernetes/selectors';

describe('CloudNativePG', () => {
  const cluster = (spec: object, annotations = {}) =>
    podSetOf(kube('postgresql.cnpg.io/v1', 'Cluster', 'pg', spec, { annotations }));
  const instances = { matchLabels: { 'cnpg.io/cluster': 'pg', 'cnpg.io/podRole': 'instance' } };

  test('instances prefer other hosts, beside the terms that the user adds', () => {
    const own = { weight: 5, podAffinityTerm: { topologyKey: 'rack' } };
    const affinity = {
      nodeSelector: { disk: 'ssd' },
      additionalPodAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [own] },
    };
    const { spec } = cluster({ instances: 3, affinity, resources: { requests: { cpu: 2 } } }).template;
    expect(spec).toMatchObject({
      nodeSelector: { disk: 'ssd' },
      containers: [{ resources: { requests: { cpu: 2 } }, readinessProbe: {} }],
    });
    expect(spec?.affinity?.podAntiAffinity).toEqual({
      preferredDuringSchedulingIgnoredDuringExecution: [
        { weight: 100, podAffinityTerm: { topologyKey: 'kubernetes.io/hostname', labelSelector: instances } },
        own,
      ],
    });
  });

  test('that term can be required, on another key, or off', () => {
    expect(
      cluster({ affinity: { podAntiAffinityType: 'required', topologyKey: 'rack' } }).template.spec?.affinity,
    ).toEqual({
      podAntiAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'rack', labelSelector: instances }],
      },
    });
    expect(cluster({ affinity: { enablePodAntiAffinity: false } }).template.spec?.affinity).toBeUndefined();
  });

  test.each([
    [{ instances: 1 }, { 'pg-primary': 1 }],
    [{ instances: 2 }, { 'pg-primary': 1 }],
    [{ instances: 5 }, { 'pg-primary': 1, pg: 3 }],
    [{ instances: 5, enablePDB: false }, {}],
    [{ instances: 5, nodeMaintenanceWindow: { inProgress: true } }, { 'pg-primary': 1 }],
    [{ instances: 1, nodeMaintenanceWindow: { inProgress: true } }, {}],
    [{ instances: 1, nodeMaintenanceWindow: { inProgress: true, reusePVC: false } }, { 'pg-primary': 1 }],
  ])('%j gets the budgets %j', (spec, expected) => {
    expect(
      Object.fromEntries(
        cluster(spec).operatorBudgets!.map((budget) => [budget.metadata?.name, budget.spec?.minAvailable]),
      ),
    ).toEqual(expected);
  });

  test('a hibernating cluster has no pods', () => {
    expect(cluster({ instances: 3 }, { 'cnpg.io/hibernation': 'on' }).replicas).toBe(0);
  });

  test('pooler pods share the label of the cluster, but are no instances', () => {
    const containers = [{ name: 'pgbouncer', resources: { requests: { cpu: 1 } } }];
    const pooler = podSetOf(
      kube('postgresql.cnpg.io/v1', 'Pooler', 'rw', {
        cluster: { name: 'pg' },
        instances: 2,
        template: { spec: { containers } },
      }),
    );
    expect(pooler).toMatchObject({ replicas: 2, selector: { matchLabels: { 'cnpg.io/poolerName': 'rw' } } });
    expect(pooler.template).toMatchObject({
      metadata: { labels: { 'cnpg.io/cluster': 'pg' } },
      spec: { containers: [{ ...containers[0], readinessProbe: {} }] },
    });
    expect(matchesSelector(cluster({}).selector, pooler.template.metadata?.labels)).toBe(false);
  });
});

describe('Argo Rollouts', () => {
  const pods = {
    selector: { matchLabels: { app: 'web' } },
    template: { metadata: { labels: { app: 'web' } }, spec: { nodeSelector: { a: 'b' } } },
  };
  const rollout = (spec: object) => kube('argoproj.io/v1alpha1', 'Rollout', 'canary', spec);
  const workloadRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };

  test('a workloadRef gives the template and the selector, but not the replicas', () => {
    expect(
      podSetOf(rollout({ replicas: 4, workloadRef }), kube('apps/v1', 'Deployment', 'web', { ...pods, replicas: 0 })),
    ).toMatchObject({
      ...pods,
      replicas: 4,
      supersedes: { kind: 'Deployment', name: 'web' },
      revisionLabel: 'rollouts-pod-template-hash',
      notSimulated: [],
    });
  });

  test('a workloadRef that leads nowhere is said to be left out', () => {
    expect(podSetOf(rollout({ workloadRef })).notSimulated).toEqual([expect.stringContaining('Deployment web')]);
  });

  test('blue-green runs both revisions in full, and a canary surges as told', () => {
    expect(podSetOf(rollout({ ...pods, strategy: { blueGreen: {} } })).update).toMatchObject({
      maxSurge: '100%',
      maxUnavailable: 0,
    });
    expect(podSetOf(rollout({ ...pods, strategy: { canary: { maxSurge: 1 } } })).update).toMatchObject({
      maxSurge: 1,
      maxUnavailable: '25%',
    });
  });
});

describe('the Prometheus operator', () => {
  const monitoring = (kind: string, spec: object) => kube('monitoring.coreos.com/v1', kind, 'main', spec);

  test('each shard is a set, and a constraint gets the labels that it asks for', () => {
    const topologySpreadConstraints = ['OnShard', 'OnResource'].map((additionalLabelSelectors) => ({
      topologyKey: 'k',
      additionalLabelSelectors,
    }));
    const sets = podSetsOf(
      monitoring('Prometheus', { shards: 2, replicas: 3, topologySpreadConstraints }),
      siblings(),
    )!;
    expect(sets.map(({ name, replicas }) => [name, replicas])).toEqual([
      ['main', 3],
      ['main-shard-1', 3],
    ]);
    const counted = sets[1].template.spec?.topologySpreadConstraints?.map(({ labelSelector }) =>
      sets.map(({ template }) => matchesSelector(labelSelector, template.metadata?.labels)),
    );
    expect(counted).toEqual([
      [false, true],
      [true, true],
    ]);
  });

  test.each([
    ['Alertmanager', 'alertmanager'],
    ['ThanosRuler', 'thanos-ruler'],
  ])('an %s asks for 200Mi unless told', (kind, name) => {
    const set = podSetOf(monitoring(kind, { podMetadata: { labels: { team: 'a' } }, containers: [{ name: 'proxy' }] }));
    expect(set.selector).toEqual({ matchLabels: { 'app.kubernetes.io/name': name, [name]: 'main' } });
    expect(set.template).toMatchObject({
      metadata: { labels: { team: 'a' } },
      spec: { containers: [{ name, resources: { requests: { memory: '200Mi' } } }, { name: 'proxy' }] },
    });
  });

  test.each([
    [undefined, false],
    [{ emptyDir: {} }, false],
    [{ volumeClaimTemplate: {} }, true],
  ])('storage %j has claims: %s', (storage, expected) => {
    expect(podSetOf(monitoring('Prometheus', { storage })).volumeClaims).toBe(expected);
  });
});

describe('Strimzi', () => {
  const kafka = (spec: object) => kube('kafka.strimzi.io/v1', 'Kafka', 'events', { kafka: spec });
  const pool = (name: string, spec: object, cluster = 'events') =>
    kube(
      'kafka.strimzi.io/v1',
      'KafkaNodePool',
      name,
      { replicas: 3, roles: ['broker'], ...spec },
      { labels: { 'strimzi.io/cluster': cluster } },
    );

  test('a Kafka has pods of its own only without pools', () => {
    expect(podSetOf(kafka({ replicas: 3 }), pool('a', {}, 'other')).operatorBudgets).toMatchObject([
      { spec: { minAvailable: 2 } },
    ]);
    expect(podSetsOf(kafka({ replicas: 3 }), siblings(pool('a', {})))).toEqual([]);
  });

  test('one budget spans all pools', () => {
    const all = [
      kafka({ template: { podDisruptionBudget: { maxUnavailable: 2 } } }),
      pool('b', {}),
      pool('a', { replicas: 0 }),
      pool('c', {}),
    ];
    const sets = all.flatMap((object) => podSetsOf(object, siblings(...all))!);
    const budgets = sets.flatMap((set) => set.operatorBudgets!);
    expect(budgets).toMatchObject([{ metadata: { name: 'events-kafka' }, spec: { minAvailable: 4 } }]);
    expect(sets.map(({ template }) => matchesSelector(budgets[0].spec?.selector, template.metadata?.labels))).toEqual([
      true,
      true,
      true,
    ]);
  });

  test('the pod template of a pool replaces that of the Kafka whole', () => {
    const parent = kafka({ template: { pod: { priorityClassName: 'high' } } });
    expect(podSetOf(pool('a', {}), parent).template.spec?.priorityClassName).toBe('high');
    expect(podSetOf(pool('a', { template: { pod: {} } }), parent).template.spec?.priorityClassName).toBeUndefined();
  });

  test('brokers, but not controllers, need the rack label', () => {
    const parent = kafka({ rack: { topologyKey: 'rack' } });
    expect(
      podSetOf(pool('a', {}), parent).template.spec?.affinity?.nodeAffinity
        ?.requiredDuringSchedulingIgnoredDuringExecution,
    ).toEqual({ nodeSelectorTerms: [{ matchExpressions: [{ key: 'rack', operator: 'Exists' }] }] });
    expect(podSetOf(pool('a', { roles: ['controller'] }), parent).template.spec?.affinity).toBeUndefined();
  });

  test('a claim within JBOD storage counts', () => {
    expect(
      podSetOf(pool('a', { storage: { type: 'jbod', volumes: [{ type: 'persistent-claim' }] } })).volumeClaims,
    ).toBe(true);
    expect(podSetOf(pool('a', { storage: { type: 'ephemeral' } })).volumeClaims).toBe(false);
  });
});
