// Each part of the model, on a small cluster with a history: what the control plane does, and that the check foretells it.
import { useControlPlane } from '.';
import {
  apart,
  budget,
  container,
  daemonSet,
  deployment,
  HOST,
  node,
  hard,
  spread,
  statefulSet,
  term,
  ZONE,
  zonedNodes,
} from '../rules/fixtures';
import { disagrees, type Outcome } from './differential/agreement';
import { INJECTED } from './harness/sidecars';
import { claim, localStorageClass, localVolume, storageClass } from './harness/storage';
import { type Drill, type Event, record } from './whole/case';
import { compareRecording } from './whole/compare';
import { autoscaler, job, mounting, namespace, quota } from './whole/objects';
import { prepare } from './whole/recordings';

const plane = useControlPlane({ wholeClusters: true });
beforeAll(() => prepare(plane()));

let namespaces = 0;
let home: string;
beforeEach(() => {
  home = `team${++namespaces}`;
});

const CLUSTER_WIDE = ['Node', 'Namespace', 'StorageClass', 'PersistentVolume', 'PriorityClass'];
const atHome = (object) =>
  CLUSTER_WIDE.includes(object.kind) ? object : { ...object, metadata: { ...object.metadata, namespace: home } };
const apply = (...objects): Event => ({ apply: objects.flat().map(atHome) });
const idOf = (kind = 'Deployment', name = 'web') => `${kind}/${home}/${name}`;

const rollout = (kind?: string, name?: string): Drill => ({ name: 'rollout', id: idOf(kind, name) });
const drain = (settings = {}): Drill => ({ name: 'drain', settings });
const lose = (zone: string): Drill => ({ name: 'zoneLoss', zone });
const loseNode = (value: string): Drill => ({ name: 'labelLoss', key: HOST, value });
const change = (manifest): Drill => ({ name: 'change', manifest: atHome(manifest) });

const sized = (cpu: string, more = {}) => ({ containers: [container({ cpu })], ...more });
const small = (sizes: Record<string, number>) => zonedNodes(sizes, { cpu: '2' });
const rolling = (maxSurge, maxUnavailable) => ({ strategy: { rollingUpdate: { maxSurge, maxUnavailable } } });
const budgetOf = (name: string, spec: object) => budget({ selector: { matchLabels: { app: name } }, ...spec }, name);

interface Seen {
  /** What the control plane did, by workload name. */
  readonly real: Record<string, Outcome>;
  readonly rules: string[];
}

/** Runs the drills in turn. Fails unless the check of the dump before each one agrees with it. */
async function run(history: Event[], ...drills: Drill[]): Promise<Seen[]> {
  const recordings = await record(plane(), { history: [apply(namespace(home)), ...history], drills });
  expect(recordings).toHaveLength(drills.length);
  return recordings.map((recording) => {
    const { agreement, fields, analysis } = compareRecording(recording);
    expect(disagrees(agreement) ? [agreement, ...fields] : []).toEqual([]);
    const real = Object.entries(recording.observed).map(([id, outcome]) => [id.split('/')[2], outcome]);
    return { real: Object.fromEntries(real), rules: analysis.findings.map(({ rule }) => rule) };
  });
}

