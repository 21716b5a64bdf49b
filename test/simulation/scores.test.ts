import {
  check,
  container,
  deployment,
  existingPod,
  hard,
  HOST,
  node,
  preferred,
  soft,
  spread,
  term,
  ZONE,
  zonedNodes,
} from '../rules/fixtures';

const placement = (nodes, ...objects) => check(nodes, objects).web.placement;
const two = zonedNodes({ a: 1, b: 1 });
const oneCpu = { containers: [container({ cpu: 1, memory: '4Gi' })] };
const emptyAmongBusy = [
  node('big', { cpu: '64', memory: '256Gi' }),
  node('n1', { cpu: '2', memory: '8Gi' }),
  node('n2', { cpu: '2', memory: '8Gi' }),
];

test('the emptier node wins', () => {
  expect(
    placement(two, existingPod('other', 'a1', { containers: [container({ cpu: 8, memory: '32Gi' })] }), deployment(1)),
  ).toEqual({ b1: 1 });
});

test('a PreferNoSchedule taint outweighs spread', () => {
  const reserve = node('b1', { zone: 'b', taints: [{ key: 'reserve', effect: 'PreferNoSchedule' }] });
  expect(placement([two[0], reserve], deployment(2, spread(soft(ZONE))))).toEqual({ a1: 2 });
});

test('preferred node affinity and preferred pod affinity draw pods', () => {
  const preference = { matchExpressions: [{ key: ZONE, operator: 'In', values: ['b'] }] };
  const nodeAffinity = { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference }] };
  expect(placement(two, deployment(2, { affinity: { nodeAffinity } }))).toEqual({ b1: 2 });
  expect(
    placement(
      two,
      existingPod('other', 'a1'),
      deployment(2, { affinity: { podAffinity: preferred(term(HOST, 'other')) } }),
    ),
  ).toEqual({ a1: 2 });
});

test('a soft constraint on a label that nodes lack switches the other soft ones off', () => {
  expect(placement(emptyAmongBusy, deployment(3, { ...oneCpu, ...spread(soft(HOST)) }))).toEqual({
    big: 1,
    n1: 1,
    n2: 1,
  });
  expect(placement(emptyAmongBusy, deployment(3, { ...oneCpu, ...spread(soft(HOST), soft(ZONE)) }))).toEqual({
    big: 3,
  });
});

test('the built-in spread works without zone labels', () => {
  expect(placement(emptyAmongBusy, deployment(2, oneCpu))).not.toEqual({ big: 2 });
});

test('where only a tie decides, the report has the crowded result', () => {
  const tiny = deployment(3, {
    containers: [container({ cpu: '1m', memory: '1Mi' })],
    ...spread(soft('example.org/rack')),
  });
  expect(Object.values(placement(zonedNodes({ a: 20, b: 20 }), tiny))).toEqual([3]);
});

test('past 100 nodes only a sample is scored, and even zones still get even shares', () => {
  const { recovered, placement: byNode } = check(zonedNodes({ a: 100, b: 100, c: 100 }), [
    deployment(30, spread(soft(ZONE), soft(HOST))),
  ]).web;
  expect(['a', 'b', 'c'].map((zone) => Object.keys(byNode).filter((name) => name.startsWith(zone)).length)).toEqual([
    10, 10, 10,
  ]);
  expect(recovered).toEqual({ a: 30, b: 30, c: 30 });
});

// On a real scheduler, with other pods in between, 7 of 40 such deploys were all in zone a.
test('a sample can miss the small zone for every pod', () => {
  const found = (sizes, constraint) =>
    check(zonedNodes(sizes), [deployment(3, spread(constraint))]).finding('single-zone')?.message;
  expect(found({ a: 200, b: 20 }, soft(ZONE))).toMatch(/^All 3 pods land in zone a.* scores only 107 nodes/);
  expect(found({ a: 200, b: 20 }, hard(ZONE))).toBeUndefined();
  expect(found({ a: 150, b: 70 }, soft(ZONE))).toBeUndefined();
});

// An idle real scheduler put 9 to 12 there in 100 deploys. Samples that follow on each other exactly never give more than 11.
test('the largest zone is reported with no fewer pods than racing workers give it', () => {
  const byNode = placement(zonedNodes({ a: 294, b: 2, c: 2, d: 2 }), deployment(20, spread(soft(ZONE))));
  expect(
    Object.keys(byNode)
      .filter((name) => name.startsWith('a'))
      .reduce((sum, name) => sum + byNode[name], 0),
  ).toBeGreaterThanOrEqual(12);
});
