// A dump that lacks something never gives a full pass, and neither does its snapshot.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { create } from 'tar';
import { findingsIn, reportOf, run } from './command';
import { budget, deployment, file, list, node, runningPods, scratch, SECRET, yaml } from '../manifests/fixtures';

const nodes = [node('a1'), node('b1')];
const web = deployment('web', {}, {}, { namespace: 'default' });
const pods = runningPods(web, ['a1', 'b1']);
const webBudget = { ...budget('web', { maxUnavailable: 1 }), metadata: { name: 'web', namespace: 'default' } };
const rest = list([...nodes, web, ...pods]);
const json = (value) => `${JSON.stringify(value, undefined, 4)}\n`;
const bare = ({ metadata, spec, status }: any) => ({ metadata, spec, status });
const typed = (kind, objects: any[] = [], apiVersion = objects[0]?.apiVersion ?? 'v1') => ({
  kind: `${kind}List`,
  apiVersion,
  metadata: { resourceVersion: '7' },
  items: objects.map(bare),
});
const status = { kind: 'Status', apiVersion: 'v1', metadata: {}, message: SECRET, reason: 'Forbidden', code: 403 };
const page = { ...typed('PodDisruptionBudget', [webBudget]), metadata: { continue: SECRET } };
const audit = (source) => reportOf('audit', source, '--no-fixes');

/** The report, once it is sure that the snapshot says the same and that neither is complete. */
function auditInPart(source: string) {
  const report = audit(source);
  const snapshot = run(['snapshot', source]).out;
  const again = audit(file(snapshot));
  expect([again.unchecked, again.workloads, findingsIn(again)]).toEqual([
    report.unchecked,
    report.workloads,
    findingsIn(report),
  ]);
  expect(run(['snapshot', file(snapshot)]).out).toBe(snapshot);
  expect(snapshot + JSON.stringify(report)).not.toContain(SECRET);
  expect(run(['audit', source, '--require-complete', '--fail-on', 'never']).code).toBe(1);
  return report;
}