describe('the starting state', () => {
  test('has the pods where history left them, once for a Deployment and its ReplicaSets', async () => {
    const history = [apply(small({ a: 1 }), deployment(3)), apply(small({ b: 1, c: 1 }))];
    const [loss, rolled, again] = await run(history, lose('a'), rollout(), lose('a'));
    expect(loss.real.web).toEqual({ running: 3, survivors: { a: 0 }, recovered: { a: 3 } });
    expect(rolled.real.web.rollout).toBe('completes');
    expect(again.real.web.running).toBe(3);
  });

  test('may be the middle of a rollout, which a change can finish', async () => {
    const web = (spec) => deployment(3, apart(term(HOST)), spec);
    const mended = deployment(3, sized('200m', apart(term(HOST))), rolling(0, 1));
    const history = [apply(small({ a: 1, b: 1, c: 1 }), web(rolling(1, 0)))];
    const [stuck, loss, changed] = await run(history, rollout(), lose('a'), change(mended));
    expect(stuck.real.web.rollout).toBe('stuck');
    expect(loss.real.web).toMatchObject({ running: 3, recovered: { a: 2 } });
    expect(loss.rules).toContain('rollout-stuck');
    expect(changed.real.web).toEqual({ running: 3, rollout: 'completes' });
  });

  test("may have a pod that is not ready, which uses up its budget and blocks the others' eviction", async () => {
    const history = [apply(small({ a: 1, b: 1, c: 1 }), budget(), deployment(3)), { unready: { id: idOf(), pods: 1 } }];
    const [{ real }] = await run(history, drain());
    expect(real.web).toEqual({ running: 2, drain: 'blocked' });
  });

  test('may have members that are not ready, for which the rollout of a change waits', async () => {
    const history = [apply(small({ a: 1 }), statefulSet(2)), { unready: { id: idOf('StatefulSet'), pods: 2 } }];
    const [{ real }] = await run(history, change(statefulSet(2, sized('200m'))));
    expect(real.web).toEqual({ running: 0, rollout: 'stuck' });
  });

  test("has a Job's pod, which takes room", async () => {
    const history = [apply(small({ a: 1, b: 1 }), job('report', sized('1500m')))];
    const [{ real }] = await run(history, change(deployment(2, sized('1500m'))));
    expect(real.web.running).toBe(1);
  });
});

describe('preemption', () => {
  test.each([
    ['high', 1],
    ['patient', 0],
    ['low', 0],
  ])('a lost pod of class %s gets %i of the default class out of its way', async (priorityClassName, fewest) => {
    const history = [
      apply(small({ a: 1 }), deployment(1, sized('1500m', { priorityClassName }))),
      apply(small({ b: 1 }), deployment(1, sized('1500m'), { name: 'batch' })),
    ];
    const [{ real }] = await run(history, lose('a'));
    expect([real.web.recovered.a, real.batch.recovered.a]).toEqual([fewest, 1 - fewest]);
  });

  test('takes the victim of the lowest priority', async () => {
    const ofClass = (name: string, priorityClassName: string) =>
      deployment(1, sized('1500m', { priorityClassName }), { name });
    const history = [
      apply(small({ a: 1 }), ofClass('web', 'high')),
      apply(small({ b: 2 }), ofClass('api', 'standard'), ofClass('batch', 'low')),
    ];
    const [{ real }] = await run(history, lose('a'));
    expect([real.web, real.api, real.batch].map(({ recovered }) => recovered.a)).toEqual([1, 1, 0]);
  });

  test('spares the pod whose budget is spent', async () => {
    const neighbour = (name: string) => deployment(1, sized('1500m'), { name });
    const history = [
      apply(small({ a: 1 }), deployment(1, sized('1500m', { priorityClassName: 'high' }))),
      apply(small({ b: 2 }), budgetOf('guarded', { minAvailable: 1 }), neighbour('guarded'), neighbour('batch')),
    ];
    const [{ real }] = await run(history, lose('a'));
    expect([real.web, real.guarded, real.batch].map(({ recovered }) => recovered.a)).toEqual([1, 1, 0]);
  });
});

describe('disks', () => {
  const writer = (spec = {}) => deployment(1, { ...mounting('data'), ...apart(term(HOST)) }, spec);
  const members = (replicas: number) => statefulSet(replicas, {}, { volumeClaimTemplates: [claim('data', home)] });

  test.each([
    ['ReadWriteOnce', {}, 'stuck'],
    ['ReadWriteOncePod', {}, 'stuck'],
    ['ReadWriteMany', {}, 'completes'],
    ['ReadWriteOnce', { strategy: { type: 'Recreate' } }, 'completes'],
  ])('a rollout on a %s disk with %j: %s', async (mode, spec, expected) => {
    const history = [apply(small({ a: 2 }), storageClass(home), claim('data', home, mode), writer(spec))];
    const [{ real }] = await run(history, rollout());
    expect(real.web.rollout).toBe(expected);
  });

  test('a ReadWriteOnce disk stays with a node that is unreachable, and leaves one that is deleted', async () => {
    const spot = node('a1', { zone: 'a', labels: { 'karpenter.sh/capacity-type': 'spot' } });
    const history = () => [
      apply(spot, storageClass(home), claim('data', home), deployment(1, mounting('data'))),
      apply(node('a2', { zone: 'a' })),
    ];
    const [unreachable] = await run(history(), loseNode('a1'));
    expect(unreachable.real.web.recovered).toEqual({ a1: 0 });
    home = `team${++namespaces}`;
    const [deleted] = await run(history(), { name: 'spotLoss' });
    expect(deleted.real.web).toMatchObject({ survivors: { spot: 0 }, recovered: { spot: 1 } });
  });

  test.each(['WaitForFirstConsumer', 'Immediate'])('allowedTopologies hold under %s binding', async (mode) => {
    const history = [apply(small({ a: 1, b: 1 }), storageClass(home, mode, ['a']), budget())];
    const [deployed, drained, loss] = await run(history, change(members(2)), drain(), lose('a'));
    expect(deployed.real.web.running).toBe(2);
    expect(drained.real.web.drain).toBe('blocked');
    expect(loss.real.web.recovered).toEqual({ a: 0 });
  });

  test('a local disk comes back with its node, and is lost with one that is replaced', async () => {
    const nodes = small({ a: 1, b: 1 });
    const volumes = nodes.map(({ metadata }) => localVolume(home, metadata.name));
    const history = [apply(nodes, localStorageClass(home), volumes, budget(), members(2))];
    const [inPlace, replaced] = await run(history, drain(), drain({ surge: 1 }));
    expect([inPlace.real.web.drain, replaced.real.web.drain]).toEqual(['completes', 'blocked']);
  });
});

