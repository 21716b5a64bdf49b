import { checkLive, placed, revisionOf, rolling, sized, small } from './dumps';
import { autoscaler } from '../cluster/whole/objects';
import { apart, app, budget, container, deployment, existingPod, HOST, statefulSet, term } from '../rules/fixtures';

const three = small({ a: 1, b: 1, c: 1 });
const onePerNode = apart(term(HOST));

describe('the starting state', () => {
  const crowded = [three, placed(deployment(3), ['a1', 'a1', 'a1'])];

  test('has the pods where they are, and a Deployment with its ReplicaSet is one workload', () => {
    expect(checkLive(crowded).rows).toEqual([
      expect.objectContaining({
        kind: 'Deployment',
        placement: { a1: 3 },
        survivors: { a: 0, b: 3, c: 3 },
        recovered: { a: 3, b: 3, c: 3 },
      }),
    ]);
  });

  test.each([
    ['that is as the cluster has it moves no pod', deployment(3), { a1: 3 }],
    ['without a count keeps the count', deployment(undefined), { a1: 3 }],
    ['with fewer replicas scales', deployment(2), { a1: 2 }],
    ['with other scheduling fields rolls', deployment(3, { nodeSelector: { [HOST]: 'b1' } }), { b1: 3 }],
  ])('a manifest %s', (_, manifest, placement) =>
    expect(checkLive(crowded, [manifest]).web.placement).toEqual(placement),
  );

  test('drops the pods of the checked workloads in a fresh start, and says what that hides', () => {
    const { web, notes } = checkLive(crowded, [deployment(3)], { start: 'fresh' });
    expect(web.placement).toEqual({ a1: 1, b1: 1, c1: 1 });
    expect(notes).toEqual([expect.stringContaining('all 3 ready pods on node a1')]);
  });

  test('gives a Pending pod a node, if there is one', () => {
    const running = (nodes) => checkLive([nodes, placed(deployment(3, onePerNode), ['a1', 'b1', '-'])]).web.running;
    expect([running(three), running(three.slice(0, 2))]).toEqual([3, 2]);
  });
});

describe('a dump from the middle of a rollout', () => {
  const web = deployment(3, onePerNode, rolling(1, 0));
  const midway = (newPod: string) => [web, revisionOf(web, 1, ['a1', 'b1', 'c1']), revisionOf(web, 2, [newPod])];

  test('goes on where there is room, and is stuck where there is none', () => {
    expect(checkLive([small({ a: 2, b: 1, c: 1 }), ...midway('-')]).web).toMatchObject({
      running: 3,
      rollout: 'completes',
    });
    expect(checkLive([three, ...midway('-')]).web).toMatchObject({ running: 3, rollout: 'stuck' });
  });

  test('is not stuck because its new pod has yet to become ready', () => {
    expect(checkLive([small({ a: 2, b: 1, c: 1 }), ...midway('a2!')]).rules).not.toContain('rollout-stuck');
  });
});

describe('a pod that is not ready', () => {
  const dump = (spec?: object) => [three, budget(spec), placed(deployment(3), ['a1!', 'b1', 'c1'])];

  test('stays so, as does its replacement, and so uses up its budget', () => {
    expect(checkLive(dump()).web).toMatchObject({ running: 2, recovered: { a: 2, b: 2, c: 2 }, drain: 'blocked' });
    expect(checkLive(dump({ maxUnavailable: 2 })).web.drain).toBe('completes');
  });

  test('is mended by a new template', () => {
    expect(checkLive(dump(), [deployment(3, sized('200m'))]).web).toMatchObject({ running: 3, drain: 'completes' });
  });

  test('holds up the rollout that a manifest starts in an ordered StatefulSet', () => {
    const members = [three, placed(statefulSet(2), ['a1!', 'b1!'])];
    const { web, finding } = checkLive(members, [statefulSet(2, sized('200m'))], { settings: { drills: [] } });
    expect(web).toMatchObject({ running: 0, rollout: 'stuck' });
    expect(finding('rollout-stuck').message).toContain('waits for a pod that is not ready');
  });
});

describe("other teams' pods", () => {
  const theirs = deployment(1, sized('1500m'), { name: 'theirs' });

  test('compete for the room that is left after the loss of a zone', () => {
    const web = deployment(1, sized('1500m'));
    const dump = [small({ a: 2, b: 1 }), placed(web, ['a1'])];
    const recovered = (...more) => checkLive([...dump, ...more], [web]).web.recovered.a;
    expect([recovered(), recovered(placed(theirs, ['a2']))]).toEqual([1, 0]);
  });

  test('block a drain with their budget, which is a warning in a check and an error in an audit', () => {
    const dump = [three, placed(theirs, ['a1']), budget({ selector: app('theirs'), minAvailable: 1 }, 'theirs')];
    expect(checkLive(dump, [deployment(3)]).finding('drain-blocked').severity).toBe('warning');
    expect(checkLive(dump).results.theirs.drain).toBe('blocked');
  });

  test('are replaced by their like where the dump lacks their owner, unless they are bare', () => {
    const [, , pod] = placed(theirs, ['a1']);
    expect(checkLive([three, pod]).results.theirs.recovered.a).toBe(1);
    expect(checkLive([three, existingPod('debug', 'a1')]).notes).toEqual([
      expect.stringContaining('destroys 1 bare pod'),
    ]);
  });
});

describe('an injected container', () => {
  const withProxy = { containers: [container({ cpu: '800m' }), container({ cpu: '300m' }, { name: 'proxy' })] };
  const dump = (pods = {}) => [small({ a: 1 }), placed(deployment(1, sized('800m')), ['a1'], pods)];

  test('is in the pods of a rollout too', () => {
    expect([checkLive(dump()).web.rollout, checkLive(dump(withProxy)).web.rollout]).toEqual(['completes', 'stuck']);
  });

  test('is in the pods of a new workload in the same namespace', () => {
    const running = (cpu) =>
      checkLive(dump(withProxy), [deployment(1, sized(cpu), { name: 'api' })]).results.api.running;
    expect([running('600m'), running('700m')]).toEqual([1, 0]);
  });
});

describe('an autoscaled workload', () => {
  const web = deployment(4);
  const dump = [three, autoscaler(web, 2, 9), placed(web, ['a1', 'a1', 'b1', 'c1'])];

  test('starts with the count that it has, or at its maximum with peak', () => {
    const replicas = (more?) => checkLive(dump, [deployment(undefined)], more).web.replicas;
    expect([replicas(), replicas({ peak: true })]).toEqual([4, 9]);
  });

  test('stays at zero once someone has scaled it there', () => {
    expect(checkLive([three, autoscaler(web, 2, 9), placed(deployment(0), [])]).rows).toEqual([]);
  });

  test.each([
    [undefined, { a: 3 }],
    [1, { a: 1, b: 1, c: 1 }],
  ])('that scales in by %s pods at a time ends at %j', (podsAtATime, afterScaleIn) => {
    const nodes = small({ a: 3, b: 1, c: 1 });
    for (const { status } of nodes.slice(0, 3)) status.allocatable.cpu = '1';
    const big = deployment(3, sized('1'));
    const { web: result } = checkLive([nodes, autoscaler(big, 3, 7, podsAtATime), placed(big, ['a1', 'b1', 'c1'])]);
    expect(result.afterScaleIn).toEqual(afterScaleIn);
  });
});
