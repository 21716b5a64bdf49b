import { checkLive, placed, revisionOf, rolling, sized, small } from './dumps';
import { namespace, priorityClass, quota } from '../cluster/whole/objects';
import { container, deployment } from '../rules/fixtures';

const nodes = small({ a: 1, b: 1 });

describe('a ResourceQuota', () => {
  test.each([
    [{ pods: 2 }, 2],
    [{ 'count/pods': 1 }, 1],
    [{ cpu: '1' }, 2],
    [{ 'requests.cpu': '1200m' }, 3],
    [{ 'requests.memory': '1Gi' }, 0],
    [{ 'limits.cpu': '10' }, 0],
  ])('of %j admits %i of three pods that request only 400m', (hard, running) => {
    const { web, rules } = checkLive([nodes, quota(hard)], [deployment(3, sized('400m'))]);
    expect(web.running).toBe(running);
    expect(rules.includes('pods-refused')).toBe(running < 3);
  });

  test("counts the neighbours' pods", () => {
    const theirs = placed(deployment(2, {}, { name: 'theirs' }), ['a1', 'b1']);
    expect(checkLive([nodes, quota({ pods: 3 }), theirs], [deployment(3)]).web.running).toBe(1);
  });

  test('counts only the pods in its scope', () => {
    const scoped = (scope: string) => ({ ...quota({}), spec: { hard: { pods: 1 }, scopes: [scope] } });
    const running = (scope: string) => checkLive([nodes, scoped(scope)], [deployment(3)]).web.running;
    expect([running('BestEffort'), running('NotBestEffort')]).toEqual([3, 1]);
  });

  test.each([
    [rolling(1, 0), 'stuck'],
    [rolling(1, 1), 'completes'],
    [{ strategy: { type: 'Recreate' } }, 'completes'],
  ])('that is full, under %j: the rollout %s, and lost pods still come back', (spec, rollout) => {
    const { web } = checkLive([nodes, quota({ pods: 2 }), placed(deployment(2, {}, spec), ['a1', 'b1'])]);
    expect(web).toMatchObject({ rollout, drain: 'completes', recovered: { a: 2, b: 2 } });
  });
});

describe('Pod Security', () => {
  const enforcing = (level: string) => namespace('default', { 'pod-security.kubernetes.io/enforce': level });
  const privileged = { containers: [container(undefined, { securityContext: { privileged: true } })] };

  test.each([
    ['privileged', privileged, 2],
    ['baseline', privileged, 0],
    ['baseline', {}, 2],
    ['restricted', {}, 0],
  ])('at %s, of two pods with %j, admits %i', (level, pod, running) => {
    expect(checkLive([nodes, enforcing(level)], [deployment(2, pod)]).web.running).toBe(running);
  });

  test('lets the pods that are there run, and refuses their replacements', () => {
    const { web, rules } = checkLive([nodes, enforcing('restricted'), placed(deployment(2), ['a1', 'b1'])]);
    expect(web).toMatchObject({ running: 2, rollout: 'stuck', recovered: { a: 1, b: 1 } });
    expect(rules).toContain('pods-refused');
  });
});

test('an older ReplicaSet is refused for its own template, whatever the newest has', () => {
  const web = (priorityClassName: string) => deployment(2, { priorityClassName }, rolling(1, 0));
  const tooBig = deployment(2, sized('3'), rolling(1, 0));
  const recovered = (name: string) =>
    checkLive([
      nodes,
      priorityClass('gold', 1),
      tooBig,
      revisionOf(web(name), 1, ['a1', 'b1']),
      revisionOf(tooBig, 2, ['-']),
    ]).web.recovered;
  expect([recovered('gold'), recovered('retired')]).toEqual([
    { a: 2, b: 2 },
    { a: 1, b: 1 },
  ]);
});

test('an unknown PriorityClass is refused only where the dump lists the classes', () => {
  const running = (...classes) =>
    checkLive([nodes, classes], [deployment(2, { priorityClassName: 'gold' })]).web.running;
  expect([running(), running(priorityClass('silver', 1)), running(priorityClass('gold', 1))]).toEqual([2, 0, 2]);
});