describe('admission', () => {
  test.each([
    [rolling(1, 0), 'stuck'],
    [rolling(0, 1), 'completes'],
  ])('a rollout under a full quota with %j: %s', async (spec, expected) => {
    const [{ real }] = await run([apply(small({ a: 1 }), quota({ pods: 2 }), deployment(2, {}, spec))], rollout());
    expect(real.web.rollout).toBe(expected);
  });

  test('a quota stops a deploy partway', async () => {
    const history = [apply(small({ a: 1 }), quota({ 'requests.cpu': '1' }))];
    const [{ real, rules }] = await run(history, change(deployment(3, sized('400m'))));
    expect(real.web.running).toBe(2);
    expect(rules).toContain('pods-refused');
  });

  test('Pod Security that came later lets pods run, and refuses their replacements', async () => {
    const restricted = namespace(home, { 'pod-security.kubernetes.io/enforce': 'restricted' });
    const history = [apply(small({ a: 1, b: 1 }), deployment(2, apart(term(HOST)), rolling(0, 1))), apply(restricted)];
    const [{ real, rules }] = await run(history, rollout());
    expect(real.web).toEqual({ running: 2, rollout: 'stuck' });
    expect(rules).toContain('pods-refused');
  });

  test('the old ReplicaSet of a stuck rollout is refused its pods too', async () => {
    const restricted = namespace(home, { 'pod-security.kubernetes.io/enforce': 'restricted' });
    const history = [
      apply(small({ a: 1, b: 1 }), deployment(2, spread(hard(ZONE, { nodeTaintsPolicy: 'Honor' })), rolling(1, 0))),
      apply(restricted),
    ];
    const [, loss] = await run(history, rollout(), lose('a'));
    expect(loss.real.web).toMatchObject({ running: 2, recovered: { a: 1 } });
  });

  test('a PriorityClass that the cluster lacks leaves a workload without pods', async () => {
    const [{ real, rules }] = await run(
      [apply(small({ a: 1 }))],
      change(deployment(2, { priorityClassName: 'misspelt' })),
    );
    expect(real.web.running).toBe(0);
    expect(rules).toContain('pods-refused');
  });

  test("an injected sidecar takes room in a rollout, and in a new workload's pods", async () => {
    // Each would fit without the sidecar's 300m.
    const history = [apply(small({ a: 1 }), namespace(home, INJECTED), deployment(1, sized('800m')))];
    const [deployed] = await run(history, change(deployment(1, sized('700m'), { name: 'api' })));
    expect(deployed.real.api.running).toBe(0);
    home = `team${++namespaces}`;
    const [rolled] = await run(
      [apply(small({ a: 1 }), namespace(home, INJECTED), deployment(1, sized('800m')))],
      rollout(),
    );
    expect(rolled.real.web.rollout).toBe('stuck');
  });
});

