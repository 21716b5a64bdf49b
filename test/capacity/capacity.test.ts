import { analyze } from '../../src/analysis';
import { findCapacity } from '../../src/capacity';
import { reportOf, run } from '../check/command';
import { localStorageClass, localVolume } from '../cluster/harness/storage';
import { autoscaler, mounting, quota } from '../cluster/whole/objects';
import { file } from '../manifests/fixtures';
import {
  app,
  budget,
  daemonSet,
  deployment,
  existingPod,
  HOST,
  node,
  soft,
  spread,
  statefulSet,
  ZONE,
  zonedNodes,
} from '../rules/fixtures';
import { liveInputOf, placed, sized } from '../simulation/dumps';

const GROUP = 'eks.amazonaws.com/nodegroup';
const namesOf = (nodes) => nodes.map(({ metadata }) => metadata.name);
const spreading = (name = 'web') => spread(...[ZONE, HOST].map((key) => soft(key, { labelSelector: app(name) })));

/** A Deployment with its pods dealt out over some nodes. */
function running(name: string, replicas: number, cpu: string, nodes, more = {}) {
  const inTurn = namesOf(nodes).sort((a, b) => Number(a.at(-1)) - Number(b.at(-1)));
  const places = Array.from({ length: replicas }, (_, i) => inTurn[i % inTurn.length]);
  return placed(deployment(replicas, sized(cpu, { ...spreading(name), ...more }), { name }), places);
}

function capacityOf(dump: any[], more = {}, options = {}) {
  const input = liveInputOf(dump, [], { settings: { seeds: [0, 1, 2, 3, 4, 5] }, ...more });
  return findCapacity({ input, analysis: analyze(input) }, options);
}

const leftByZone = ({ groups }) => groups.map(({ nodes, remove }) => nodes - remove.length).sort();

// A node holds four pods of one CPU. Twelve pods and one of a rollout need four nodes, and three after a zone's loss.
const TWELVE = zonedNodes({ a: 4, b: 4, c: 4 }, { cpu: '4', labels: { [GROUP]: 'general' } });
const web = running('web', 12, '1', TWELVE);

describe('nodes that can go', () => {
  test("leave room for a zone's loss, in zones that are alike", () => {
    const capacity = capacityOf([TWELVE, web]);
    expect(leftByZone(capacity)).toEqual([1, 2, 2]);
    expect(capacity).toMatchObject({ add: [], kept: [], complete: true });
    expect(capacity.limitedBy[0]).toEqual({
      rule: 'zone-loss-unrecovered',
      object: 'Deployment/default/web',
      message: expect.stringMatching(/^default\/web is left with 8 of 12 pods without zone .\.$/),
    });
  });

  test('come from the largest zone first', () => {
    const nodes = zonedNodes({ a: 7, b: 2, c: 2 }, { cpu: '4' });
    expect(leftByZone(capacityOf([nodes, running('web', 12, '1', nodes)]))).toEqual([1, 2, 2]);
  });

  test("leave room for the DaemonSets' pods, which go with their nodes", () => {
    const agent = placed(daemonSet(sized('2')), namesOf(TWELVE));
    expect(leftByZone(capacityOf([TWELVE, web, agent]))).toEqual([3, 3, 3]);
  });

  test("leave room for a node's loss where there are no zones, of which no rule speaks", () => {
    const nodes = [1, 2, 3, 4, 5, 6].map((i) => node(`n${i}`, { cpu: '4' }));
    const { remove, limitedBy } = capacityOf([nodes, running('web', 10, '1', nodes)]);
    expect(remove).toHaveLength(2);
    expect(limitedBy[0].message).toMatch(/is left with 8 of 10 pods without node n\d/);
  });

  test('keep the recovery of a workload that has a pod too few, and so has no losses in its row', () => {
    const nodes = zonedNodes({ a: 2, b: 2, c: 2 }, { cpu: '4' });
    const short = placed(deployment(4, sized('1')), ['a1', 'b1', 'c1']);
    const { remove, limitedBy } = capacityOf([nodes, short, quota({ pods: 3 })]);
    expect(remove).toHaveLength(4);
    expect(limitedBy[0].message).toContain('is left with 0 of 4 pods without zone');
  });

  test('keep an objective', () => {
    const objectives = [{ loss: 'node', keep: 10 }];
    const { remove, limitedBy } = capacityOf([TWELVE, web], { objectives });
    expect(remove.length).toBeLessThanOrEqual(6);
    expect(limitedBy.map(({ rule }) => rule)).toContain('objective-missed');
  });

  test('are fewer at the peak', () => {
    const dump = [TWELVE, web, autoscaler(web[0], 12, 24)];
    expect(leftByZone(capacityOf(dump, { peak: true }))).toEqual([3, 3, 3]);
  });

  test('are no more for a pool that could replace them', () => {
    const nodePools = [{ name: 'general', zones: ['a', 'b', 'c'], cpu: '4', memory: '16Gi', maxNodes: 99 }];
    expect(leftByZone(capacityOf([TWELVE, web], { nodePools }))).toEqual([1, 2, 2]);
  });

  test("never put more of a StatefulSet's members in a zone", () => {
    const nodes = zonedNodes({ a: 1, b: 1, c: 1 });
    expect(capacityOf([nodes, placed(statefulSet(3, spreading()), namesOf(nodes))]).remove).toEqual([]);
  });
});