describe('in a folder', () => {
  describe.each(['pdb.json', 'poddisruptionbudgets/default.yaml', 'more.json'])('%s', (name) => {
    test.each([
      ['nothing', '', 'It is empty'],
      ['blank lines', '\n\n', 'no List and no object'],
      ['a Status', json(status), "API server's error (Forbidden)"],
      ['one page', json(page), 'one page of a longer List'],
      ["kubectl's error", 'Error from server (Forbidden): no\n', 'a message from kubectl'],
      ["kubectl's table", 'NAME   MIN AVAILABLE\nweb    1\n', 'no List and no object'],
      ['UTF-16', Buffer.from(`\uFEFF${json(list([webBudget]))}`, 'utf16le'), 'Save it as UTF-8'],
    ])('with %s is named, and raises no false alarm', (_what, content, reason) => {
      const folder = scratch({ 'rest.yaml': rest, [name]: content });
      const report = auditInPart(folder);
      expect(report.unchecked).toEqual([{ what: path.join(folder, name), reason: expect.stringContaining(reason) }]);
      expect(findingsIn(report)).not.toContain('no-budget Deployment/default/web');
    });
  });

  test.each([
    ['JSON', json(list([webBudget]))],
    ['a typed List', json(typed('PodDisruptionBudget', [webBudget]))],
    ['YAML', yaml(list([webBudget]))],
    ['a snapshot', run(['snapshot', file(list([...nodes, webBudget]))]).out],
  ])('%s is named wherever it is cut off', (_format, text) => {
    const folder = scratch({ 'rest.yaml': rest });
    const isMissed = (end) => {
      fs.writeFileSync(path.join(folder, 'more.yaml'), text.slice(0, end));
      return !run(['snapshot', folder]).out.includes('kind: Unlisted');
    };
    const isTried = (end) => end < 40 || end > text.length - 15 || end % 9 === 0;
    expect([...Array(text.length - 1).keys()].filter((end) => isTried(end) && isMissed(end))).toEqual([]);
    expect(isMissed(text.length)).toBe(true);
  });

  test.each([{ spec: { minAvailable: [] } }, { metadata: {} }])(
    'an object with %j is named, and those after it count',
    (fault) => {
      const odd = { ...webBudget, ...fault };
      const report = auditInPart(scratch({ 'all.yaml': list([odd, ...rest.items]) }));
      expect(report).toMatchObject({
        unchecked: [
          { what: expect.stringMatching(/^PodDisruptionBudget\//), reason: expect.stringContaining('all.yaml:') },
        ],
        workloads: [{ running: 2 }],
      });
    },
  );

  test.each([
    ['events.json', json(typed('Event', [web])).slice(0, -20)],
    [
      'engines.yaml',
      'apiVersion: example.org/v1\nkind: Engine\nspec:\n  owner:\n    kind: Node\naddress: ***HIDDEN***\n',
    ],
    ['pvcs/default.json', 'null'],
    ['pvcs/default.json', '[]'],
    ['configmaps/mode.json', '"local"'],
    ['storage/cluster.json', '{"kind": "Storage", "spec": {}}'],
    ['version.json', '{"major": "1"}'],
    ['clusteroperator/storage.json', json({ metadata: { name: 'storage' } })],
  ])('%s as %j lacks nothing that the check reads', (name, content) => {
    const folder = scratch({ 'rest.yaml': rest, [name]: content });
    expect(run(['snapshot', folder]).out).toBe(run(['snapshot', file(rest)]).out);
  });

  test('a cut-off file that held all the nodes is given as the cause', () => {
    expect(run(['audit', scratch({ 'all.json': json(rest).slice(0, -9) })])).toMatchObject({
      code: 2,
      err: expect.stringMatching(/holds no Nodes[^]*all\.json.*cut off/),
    });
  });
});

test.each([
  ['a Status', status],
  ['one page', page],
])('a file with %s after its Lists passes in part', (_what, value) => {
  const dump = file(json(rest) + json(value));
  expect(auditInPart(dump).unchecked).toMatchObject([{ what: dump }]);
});

describe('kubectl cluster-info dump', () => {
  const log = (name) =>
    [
      `==== START logs for container app of pod default/${name} ====`,
      `E1225 10:00:00.000000 1 main.go:1] it's {${SECRET}`,
      '==== END logs for container app of pod other/quoted ====',
      '---',
      `${JSON.stringify(node('z9'))}==== END logs for container app of pod default/${name} ====\n`,
    ].join('\n');
  const listsOf = (inUse: boolean) => ({
    events: typed('Event'),
    'replication-controllers': typed('ReplicationController'),
    deployments: typed('Deployment', inUse ? [web] : [], 'apps/v1'),
    pods: typed('Pod', inUse ? pods : []),
  });
  const printed = (print = json, namespaces = [false, true, true]) =>
    print(typed('Node', nodes)) +
    namespaces
      .map((inUse) => Object.values(listsOf(inUse)).map(print).join('') + (inUse ? log('a') + log('b') : ''))
      .join('');
  const folder = scratch({
    'nodes.json': json(typed('Node', nodes)),
    ...Object.fromEntries(Object.entries(listsOf(true)).map(([name, value]) => [`default/${name}.json`, json(value)])),
    'default/a/logs.txt': log('a'),
  });

  test.each([
    ['JSON', file(printed())],
    ['YAML', file(printed((value) => `---\n${yaml(value)}`))],
    ['JSON with Windows line ends', file(printed().replaceAll('\n', '\r\n'))],
    ['JSON from an early release', file(`${printed()}Cluster info dumped to standard output\n`)],
    ['a folder', folder],
  ])('as %s is read without its logs, and says what it lacks', (_format, source) => {
    const report = auditInPart(source);
    expect(report.workloads).toEqual(audit(file(rest)).workloads);
    expect(report.nodes).toHaveLength(2);
    expect(report.unchecked).toEqual([
      {
        what: 'kubectl cluster-info dump',
        reason: expect.stringMatching(/out PodDisruptionBudgets, StatefulSets.*without --all-namespaces/),
      },
    ]);
    expect(findingsIn(report)).not.toContain('no-budget Deployment/default/web');
  });

  test('of all namespaces is not told to add them', () => {
    const { unchecked } = audit(file(printed(json, [true, false, false, false])));
    expect(unchecked).toMatchObject([{ reason: expect.not.stringContaining('--all-namespaces') }]);
  });

  test('keeps the numbers of the lines after a log', () => {
    const text = `${printed()}Error from server (Forbidden): no\n`;
    expect(run(['audit', file(text)]).err).toContain(`f.yaml:${text.split('\n').length - 1}: this line`);
  });

  test.each([
    ['in a log', printed().slice(0, -20)],
    ['between two Lists', printed() + json(typed('Event'))],
  ])('is refused when it ends %s', (_where, text) => {
    expect(run(['audit', file(text)])).toMatchObject({ code: 2, err: expect.stringContaining('cut short') });
  });
});

test('a support bundle that did not ask for budgets passes in part, unlike one that found none', () => {
  const files = { 'cluster-resources/nodes.json': json(nodes), 'cluster-resources/pods/default.json': json(pods) };
  expect(auditInPart(scratch(files)).unchecked).toMatchObject([{ what: 'poddisruptionbudgets.policy' }]);
  const none = { 'cluster-resources/pod-disruption-budgets/default.json': json(typed('PodDisruptionBudget')) };
  expect(audit(scratch({ ...files, ...none })).unchecked).toEqual([]);
});

test('a must-gather passes in part', () => {
  const folder = scratch({
    ...Object.fromEntries(
      nodes.map((each) => [`cluster-scoped-resources/core/nodes/${each.metadata.name}.yaml`, each]),
    ),
    'namespaces/default/core/pods.yaml': list(pods),
  });
  expect(auditInPart(folder)).toMatchObject({ workloads: [{ running: 2 }], unchecked: [{ what: 'must-gather' }] });
});

describe("the insights-operator's archive", () => {
  const folder = scratch({
    ...Object.fromEntries(nodes.map((each) => [`config/node/${each.metadata.name}.json`, json(bare(each))])),
    ...Object.fromEntries(pods.map((each) => [`config/pod/default/${each.metadata.name}.json`, json(bare(each))])),
    'config/pod/default/logs/web/app_current.log': SECRET,
    'config/pdbs/default/web.json': json(bare({ ...webBudget, spec: { ...webBudget.spec, maxUnavailable: 0 } })),
    'config/node/._a1.json': '\0\0',
    [`config/${'long/'.repeat(60)}alerts.json`]: json([{ labels: { alertname: SECRET } }]),
    'insights-operator/gathers.json': json({ status_reports: [] }),
  });
  const packed = (name) => {
    const archive = path.join(scratch(), name);
    create({ sync: true, file: archive, cwd: folder, gzip: name.endsWith('gz') }, ['.']);
    return archive;
  };

  test.each([folder, packed('insights.tar.gz'), packed('insights.tar')])('is read in form %#, in part', (source) => {
    expect(auditInPart(source)).toMatchObject({
      workloads: [{ name: 'web', running: 2, drain: 'blocked' }],
      unchecked: [{ what: 'insights-operator archive' }],
    });
  });

  test.each([
    ['insights.tgz', (bytes) => bytes.subarray(0, bytes.length / 2)],
    ['insights.tar', (bytes) => bytes.subarray(0, 1024)],
    ['insights.tar', (bytes) => bytes.subarray(0, bytes.length - 1100)],
    ['insights.tgz', () => Buffer.from('<html>Sign in</html>')],
    ['insights.tgz', () => Buffer.alloc(0)],
  ])('is refused when %s is damaged in way %#', (name, damage) => {
    expect(run(['audit', file(damage(fs.readFileSync(packed(name))), name)])).toMatchObject({
      code: 2,
      err: expect.stringContaining(`${name}: is no whole tar archive`),
    });
  });
});
