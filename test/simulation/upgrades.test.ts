import { checkLive, placed, sized, small } from './dumps';
import { apart, budget, daemonSet, deployment, HOST, term, ZONE } from '../rules/fixtures';

const drainOf = (dump, drain) => checkLive(dump, [], { drain }).web.drain;

test.each([
  [1, 'completes'],
  [2, 'blocked'],
  ['33%', 'completes'],
  ['34%', 'blocked'],
])('three nodes with a pod each, drained %s at a time: %s', (parallel, expected) => {
  const web = placed(deployment(3, apart(term(HOST))), ['a1', 'b1', 'c1']);
  expect(drainOf([small({ a: 1, b: 1, c: 1 }), budget(), web], { parallel })).toBe(expected);
});

describe('on full nodes', () => {
  const web = (cpu: string) => placed(deployment(4, sized(cpu)), ['a1', 'a1', 'b1', 'b1']);
  const full = [small({ a: 1, b: 1 }), budget(), web('1')];

  test('a drain needs a surge node', () => {
    expect([drainOf(full, {}), drainOf(full, { surge: 1 })]).toEqual(['blocked', 'completes']);
  });

  test('one surge node is too few for two nodes at a time', () => {
    expect([1, 2].map((surge) => drainOf(full, { parallel: 2, surge }))).toEqual(['blocked', 'completes']);
  });

  test("a surge node gets the DaemonSets' pods first", () => {
    const drain = (cpu: string) => drainOf([...full, placed(daemonSet(sized(cpu)), ['a1', 'b1'])], { surge: 1 });
    expect([drain('0'), drain('1500m')]).toEqual(['completes', 'blocked']);
  });
});

test('only the nodes that the selector picks are drained', () => {
  const dump = [small({ a: 1, b: 1 }), budget({ minAvailable: 1 }), placed(deployment(1), ['a1'])];
  const drain = (zone: string) => drainOf(dump, { selector: { matchLabels: { [ZONE]: zone } } });
  expect([drain('a'), drain('b')]).toEqual(['blocked', 'completes']);
});