describe('with two groups', () => {
  const labels = { [GROUP]: 'batch' };
  const taints = [{ key: 'batch', effect: 'NoSchedule' }];
  const batchNodes = [1, 2, 3].flatMap((i) =>
    [...'abc'].map((zone) => node(`batch-${zone}${i}`, { zone, cpu: '4', labels, taints })),
  );
  const batch = (replicas) =>
    running('batch', replicas, '1', batchNodes, { nodeSelector: labels, tolerations: taints });
  const removedBy = ({ groups }, name) => groups.filter(({ group }) => group === name).flatMap(({ remove }) => remove);

  test('one that is full does not hold the other back', () => {
    const capacity = capacityOf([TWELVE, web, batchNodes, batch(24)]);
    expect([removedBy(capacity, 'batch').length, removedBy(capacity, 'general').length]).toEqual([0, 7]);
  });

  test('the drain selector limits the answer to one', () => {
    const capacity = capacityOf([TWELVE, web, batchNodes, batch(12)], { drain: { selector: { matchLabels: labels } } });
    expect(capacity.groups.map(({ group }) => group)).toEqual(['batch', 'batch', 'batch']);
    expect(capacity.remove).toHaveLength(4);
  });
});

describe('a node stays', () => {
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data' },
    spec: { storageClassName: 'local', accessModes: ['ReadWriteOnce'], volumeName: 'local-a1' },
  };
  const lone = (pod = {}) => placed(deployment(1, pod, { name: 'lone' }), ['a1']);

  test.each([
    ['a bare pod', [existingPod('debug', 'a1')], 'nothing would replace Pod/default/debug'],
    [
      'a budget that allows nothing',
      [...lone(), budget({ selector: app('lone'), minAvailable: 1 }, 'lone')],
      'a budget allows no eviction',
    ],
    [
      'a local disk',
      [...lone(mounting('data')), claim, localStorageClass('local'), localVolume('local', 'a1')],
      'no other node can reach claim data',
    ],
  ])('for %s, and others of its zone go', (_, objects, reason) => {
    const { remove, kept } = capacityOf([TWELVE, web, objects]);
    expect(kept).toEqual([{ name: 'a1', reason: expect.stringContaining(reason) }]);
    expect(remove).not.toContain('a1');
    expect(remove.filter((name) => name.startsWith('a')).length).toBeGreaterThan(0);
  });

  test('for the control plane', () => {
    const master = node('master', { zone: 'a', labels: { 'node-role.kubernetes.io/control-plane': '' } });
    const { remove, kept } = capacityOf([TWELVE, master, web]);
    expect(kept).toEqual([{ name: 'master', reason: 'it runs the control plane' }]);
    expect(remove).not.toContain('master');
  });

  test('for a pod that selects it by name', () => {
    const { remove } = capacityOf([TWELVE, web, lone({ nodeSelector: { [HOST]: 'a1' } })]);
    expect(remove).not.toContain('a1');
    expect(remove).toHaveLength(6);
  });
});

