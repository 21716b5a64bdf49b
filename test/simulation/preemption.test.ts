import { checkLive, placed, sized, small } from './dumps';
import { claim, storageClass } from '../cluster/harness/storage';
import { mounting, priorityClass } from '../cluster/whole/objects';
import { app, budget, deployment, hard, spread, ZONE } from '../rules/fixtures';

const PRIORITIES = { low: 10, standard: 100, high: 1000, patient: 2000 };
const CLASSES = [
  priorityClass('low', PRIORITIES.low),
  priorityClass('standard', PRIORITIES.standard, { globalDefault: true }),
  priorityClass('high', PRIORITIES.high),
  priorityClass('patient', PRIORITIES.patient, { preemptionPolicy: 'Never' }),
];

const workload = (name: string, priorityClassName: string | undefined, places: string[], cpu = '1500m') =>
  placed(deployment(places.length, sized(cpu, { priorityClassName }), { name }), places, {
    priority: PRIORITIES[priorityClassName ?? 'standard'],
  });

/** By workload, the pods that run after the loss of zone a. */
function afterLoss(nodes, ...objects) {
  const { rows } = checkLive([nodes, CLASSES, ...objects]);
  return Object.fromEntries(rows.map(({ name, recovered }) => [name, recovered.a]));
}

test.each([
  ['high', 'standard', 1],
  [undefined, 'low', 1],
  ['standard', 'standard', 0],
  ['low', undefined, 0],
  ['patient', 'low', 0],
])('a lost pod of class %s, beside one of class %s, gets %i back', (mine, theirs, web) => {
  const result = afterLoss(small({ a: 1, b: 1 }), workload('web', mine, ['a1']), workload('batch', theirs, ['b1']));
  expect(result).toEqual({ web, batch: 1 - web });
});

describe('of two nodes, the scheduler takes the one', () => {
  const choose = (...others) => afterLoss(small({ a: 1, b: 2 }), workload('web', 'high', ['a1']), ...others);

  test('whose victim has the lower priority', () => {
    expect(choose(workload('x', 'low', ['b1']), workload('y', 'standard', ['b2']))).toEqual({ web: 1, x: 0, y: 1 });
  });

  test('with fewer victims', () => {
    expect(choose(workload('x', 'low', ['b1']), workload('y', 'low', ['b2', 'b2'], '1'))).toEqual({
      web: 1,
      x: 0,
      y: 2,
    });
  });

  test('on which no budget is broken', () => {
    const guard = budget({ selector: app('x'), minAvailable: 1 });
    expect(choose(workload('x', 'low', ['b1']), workload('y', 'low', ['b2']), guard)).toEqual({ web: 1, x: 1, y: 0 });
  });
});

test('a budget does not save a pod that is the only victim', () => {
  const guard = budget({ selector: app('x'), minAvailable: 1 });
  const result = afterLoss(small({ a: 1, b: 1 }), workload('web', 'high', ['a1']), workload('x', 'low', ['b1']), guard);
  expect(result).toEqual({ web: 1, x: 0 });
});

test('only as many pods are preempted as must be', () => {
  const batch = workload('batch', 'low', ['b1', 'b1', 'b1', 'b1'], '500m');
  expect(afterLoss(small({ a: 1, b: 1 }), workload('web', 'high', ['a1'], '1'), batch)).toEqual({ web: 1, batch: 2 });
});

test('the higher priority is first in the queue, also one that may not preempt', () => {
  const dump = [small({ a: 1 }), CLASSES, workload('web', 'patient', ['-']), workload('batch', 'low', ['-'])];
  const { results } = checkLive(dump);
  expect([results.web.running, results.batch.running]).toEqual([1, 0]);
});

test('a new workload that runs only by preempting says so', () => {
  const web = deployment(1, sized('1500m', { priorityClassName: 'high' }));
  const { web: result, finding } = checkLive([small({ a: 1 }), CLASSES, workload('batch', 'low', ['a1'])], [web]);
  expect(result.running).toBe(1);
  expect(finding('preempts-others').message).toContain('batch');
});

test.each([
  ['patient', 0],
  ['low', 1],
])('a waiting pod of class %s leaves %i of a lost pod that has preempted for their room', (theirs, fewest) => {
  const lost = [workload('web', 'standard', ['a1']), workload('api', theirs, ['a2'], '1')];
  expect(afterLoss(small({ a: 2, b: 1 }), ...lost, workload('batch', 'low', ['b1'])).web).toBe(fewest);
});

describe('on a node with room, a pod preempts', () => {
  const high = (pod) => deployment(1, sized('100m', { priorityClassName: 'high', ...pod }));

  test('the pods that count against its hard spread', () => {
    const web = high(spread(hard(ZONE, { labelSelector: app('batch'), minDomains: 2 })));
    const batch = workload('batch', 'low', ['a1', 'a1'], '100m');
    const { web: result, finding } = checkLive([small({ a: 1 }), CLASSES, batch], [web]);
    expect(result.running).toBe(1);
    expect(finding('preempts-others').message).toContain('batch');
  });

  test('the pod that has its ReadWriteOncePod claim', () => {
    const holder = deployment(1, sized('100m', { priorityClassName: 'low', ...mounting('data') }), { name: 'batch' });
    const disk = [storageClass('disk', 'WaitForFirstConsumer'), claim('data', 'disk', 'ReadWriteOncePod')];
    const dump = [small({ a: 1 }), CLASSES, disk, placed(holder, ['a1'], { priority: PRIORITIES.low })];
    const { web: result, finding } = checkLive(dump, [high(mounting('data'))]);
    expect(result.running).toBe(1);
    expect(finding('preempts-others').message).toContain('batch');
  });
});
