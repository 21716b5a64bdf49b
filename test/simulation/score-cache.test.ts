import { ResourceScore } from '../../src/simulation/scheduler/scores/resources';
import { NodeResources } from '../../src/simulation/state/node-resources';
import { PodClass } from '../../src/simulation/state/pods';

const NODES: any[] = [0, 1].map((index) => ({ index, allocatable: { cpu: '8', memory: '16Gi', pods: '110' } }));

function classOf(millis: number): PodClass {
  const containers = [{ name: 'app', resources: { requests: { cpu: `${millis}m`, memory: '1Gi' } } }];
  return new PodClass({ namespace: 'default', labels: {}, spec: { containers }, charges: [] });
}

test('a kept score is that of a fresh reckoning, for more sizes than are kept, as pods come and go', () => {
  const classes = Array.from({ length: 300 }, (_, i) => classOf(15 * (i + 1)));
  const { requests } = classOf(2000);
  const resources = new NodeResources(NODES);
  const scores = classes.map((podClass) => new ResourceScore(podClass, resources));
  const fresh = (podClass: PodClass, pods: number): number => {
    const own = new NodeResources(NODES);
    if (pods > 0) own.book(requests, 1, 1);
    return new ResourceScore(podClass, own).of(1);
  };
  const expectScores = (pods: number) =>
    expect(scores.map((score) => score.of(1))).toEqual(classes.map((podClass) => fresh(podClass, pods)));

  expect(fresh(classes[0], 1)).toBeLessThan(fresh(classes[0], 0));
  expectScores(0);
  resources.book(requests, 1, 1);
  expectScores(1);
  resources.book(requests, 1, -1);
  expectScores(0);
});