describe('a DaemonSet', () => {
  const agent = (rollingUpdate: object) => {
    const object: any = daemonSet({
      containers: [container(undefined, { ports: [{ containerPort: 91, hostPort: 91 }] })],
    });
    object.spec.updateStrategy = { rollingUpdate };
    return object;
  };

  test.each([
    [{ maxUnavailable: 1 }, 'completes'],
    [{ maxSurge: 1, maxUnavailable: 0 }, 'stuck'],
  ])('with a host port and %j: its rollout %s', async (rollingUpdate, expected) => {
    const [{ real }] = await run([apply(small({ a: 1, b: 1 }), agent(rollingUpdate))], rollout('DaemonSet', 'agent'));
    expect(real.agent).toEqual({ running: 2, rollout: expected });
  });

  test.each([
    [{ maxUnavailable: 1 }, [], 'stuck'],
    [{ maxUnavailable: 2 }, [], 'completes'],
    [{ maxSurge: 1, maxUnavailable: 0 }, [], 'completes'],
    [{ maxSurge: 1, maxUnavailable: 0 }, [{ operator: 'Exists' }], 'stuck'],
  ])(
    'with a pod on a dead node, %j and the tolerations %j: its rollout %s',
    async (rollingUpdate, tolerations, expected) => {
      const object: any = daemonSet({ tolerations });
      object.spec.updateStrategy = { rollingUpdate };
      const history = [apply(small({ a: 2, b: 1 }), object), { cutOff: 'a2' }];
      const [{ real }] = await run(history, rollout('DaemonSet', 'agent'));
      expect(real.agent).toEqual({ running: 2, rollout: expected });
    },
  );

  test('gets no pod on a full node', async () => {
    const [{ real }] = await run([apply(small({ a: 1, b: 1 }), deployment(1, sized('2')))], change(daemonSet()));
    expect(real.agent.running).toBe(1);
  });
});

describe('a drain', () => {
  test('of two nodes at a time blocks where one at a time does not', async () => {
    const history = [apply(small({ a: 1, b: 1, c: 1 }), budget(), deployment(3, apart(term(HOST))))];
    const [single, double] = await run(history, drain(), drain({ parallel: 2 }));
    expect([single.real.web.drain, double.real.web.drain]).toEqual(['completes', 'blocked']);
  });

  test('needs a surge node where the others are full', async () => {
    const history = [apply(small({ a: 1, b: 1 }), budget(), deployment(4, sized('1')))];
    const [inPlace, surged] = await run(history, drain(), drain({ surge: 1 }));
    expect([inPlace.real.web.drain, surged.real.web.drain]).toEqual(['blocked', 'completes']);
  });

  test("passes over the nodes outside its selector, and a neighbour's budget there", async () => {
    const pool = { pool: 'db' };
    const db = deployment(1, { nodeSelector: pool }, { name: 'db' });
    const history = [
      apply(small({ a: 1 }), node('b1', { zone: 'b', labels: pool }), budgetOf('db', { minAvailable: 1 }), db),
    ];
    const selector = { matchExpressions: [{ key: 'pool', operator: 'DoesNotExist' }] };
    const [some, all] = await run(history, drain({ selector }), drain());
    expect([some.real.db.drain, all.real.db.drain]).toEqual(['completes', 'blocked']);
  });
});

describe('scaling in', () => {
  // One pod in each zone, and then four more: two on new nodes in zone a, and the others beside the pods in b and c.
  const history = (podsAtATime?: number) => {
    const web = deployment(3, sized('1', spread(hard(ZONE))));
    const first = [node('a1', { zone: 'a', cpu: '1' }), ...zonedNodes({ b: 1, c: 1 }, { cpu: '2' })];
    const later = ['a2', 'a3'].map((name) => node(name, { zone: 'a', cpu: '1' }));
    return [apply(first, autoscaler(web, 3, 7, podsAtATime), web), apply(later)];
  };

  test('at one go empties the zones with few nodes', async () => {
    const [{ real, rules }] = await run(history(), { name: 'scaleIn', id: idOf() });
    expect(real.web.afterScaleIn).toEqual({ a: 3 });
    expect(rules).toContain('scale-in-unspreads');
  });

  test('one pod at a time keeps the older pods, which were spread', async () => {
    const [{ real, rules }] = await run(history(1), { name: 'scaleIn', id: idOf() });
    expect(real.web.afterScaleIn).toEqual({ a: 1, b: 1, c: 1 });
    expect(rules).not.toContain('scale-in-unspreads');
  });
});
