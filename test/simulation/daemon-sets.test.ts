import { checkLive, placed, sized, small } from './dumps';
import { container, daemonSet, deployment, node } from '../rules/fixtures';

const two = small({ a: 1, b: 1 });
const SURGE = { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
const onPort = { containers: [container(undefined, { ports: [{ containerPort: 91, hostPort: 91 }] })] };

function agent(pod = {}, updateStrategy?: object) {
  const object = daemonSet(pod);
  return { ...object, spec: { ...object.spec, updateStrategy } };
}

test('a DaemonSet gets a pod on each node that it tolerates, a cordoned one too', () => {
  const tainted = node('t1', { taints: [{ key: 'gpu', effect: 'NoSchedule' }] });
  const { results } = checkLive([two, tainted, node('c1', { unschedulable: true })], [agent()]);
  expect(results.agent).toMatchObject({ replicas: 3, placement: { a1: 1, b1: 1, c1: 1 } });
});

test('a full node takes its pod only by preemption', () => {
  const dump = [two, placed(deployment(1, sized('2')), ['a1'])];
  const running = (pod) => checkLive(dump, [agent(pod)]).results.agent.running;
  expect([running({}), running({ priorityClassName: 'system-node-critical' })]).toEqual([1, 2]);
});

test.each([
  ['with a host port completes in place', agent(onPort), 'completes'],
  ['with a host port and a surge is stuck', agent(onPort, SURGE), 'stuck'],
  ['with a surge for which there is room completes', agent(sized('1'), SURGE), 'completes'],
  ['with a surge for which there is none is stuck', agent(sized('1100m'), SURGE), 'stuck'],
  ['on deletion is not tried', agent({}, { type: 'OnDelete' }), undefined],
])('a rollout %s', (_, object, rollout) => {
  expect(checkLive([two, placed(object, ['a1', 'b1'])]).results.agent.rollout).toBe(rollout);
});

test('a change that no longer fits a node stops the rollout there', () => {
  const dump = [two, placed(deployment(2, sized('1500m')), ['a1', 'b1']), placed(agent(), ['a1', 'b1'])];
  expect(checkLive(dump, [agent(sized('600m'))]).results.agent).toMatchObject({ running: 1, rollout: 'stuck' });
});

describe('a node that is down', () => {
  const down = { ...node('c1'), status: { ...node('c1').status, conditions: [{ type: 'Ready', status: 'Unknown' }] } };
  const everywhere = { tolerations: [{ operator: 'Exists' }] };

  test.each([
    ['uses up a maxUnavailable of 1', agent(), 'stuck'],
    ['leaves one of a maxUnavailable of 2', agent({}, { rollingUpdate: { maxUnavailable: 2 } }), 'completes'],
    ['gets no surge pod', agent({}, SURGE), 'completes'],
    ['gets one that tolerates it, which uses up the surge', agent(everywhere, SURGE), 'stuck'],
  ])('%s', (_, object, rollout) => {
    expect(checkLive([two, down, placed(object, ['a1', 'b1', 'c1!'])]).results.agent.rollout).toBe(rollout);
  });
});
