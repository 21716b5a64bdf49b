import { healthy, object } from './cases';
import { budget, deployment, inputOf, statefulSet, ZONE } from './fixtures';
import { analyze } from '../../src/analysis';
import { placed, liveInputOf, rolling, sized, small } from '../simulation/dumps';

const LABEL = { 'cdk8s-ha/group': 'store' };
const shared = budget({ maxUnavailable: 1, selector: { matchLabels: { part: 'store' } } });
const service = (selector = { part: 'store' }) => object('v1', 'Service', { selector, publishNotReadyAddresses: true });

function member(
  zone,
  { make = statefulSet, replicas = 1, pod = {}, labels = {}, annotations = {}, ...spec }: any = {},
) {
  const set = make(replicas, { nodeSelector: { [ZONE]: zone[0] }, ...pod }, { name: `store-${zone}`, ...spec });
  Object.assign(set.spec.template.metadata.labels, { part: 'store' });
  return { ...set, metadata: { ...set.metadata, labels, annotations } };
}
const manual = { updateStrategy: { type: 'OnDelete' } };
const sets = (options = {}, zones = ['a', 'b', 'c']) => zones.map((zone) => member(zone, { ...manual, ...options }));
const settings = { seeds: [0, 1, 2, 3] };
const judged = (objects, nodes = healthy) => analyze(inputOf(nodes, objects.flat(), { settings }));
const rulesOf = (objects, nodes = healthy) => judged(objects, nodes).findings.map(({ rule }) => rule);
const membersOf = (objects) => judged(objects, []).groups.map(({ members }) => members!.length);

describe('workloads are a group', () => {
  test('by a label, also without a cluster', () => {
    expect(membersOf([sets({ labels: LABEL })])).toEqual([3]);
    expect(membersOf([sets({ labels: { 'rollout-group': 'store' }, pod: { nodeSelector: {} } })])).toEqual([3]);
    expect(rulesOf([sets({ labels: LABEL }), shared], [])).toEqual([]);
  });

  test('by a Service, if they are of one kind and each is pinned to a zone', () => {
    const byAffinity = (zone) => ({
      nodeSelector: undefined,
      affinity: {
        nodeAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: {
            nodeSelectorTerms: [{ matchExpressions: [{ key: ZONE, operator: 'In', values: [...zone] }] }],
          },
        },
      },
    });
    expect(membersOf([service(), member('a'), member('b', { pod: byAffinity('b') })])).toEqual([2]);
    expect(membersOf([service(), member('a'), member('b', { pod: byAffinity('bc') })])).toEqual([]);
    expect(membersOf([service(), member('a'), member('b', { make: deployment })])).toEqual([]);
    expect(membersOf([sets()])).toEqual([]);
  });

  test('within one namespace', () => {
    const [a, b] = sets({ labels: LABEL });
    expect(membersOf([a, { ...b, metadata: { ...b.metadata, namespace: 'other' } }])).toEqual([]);
  });

  test("with the cluster's sets, when the manifests have only one", () => {
    const [a, b, c] = sets({ labels: LABEL });
    const { groups, findings } = analyze(liveInputOf([healthy, shared, placed(a, ['a1']), placed(c, ['c1'])], [b]));
    expect(groups).toMatchObject([{ running: 3, members: { 0: 'StatefulSet/default/store-b', length: 3 } }]);
    expect(findings).toEqual([]);
  });
});

describe('a group is judged as one', () => {
  const quorum = { labels: LABEL, annotations: { 'cdk8s-ha/quorum': 'true' } };

  test('for its quorum', () => {
    expect(rulesOf([sets({ ...quorum, replicas: 3 }), shared])).toEqual([]);
    expect(judged([sets(quorum, ['a', 'a2', 'b']), shared]).findings).toMatchObject([
      { rule: 'quorum-lost', group: 'store', message: expect.stringContaining('zone a leaves 1 of 3 members') },
    ]);
  });

  test('for its spread', () => {
    expect(rulesOf([sets({ labels: LABEL, make: deployment, replicas: 2 }), shared])).toEqual([]);
    expect(rulesOf([sets({ labels: LABEL, replicas: 2 }, ['a', 'a2']), shared])).toEqual(['no-spread', 'single-zone']);
  });

  test('for its budgets', () => {
    expect(judged([sets({ labels: LABEL })]).findings).toMatchObject([
      { rule: 'no-budget', remedy: expect.stringContaining('selects part=store') },
    ]);
    const two = { ...shared, spec: { ...shared.spec, maxUnavailable: 2 } };
    expect(rulesOf([sets({ labels: LABEL }), two])).toEqual([]);
    expect(rulesOf([sets(quorum), two])).toEqual(['budget-too-loose']);
  });

  test('for its rollout, unless the sets are in different sync waves', () => {
    const inWaves = (...waves) =>
      waves.map((wave, i) =>
        member('abc'[i], { ...quorum, annotations: { ...quorum.annotations, 'argocd.argoproj.io/sync-wave': wave } }),
      );
    expect(rulesOf([inWaves('0', '1', '2'), shared])).toEqual([]);
    expect(rulesOf([inWaves('0', '1', '1'), shared])).toEqual(['rollout-outage']);
  });

  test('for its objectives, in pods of the whole group', () => {
    const keeping = (keep) =>
      sets({ labels: LABEL, annotations: { 'cdk8s-ha/must-survive': JSON.stringify([{ loss: 'zone', keep }]) } });
    expect(judged([keeping('60%'), shared])).toMatchObject({
      findings: [],
      groups: [{ objectives: [{ loss: 'zone', keep: 2, met: true }] }],
    });
    expect(rulesOf([keeping(3), shared])).toEqual(['objective-missed']);
  });
});

test('a set that cannot roll makes the rollout of its group stuck', () => {
  const options = { labels: LABEL, make: deployment, pod: sized('1500m'), ...rolling(1, 0) };
  const { groups } = judged([member('a', options), member('b', options), shared], small({ a: 2, b: 1 }));
  expect(groups[0].rollout).toBe('stuck');
});
