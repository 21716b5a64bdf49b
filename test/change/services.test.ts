import { budgetOf, checkChange, edited, probed, service, sound } from './support';
import { statefulSet, zonedNodes } from '../rules/fixtures';
import { placed } from '../simulation/dumps';

const NODES = zonedNodes({ a: 1, b: 1, c: 1 });
const PLACES = ['a1', 'b1', 'c1'];
const base = [sound(), budgetOf(), service()];
const cluster = [NODES, placed(sound(), PLACES), budgetOf(), service()];
const labelled = (workload, labels) =>
  edited(workload, ({ spec }) => Object.assign(spec.template.metadata.labels, labels));
const dark = (change) => checkChange(change).findings.filter(({ rule }) => rule === 'service-goes-dark');
const because = (cause: string, severity = 'error') => [{ severity, message: expect.stringContaining(cause) }];

describe.each([
  ['on a cluster', { cluster, base }],
  ['on a cluster, without a base', { cluster }],
  ['with a base alone', { base }],
])('%s, a Service', (_, before) => {
  test('goes dark at zero replicas, and is told of once', () => {
    const { findings } = checkChange({ ...before, manifests: [sound('web', 0), service()] });
    expect(findings).toMatchObject(because('Deployment/default/web goes to zero pods'));
  });

  test('goes dark when its selector matches no pod, and is told of once', () => {
    const { findings } = checkChange({ ...before, manifests: [sound(), budgetOf(), service({ app: 'wbe' })] });
    expect(findings).toMatchObject(because('no pod has the labels that it selects, app=wbe'));
  });

  test('stays up when its selector and the labels change together', () => {
    expect(dark({ ...before, manifests: [labelled(sound(), { tier: 'front' }), service({ tier: 'front' })] })).toEqual(
      [],
    );
  });
});

test('it goes dark when the rollout takes away the label that it selects, unless the old pods stay', () => {
  const front = labelled(sound(), { tier: 'front' });
  const change = { cluster: [NODES, placed(front, PLACES), service({ tier: 'front' })] };
  expect(dark({ ...change, manifests: [sound()] })).toMatchObject(because('no pod has the labels'));
  expect(dark({ ...change, manifests: [sound('web', 3, {}, { paused: true })] })).toEqual([]);
});

test('it goes dark when the old pods go and no new one runs', () => {
  const recreated = sound('web', 3, probed('64'), { strategy: { type: 'Recreate' } });
  expect(dark({ cluster, base, manifests: [recreated, service()] })).toMatchObject([
    { odds: 1, message: expect.stringMatching(/no pod of Deployment\/default\/web runs, as /) },
  ]);
  expect(dark({ cluster, base, manifests: [sound('web', 3, probed('64')), service()] })).toEqual([]);
});

test('it stays up when another workload takes over, and is no fault when it goes too', () => {
  const renamed = edited(sound(), ({ metadata }) => (metadata.name = 'shop'));
  expect(dark({ cluster, base, manifests: [renamed, service()] })).toEqual([]);
  expect(dark({ cluster, base, manifests: [sound('api')] })).toEqual([]);
});

test('where the dump lists no Service, one among the manifests is taken to be there', () => {
  expect(dark({ cluster: cluster.slice(0, -1), manifests: [sound('web', 0), service()] })).toHaveLength(1);
});

test("another team's Service goes dark too", () => {
  expect(dark({ cluster, base: [sound()], manifests: [sound('api')] })).toMatchObject([
    { object: 'Service/default/web', file: expect.stringContaining('cluster.json') },
  ]);
});

test('one that has no ready pod now loses nothing', () => {
  const down = [NODES, placed(sound(), ['a1!', 'b1!', '-']), service()];
  expect(dark({ cluster: down, base, manifests: [service()] })).toEqual([]);
});

test('a label that the elected pod gets as it runs is taken to come back after a rollout', () => {
  const [set, leader, ...rest] = placed(statefulSet(3), PLACES);
  leader.metadata.labels.role = 'master';
  const primary = service({ app: 'web', role: 'master' });
  const change = { cluster: [NODES, set, leader, rest, primary] };
  expect(dark({ ...change, manifests: [statefulSet(3, probed('200m')), primary] })).toEqual([]);
  expect(dark({ ...change, manifests: [statefulSet(0), primary] })).toHaveLength(1);
});

test('it is a warning where a chart that was not rendered may make the pods', () => {
  const release = { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease', metadata: { name: 'web' }, spec: {} };
  expect(dark({ cluster, base, manifests: [release, service()] })).toMatchObject(because('could not read', 'warning'));
});
