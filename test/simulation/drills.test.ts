import {
  apart,
  budget,
  check,
  container,
  daemonSet,
  deployment,
  existingPod,
  hard,
  HOST,
  node,
  soft,
  spread,
  statefulSet,
  term,
  ZONE,
  zonedNodes,
} from '../rules/fixtures';

const three = zonedNodes({ a: 1, b: 1, c: 1 });
const onePerNode = apart(term(HOST));
const claims = { volumeClaimTemplates: [{ metadata: { name: 'data' } }] };
const hpa = (minReplicas, maxReplicas) => ({
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  metadata: { name: 'web' },
  spec: { minReplicas, maxReplicas, scaleTargetRef: { kind: 'Deployment', name: 'web' } },
});

describe('a rollout with no room for one more pod', () => {
  const rolling = (maxSurge, maxUnavailable) => ({ strategy: { rollingUpdate: { maxSurge, maxUnavailable } } });

  test.each([
    [rolling(1, 0), 'stuck'],
    [rolling(1, '33%'), 'stuck'],
    [rolling(1, '34%'), 'completes'],
    [rolling(0, '10%'), 'completes'],
    [{ strategy: { type: 'Recreate' } }, 'completes'],
    [{ paused: true }, undefined],
  ])('%j: %s', (spec, expected) => expect(check(three, [deployment(3, onePerNode, spec)]).web.rollout).toBe(expected));

  test.each([
    [{}, 'completes'],
    [{ updateStrategy: { type: 'OnDelete' } }, undefined],
    [{ updateStrategy: { rollingUpdate: { partition: 1 } } }, undefined],
  ])('a StatefulSet with %j: %s', (spec, expected) =>
    expect(check(three, [statefulSet(3, onePerNode, spec)]).web.rollout).toBe(expected),
  );

  test("one that sticks does not take the room of the next workload's", () => {
    const size = { containers: [container({ cpu: 1 })] };
    const { results } = check(
      [node('n1', { cpu: '2' })],
      [deployment(1, size), deployment(1, size, { name: 'api', ...rolling(0, 1) })],
    );
    expect([results.web.rollout, results.api.rollout]).toEqual(['stuck', 'completes']);
  });
});

describe('a drain', () => {
  const drain = (nodes, ...objects) => check(nodes, objects).web.drain;

  test.each([
    [{ minAvailable: 2 }, 'completes'],
    [{ minAvailable: 3 }, 'blocked'],
    [{ minAvailable: '66%' }, 'completes'],
    [{ minAvailable: '67%' }, 'blocked'],
    [{ maxUnavailable: '1%' }, 'completes'],
    [{ maxUnavailable: 0 }, 'blocked'],
    [{}, 'blocked'],
  ])('of three pods under %j %s', (spec, expected) => expect(drain(three, deployment(3), budget(spec))).toBe(expected));

  test('is blocked at the second pod of a node when the first has nowhere to go', () => {
    const nodes = [node('n1', { cpu: '2' }), node('n2', { cpu: '2' })];
    const web = deployment(4, { containers: [container({ cpu: 1 })] });
    expect([drain(nodes, web, budget()), drain(nodes, web, budget({ maxUnavailable: 2 }))]).toEqual([
      'blocked',
      'completes',
    ]);
  });

  test('is not blocked by the budgets of existing pods', () => {
    const theirs = budget({ selector: { matchLabels: { app: 'other' } }, maxUnavailable: 0 });
    expect(drain(three, deployment(3), existingPod('other', 'a1'), theirs)).toBe('completes');
  });

  test("is blocked by a maxUnavailable that also selects a DaemonSet's pods", () => {
    expect(drain(three, deployment(3), daemonSet(), budget({ selector: {}, maxUnavailable: 1 }))).toBe('blocked');
  });

  test.each([
    [1, 'blocked'],
    [2, 'completes'],
    [3, 'completes'],
  ])('of a CloudNativePG cluster of %i %s', (instances, expected) => {
    expect(
      drain(three, {
        apiVersion: 'postgresql.cnpg.io/v1',
        kind: 'Cluster',
        metadata: { name: 'web' },
        spec: { instances },
      }),
    ).toBe(expected);
  });
});

