// What the dump shows outranks what the model expects.
import { checkLive, placed as placedAt, revisionOf, rolling, sized, small } from './dumps';
import { mounting } from '../cluster/whole/objects';
import { daemonSet, deployment, node, statefulSet } from '../rules/fixtures';

/** As in a dump, a pod without a node has been refused by the scheduler. */
function placed(workload, places: string[]): any[] {
  const objects = placedAt(workload, places);
  const conditions = [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable' }];
  return objects.map((each) =>
    each.status?.phase === 'Pending' ? { ...each, status: { phase: 'Pending', conditions } } : each,
  );
}

const nodes = small({ a: 1, b: 1, c: 1 });
const dead = { ...node('d1', { zone: 'd' }), status: { conditions: [{ type: 'Ready', status: 'Unknown' }] } };
const onlyPods = (objects: any[]) => objects.filter(({ kind }) => kind === 'Pod');
const settings = { seeds: [0, 1, 2] };
const audit = (dump: any[], more = {}) => checkLive([nodes, ...dump], [], { settings, ...more });
const check = (dump: any[], manifests: any[], more = {}) =>
  checkLive([nodes, ...dump], manifests, { settings, ...more });

describe('a pod that is Pending', () => {
  const stuck = placed(deployment(3), ['a1', '-', '-']);

  test('for no reason that the model sees stays so, while the same manifests are applied too', () => {
    expect([audit([stuck]).web.running, check([stuck], [deployment(3)]).web.running]).toEqual([1, 1]);
    expect(audit([onlyPods(stuck)]).web.running).toBe(1);
  });

  test('goes with a change of the template', () => {
    expect(check([stuck], [deployment(3, sized('200m'))]).web.running).toBe(3);
  });

  test('for want of room runs once a neighbour, a new node or a new pool makes room', () => {
    const filler = (replicas: number) => deployment(replicas, sized('2'), { name: 'filler' });
    const web = deployment(1, sized('1'));
    const full = [placed(filler(3), ['a1', 'b1', 'c1']), placed(web, ['-'])];
    const nodePools = [{ name: 'more', cpu: '2', memory: '4Gi', maxNodes: 2 }];
    expect(audit(full).web.running).toBe(0);
    expect(check(full, [web, filler(2)]).web.running).toBe(1);
    expect(audit([full.flat(), node('new')], { addedNodes: ['new'] }).web.running).toBe(1);
    expect(audit(full, { nodePools }).web.running).toBe(1);
  });

  test("gets no node from the cluster's NodePool, which has started none so far", () => {
    const pool = { apiVersion: 'karpenter.sh/v1', kind: 'NodePool', metadata: { name: 'general' }, spec: {} };
    const web = deployment(1, sized('8'));
    const ready = { ...pool, status: { conditions: [{ type: 'Ready', status: 'True' }] } };
    expect(audit([placed(web, ['-']), ready]).web.running).toBe(0);
    expect(check([placed(web, ['-'])], [web, pool]).web.running).toBe(1);
  });

  test('runs once the manifests bring its claim', () => {
    const web = deployment(1, mounting('data'));
    const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' }, spec: {} };
    expect(check([placed(web, ['-'])], [web, claim]).web.running).toBe(1);
  });

  test('behind a pod that is ending runs once that has', () => {
    const old = onlyPods(placed(deployment(3, sized('2'), { name: 'old' }), ['a1', 'b1', 'c1']));
    old[0].metadata.deletionTimestamp = '2026-01-01T00:00:00Z';
    expect(audit([old, placed(deployment(1, sized('1')), ['-'])]).web.running).toBe(1);
  });
});

describe('down-now', () => {
  const severityOf = (result) => result.finding('down-now')?.severity;
  const quorum = (workload) => ({ ...workload, metadata: { name: 'web', annotations: { 'cdk8s-ha/quorum': 'true' } } });

  test.each<[string, any[], string | undefined]>([
    ['all ready', placed(deployment(2), ['a1', 'b1']), undefined],
    ['one of two ready', placed(deployment(2), ['a1', 'b1!']), 'warning'],
    ['none ready', placed(deployment(2), ['a1!', '-']), 'error'],
    ['a majority ready', placed(quorum(statefulSet(3)), ['a1', 'b1', 'c1!']), 'warning'],
    ['no majority ready', placed(quorum(statefulSet(3)), ['a1', 'b1!', 'c1!']), 'error'],
    ['an agent that is not ready', placed(daemonSet(), ['a1', 'b1', 'c1!']), 'warning'],
    ['an agent on a node that is down', [dead, ...placed(daemonSet(), ['a1', 'b1', 'c1', 'd1!'])], undefined],
    ['a pod on a node that the dump lacks', placed(deployment(2), ['a1', 'elsewhere']), undefined],
  ])('with %s', (_name, dump, severity) => expect(severityOf(audit([dump]))).toBe(severity));

  test('tells of pods that were never made, unless the dump may lack them', () => {
    const dump = [placed(deployment(3), ['a1'])];
    expect(audit(dump).finding('down-now').message).toBe(
      'In the cluster, 1 of 3 pods is ready: 2 have not been created.',
    );
    expect(severityOf(audit(dump, { mayLack: new Set(['workloads']) }))).toBeUndefined();
  });

  test('leaves a rollout the pods that its strategy allows, and no more', () => {
    const [old, next] = [sized('100m'), sized('200m')].map((pod) => deployment(3, pod, rolling(0, 1)));
    const midway = (places: string[]) => audit([next, revisionOf(old, 1, places), revisionOf(next, 2, ['c1!'])]);
    expect([midway(['a1', 'b1']), midway(['a1', 'b1!'])].map(severityOf)).toEqual([undefined, 'warning']);
  });

  test('in a check is a warning, on its own workloads only, and not from a fresh start', () => {
    const dump = [placed(deployment(1), ['a1!']), placed(deployment(1, {}, { name: 'theirs' }), ['b1!'])];
    const { rules, finding } = check(dump, [deployment(1)]);
    expect(rules.filter((rule) => rule === 'down-now')).toHaveLength(1);
    expect(finding('down-now')).toMatchObject({ object: 'Deployment/default/web', severity: 'warning' });
    expect(severityOf(check(dump, [deployment(1)], { start: 'fresh' }))).toBeUndefined();
  });

  test('is no error for a set whose group still serves', () => {
    const set = (name: string) => ({
      ...statefulSet(1, {}, { name }),
      metadata: { name, labels: { 'cdk8s-ha/group': 'store' } },
    });
    expect(severityOf(audit([placed(set('one'), ['a1']), placed(set('two'), ['b1!'])]))).toBe('warning');
    expect(severityOf(audit([placed(set('one'), ['a1!']), placed(set('two'), ['b1!'])]))).toBe('error');
  });
});

test('a Deployment that is known only by its pod on a dead node keeps its row, and the pod is replaced', () => {
  const { web, finding } = audit([dead, onlyPods(placed(deployment(1), ['d1']))]);
  expect(web).toMatchObject({ replicas: 1, running: 1 });
  expect(finding('down-now').message).toContain('node d1, which is down');
});

describe('a paused Deployment whose template no longer fits', () => {
  const paused = deployment(2, sized('8'), { paused: true });
  const [replicaSet, ...pods] = revisionOf(deployment(2), 1, ['a1', 'b1']);

  test.each([
    ['with', [paused, replicaSet, pods]],
    ['without', [paused, pods]],
  ])('replaces its pods from the template that they have, %s its ReplicaSet in the dump', (_name, dump) => {
    expect(audit(dump).web).toMatchObject({ running: 2, recovered: { a: 2, b: 2 } });
  });

  test('sticks once the manifests resume it', () => {
    expect(check([paused, replicaSet, pods], [deployment(2, sized('8'))]).web.rollout).toBe('stuck');
  });
});

test('a rollout whose new pod is not ready is stuck once it has missed its deadline, and then excuses no missing pod', () => {
  const [old, next] = [sized('100m'), sized('200m')].map((pod) => deployment(2, pod, rolling(0, 1)));
  const outcome = (status: string) => {
    const live = { ...next, status: { conditions: [{ type: 'Progressing', status }] } };
    const { web, rules } = audit([live, revisionOf(old, 1, ['a1']), revisionOf(next, 2, ['b1!'])]);
    return [web.rollout, rules.includes('down-now')];
  };
  expect([outcome('True'), outcome('False')]).toEqual([
    ['completes', false],
    ['stuck', true],
  ]);
});

test('a volume that the dump lacks is said to be taken for zonal', () => {
  const { notes, finding } = audit([placed(deployment(1, mounting('data')), ['a1'])]);
  expect(notes).toContainEqual(expect.stringContaining('lacks the volume of claim data'));
  expect(finding('single-replica').message).toContain('which the input lacks');
});

describe('a Recreate that has emptied its ReplicaSet', () => {
  function stoppingOn(place: string) {
    const web = deployment(1, {}, { strategy: { type: 'Recreate' } });
    const [replicaSet, pod]: any[] = revisionOf(web, 1, [place]);
    replicaSet.spec.replicas = 0;
    pod.metadata.deletionTimestamp = '2026-01-01T00:00:00Z';
    return audit([dead, web, replicaSet, pod]).web;
  }

  test('makes no new pod while an old one cannot stop on a dead node', () => expect(stoppingOn('d1').running).toBe(0));
  test('goes on once the old pod has stopped', () => expect(stoppingOn('a1').running).toBe(1));
});