describe('nodes to add', () => {
  const SIX = zonedNodes({ a: 2, b: 2, c: 2 }, { cpu: '4' });
  const totalOf = ({ add }) => add.reduce((sum, { count }) => sum + count, 0);

  test("are the fewest that give room for any zone's loss", () => {
    // Without a zone, five nodes must be left. Eight do that, and seven cannot.
    const capacity = capacityOf([SIX, running('web', 20, '1', SIX)]);
    expect([totalOf(capacity), capacity.add.length, capacity.remove]).toEqual([2, 2, []]);
  });

  test('also take a pod that is Pending in the dump', () => {
    const nodes = [node('n1', { cpu: '4' }), node('n2', { cpu: '4' })];
    const dump = placed(deployment(3, sized('3')), ['n1', 'n2', '-']);
    dump.at(-1).status.conditions = [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable' }];
    expect(capacityOf([nodes, dump]).add).toEqual([{ like: 'n1', count: 2 }]);
  });

  test('are none where no node would help', () => {
    const pinned = placed(deployment(2, { nodeSelector: { [ZONE]: 'a' } }), ['a1', 'a2']);
    expect(capacityOf([SIX, pinned]).add).toEqual([]);
  });
});

test('a search that meets its limit says so, and gives only what it has proven', () => {
  const progress = jest.fn();
  const { complete, remove } = capacityOf([TWELVE, web], {}, { audits: 0.001, onProgress: progress });
  expect([complete, remove]).toEqual([false, []]);
  expect(progress).toHaveBeenCalled();
});

test('a search of large groups says that it did not try each to its last node, and names what stops the next', () => {
  const nodes = zonedNodes({ a: 110, b: 110, c: 110 }, { cpu: '1' });
  const pods = placed(deployment(210, sized('1')), namesOf(nodes.filter((_, index) => index % 110 < 70)));
  const capacity = capacityOf([nodes, pods], { settings: { seeds: [0] } });
  expect(leftByZone(capacity)).toEqual([105, 105, 105]);
  expect(capacity).toMatchObject({ complete: false, limitedBy: [{ rule: 'zone-loss-unrecovered' }] });
});

describe('audit --capacity', () => {
  const dumpOf = (objects) => file(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }), 'dump.json');
  const dump = dumpOf([...TWELVE, ...web]);

  test('gives the same answer from a dump, in any order, and from its snapshot', () => {
    const { capacity } = reportOf('audit', dump, '--capacity');
    expect(capacity!.remove).toHaveLength(7);
    expect(capacity!.groups[0]).toMatchObject({ group: 'general', zone: 'a', nodes: 4 });
    const snapshot = file(run(['snapshot', dumpOf([...web, ...TWELVE].reverse())]).out);
    expect(reportOf('audit', snapshot, '--capacity').capacity).toEqual(capacity);
  });

  test.each([
    ['text', /general +a +4 +\d +\d+ /],
    ['markdown', /\| `general` \| a \| 4 \|/],
  ])('tells it as %s', (format, row) => {
    const { out } = run(['audit', dump, '--capacity', '--format', format]);
    expect(out).toContain('7 of 12 nodes can go, with 28 CPUs');
    expect(out).toContain('With an eighth gone, default/web is left with 8 of 12 pods without zone');
    expect(out).toMatch(row);
  });

  test.each([
    [['check', dump, '--cluster', dump], '--capacity is about the cluster as it is'],
    [['audit', dumpOf([...TWELVE, web[0]])], '--capacity needs the pods'],
    [['audit', dumpOf(web)], '--capacity needs the nodes'],
  ])('refuses what it cannot answer', (args, message) => {
    expect(run([...args, '--capacity'])).toMatchObject({ code: 2, err: expect.stringContaining(message) });
  });
});
