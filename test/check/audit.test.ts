import { findingsIn, reportOf, run } from './command';
import { AvailabilityCheck } from '../../src/check';
import { budget, deployment, file, list, node, runningPods, scratch, SECRET } from '../manifests/fixtures';

const nodes = [node('a1'), node('b1')];
const web = deployment('web', {}, {}, { namespace: 'default' });
const pods = runningPods(web, ['a1', 'a1']);
const webBudget = { ...budget('web', { minAvailable: 2 }), metadata: { name: 'web', namespace: 'default' } };
const cluster = file(list([...nodes, web, ...pods, webBudget]));
const crowded = 'single-node Deployment/default/web';

test('an audit starts with the pods where they are, and --fresh with a new install', () => {
  expect(reportOf('audit', cluster)).toMatchObject({ start: 'live', workloads: [{ placement: { a1: 2 } }] });
  expect(reportOf('audit', cluster, '--fresh')).toMatchObject({
    start: 'fresh',
    workloads: [{ placement: { a1: 1, b1: 1 } }],
  });
});

test('--nodes and --pods mean a new install, and a note says that the dump shows worse', () => {
  const report = reportOf('check', file(web), '--nodes', cluster, '--pods', cluster);
  expect(report).toMatchObject({ start: 'fresh', workloads: [{ placement: { a1: 1, b1: 1 } }] });
  expect(report.notes.join()).toMatch(/Deployment\/default\/web.*--cluster/);
});

test('AvailabilityCheck audits as the command does', () => {
  expect(new AvailabilityCheck({ clusterFile: cluster }).audit()).toEqual(reportOf('audit', cluster));
  expect(() => new AvailabilityCheck().audit()).toThrow('needs the option clusterFile');
});

test.each([
  [['audit', cluster, '--context', 'a'], 'The cluster is given twice'],
  [['audit', '--context', ' '], '--context must not be empty'],
  [['snapshot', cluster, '--context', 'a'], 'not both'],
  [['audit', scratch({ 'a.json': '{}' })], 'holds no Nodes or Pods'],
  [['check', file(web), '--cluster', scratch({ 'a.json': '{}' })], 'holds no Nodes or Pods'],
  [['check', file(web), '--cluster', cluster, '--nodes', cluster], 'Keep one of the two ways'],
  [['audit', cluster, '--drain-parallel', '0'], '--drain-parallel must be at least 1'],
  [['audit', cluster, '--drain-surge', 'two'], '--drain-surge must be a whole number'],
  [['audit', cluster, '--drain-selector', 'a in b'], '--drain-selector must be a label selector'],
])('bad usage %# is refused', (args, cause) => {
  expect(run(args)).toEqual({ code: 2, out: '', err: expect.stringContaining(cause) });
});

describe('a folder', () => {
  const bare = (objects) => objects.map(({ metadata, spec, status }) => ({ metadata, spec, status }));
  const typed = (objects) =>
    JSON.stringify({ kind: `${objects[0].kind}List`, apiVersion: objects[0].apiVersion, items: bare(objects) });
  const bundle = {
    'cluster-resources/nodes.json': JSON.stringify(bare(nodes)),
    'cluster-resources/pods/default.json': typed(pods),
    'cluster-resources/pods/empty.json': '{"kind":"PodList","apiVersion":"v1","items":null}',
    'cluster-resources/deployments/default.json': JSON.stringify(bare([web])),
    'cluster-resources/pod-disruption-budgets/default.json': typed([webBudget]),
    'cluster-resources/secrets/default.json': typed([{ apiVersion: 'v1', kind: 'Secret', metadata: { name: SECRET } }]),
    'cluster-resources/custom-resources/engines.yaml': `address: ***${SECRET}***`,
    'analysis.json': '[{"name":"a"}]',
  };

  test.each([
    ['a support bundle', bundle],
    [
      'kubectl cluster-info dump',
      {
        'nodes.json': typed(nodes),
        'default/pods.json': typed(pods),
        'default/deployments.json': typed([web]),
        'default/pdb.yaml': webBudget,
      },
    ],
    ['one that lists objects twice', { ...bundle, 'pods/one.yaml': pods[0], 'all.yaml': list(nodes) }],
  ])('as %s has it gives the results of one file', (_name, files) => {
    const report = reportOf('audit', scratch(files));
    expect(report.workloads).toEqual(reportOf('audit', cluster).workloads);
    expect(findingsIn(report)).toContain(crowded);
    expect(report.unchecked).toEqual([]);
    expect(JSON.stringify(report)).not.toContain(SECRET);
    expect(run(['snapshot', scratch(files)]).out).toBe(run(['snapshot', cluster]).out);
  });

  test.each([
    ['cluster-resources/pods/other.json', typed(pods).slice(0, -9), 'other.json'],
    ['cluster-resources/daemonsets-errors.json', '{"default": "forbidden"}', 'daemonsets.apps'],
  ])('with %s is checked in part, and so is its snapshot', (name, content, what) => {
    const folder = scratch({ ...bundle, [name]: content });
    for (const source of [folder, file(run(['snapshot', folder]).out)]) {
      expect(reportOf('audit', source).unchecked).toMatchObject([{ what: expect.stringContaining(what) }]);
    }
  });
});

test('a note says when the cluster shows no budget', () => {
  const hasNote = (source) => reportOf('audit', source).notes.some((note) => note.includes('no PodDisruptionBudget'));
  expect([cluster, file(list([...nodes, web, ...pods]))].map(hasNote)).toEqual([false, true]);
});

describe('the drills follow their flags', () => {
  const large = deployment(
    'web',
    {},
    { containers: [{ name: 'app', resources: { requests: { cpu: 3 } } }] },
    { namespace: 'default' },
  );
  const oneAtATime = { ...webBudget, spec: { selector: webBudget.spec.selector, maxUnavailable: 1 } };
  const onThreeNodes = (...more) =>
    file(list([...nodes, node('c1'), large, ...runningPods(large, ['a1', 'b1']), ...more]));

  test.each([
    [[], 'completes'],
    [['--drain-parallel', '3'], 'blocked'],
    [['--drain-parallel', '100%'], 'blocked'],
    [['--drain-parallel', '3', '--drain-surge', '1'], 'completes'],
    [['--drain-parallel', '3', '--drain-selector', 'kubernetes.io/hostname in (a1,c1)'], 'completes'],
  ])('a drain with %j %s', (flags, drain) => {
    expect(reportOf('audit', onThreeNodes(oneAtATime), '--no-fixes', ...flags).workloads[0].drain).toBe(drain);
  });

  test('--peak puts an autoscaled workload at its maximum', () => {
    const source = onThreeNodes({
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'web', namespace: 'default' },
      spec: { scaleTargetRef: { kind: 'Deployment', name: 'web' }, minReplicas: 2, maxReplicas: 4 },
    });
    expect(reportOf('audit', source).workloads).toMatchObject([{ replicas: 2, running: 2 }]);
    expect(reportOf('audit', source, '--peak', '--no-fixes').workloads).toMatchObject([{ replicas: 4, running: 3 }]);
  });
});