describe('zonal volumes', () => {
  const mounting = (replicas) =>
    deployment(replicas, { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] });
  const claim = (mode) => ({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data' },
    spec: { accessModes: [mode] },
  });

  test('a member returns only to its zone, so two on the only node of a zone block its drain', () => {
    const drain = (spec) => check(zonedNodes({ a: 1, b: 1 }), [statefulSet(4, {}, spec), budget()]).web.drain;
    expect([drain(claims), drain({})]).toEqual(['blocked', 'completes']);
  });

  test("a Deployment's pod waits for its volume's zone, unless the claim is ReadWriteMany", () => {
    const worst = (mode) => Math.min(...Object.values(check(three, [mounting(1), claim(mode)]).web.recovered));
    expect([worst('ReadWriteOnce'), worst('ReadWriteMany')]).toEqual([0, 1]);
  });
});

describe("a zone's loss", () => {
  test('leaves pods that tolerate it for ever where they are', () => {
    const recovered = (more) =>
      check(three, [
        deployment(3, {
          tolerations: [{ key: 'node.kubernetes.io/unreachable', operator: 'Exists', effect: 'NoExecute', ...more }],
        }),
      ]).web.recovered;
    expect([recovered({}), recovered({ tolerationSeconds: 3600 })]).toEqual([
      { a: 2, b: 2, c: 2 },
      { a: 3, b: 3, c: 3 },
    ]);
  });

  test('follows the topology key', () => {
    const racks = ['r1', 'r2'].map((rack) => node(rack, { labels: { rack } }));
    expect(check(racks, [statefulSet(2)], { topologyKey: 'rack' }).web.recovered).toEqual({ r1: 1, r2: 1 });
  });
});

describe('existing pods', () => {
  const big = { containers: [container({ cpu: 16 })] };
  const mine = { labels: { app: 'web' } };
  const ownedBy = (name) => ({ ...mine, ownerReferences: [{ kind: 'ReplicaSet', name, controller: true }] });

  test.each([
    ['hold their room', existingPod('p', 'n1', big), 0],
    ['unless finished', { ...existingPod('p', 'n1', big), status: { phase: 'Succeeded' } }, 1],
    ['or unbound', existingPod('p', undefined, big), 1],
    ["or the checked workload's own", existingPod('p', 'n1', big, ownedBy('web-5d9c7b')), 1],
    ['which without an owner is known by its labels', existingPod('p', 'n1', big, mine), 1],
    ["while a canary's stay", existingPod('p', 'n1', big, ownedBy('web-canary-5d9c7b')), 0],
  ])('%s', (_, pod, expected) => expect(check([node('n1')], [pod, deployment(1)]).web.running).toBe(expected));
});

describe('autoscalers', () => {
  test('give the replicas, and a warning when their maximum does not fit', () => {
    const { web, finding } = check(three, [deployment(1, onePerNode), hpa(2, 5)]);
    expect(web).toMatchObject({ replicas: 2, running: 2 });
    expect(finding('pods-pending')).toMatchObject({
      severity: 'warning',
      message: expect.stringContaining('2 of 5 pods stay Pending'),
    });
    expect(check(three, [deployment(1, onePerNode), hpa(2, 3)]).rules).not.toContain('pods-pending');
  });

  test.each([
    [{ nodesPerReplica: 2 }, 3],
    [{ nodesPerReplica: 2, coresPerReplica: 20 }, 5],
    [{ nodesPerReplica: 1, max: 4 }, 4],
    [{ nodesPerReplica: 16, preventSinglePointFailure: true }, 2],
    [{ nodesPerReplica: 16, min: 3 }, 3],
  ])('a cluster-proportional autoscaler with %j asks for %i on six nodes of 16 CPUs', (linear, expected) => {
    const command = [
      '/cluster-proportional-autoscaler',
      '--target=Deployment/web',
      `--default-params=${JSON.stringify({ linear })}`,
    ];
    const scaler = deployment(1, { containers: [container(undefined, { command })] }, { name: 'scaler' });
    expect(check(zonedNodes({ a: 3, b: 3 }), [deployment(undefined), scaler]).web.replicas).toBe(expected);
  });

  test('a ScaledObject that scales to zero has no pod, and must be able to start one', () => {
    const scaled = {
      apiVersion: 'keda.sh/v1alpha1',
      kind: 'ScaledObject',
      metadata: { name: 's' },
      spec: { scaleTargetRef: { name: 'web' }, minReplicaCount: 0, maxReplicaCount: 3 },
    };
    const idle = (pod) => check(three, [deployment(undefined, pod), scaled]);
    expect(idle({})).toMatchObject({ results: {}, rules: ['single-replica'] });
    expect(idle({}).web).toBeUndefined();
    expect(idle({ nodeSelector: { pool: 'gone' } }).finding('pods-pending')).toMatchObject({ severity: 'error' });
  });
});

describe('node pools', () => {
  const pool = (more?) => ({ name: 'pool', zones: ['a', 'b', 'c'], cpu: '4', memory: '16Gi', maxNodes: 10, ...more });
  const run = (objects, more?, nodes = []) => check(nodes, objects, { nodePools: [pool(more)] }).web;

  test('start a node when a pod fits nowhere, in every drill', () => {
    expect(run([deployment(3, onePerNode), budget()])).toMatchObject({
      placement: { 'pool-a-1': 1, 'pool-b-1': 1, 'pool-c-1': 1 },
      rollout: 'completes',
      drain: 'completes',
      recovered: { a: 3, b: 3, c: 3 },
    });
  });

  test('start none for a soft wish', () => {
    expect(Object.values(run([deployment(3)]).placement)).toEqual([3]);
    expect(Object.values(run([deployment(3)], { minNodes: 3 }).placement)).toEqual([1, 1, 1]);
  });

  test('stop at maxNodes, counting given nodes that have their labels', () => {
    const labels = { pool: 'general' };
    expect(run([deployment(5, onePerNode)], { maxNodes: 4 }).running).toBe(4);
    expect(run([deployment(5, onePerNode)], { maxNodes: 4, labels }, zonedNodes({ a: 2 }, { labels })).running).toBe(4);
  });

  test('start no node that the pod could not use', () => {
    expect(run([deployment(1)], { taints: [{ key: 'gpu', effect: 'NoSchedule' }] }).running).toBe(0);
    expect(
      run([deployment(1, { containers: [container({ cpu: 3 })] }), daemonSet({ containers: [container({ cpu: 2 })] })])
        .running,
    ).toBe(0);
  });

  test('reach new zones for minDomains', () => {
    expect(run([deployment(3, spread(hard(ZONE, { minDomains: 3 })))]).placement).toEqual({
      'pool-a-1': 1,
      'pool-b-1': 1,
      'pool-c-1': 1,
    });
  });
});

test('a workload that is short of pods gets the first row only', () => {
  expect(Object.keys(check(three, [deployment(4, onePerNode)]).web)).toEqual([
    'kind',
    'namespace',
    'name',
    'replicas',
    'running',
    'placement',
  ]);
});

test('an ordered StatefulSet stops at its first Pending pod, and a large one comes up whole', () => {
  expect(check(three, [statefulSet(5, onePerNode)]).web.running).toBe(3);
  expect(
    check(zonedNodes({ a: 5, b: 5 }), [statefulSet(300), deployment(300, {}, { name: 'api' })]).results,
  ).toMatchObject({ web: { running: 300, rollout: 'completes' }, api: { running: 300, rollout: 'completes' } });
});

test('on a large cluster, a rollout that only some ties make stick is still found', () => {
  // Two pods of web need two zones and a third to surge into. That is free unless both pods of db land in different zones.
  const db = statefulSet(2, { containers: [container({})], ...spread(soft('example.org/none')) }, { name: 'db' });
  const web = deployment(2, apart(term(ZONE), term(ZONE, 'db')));
  expect(check(zonedNodes({ a: 60, b: 60, c: 60, d: 60 }), [db, web]).web.rollout).toBe('stuck');
});
