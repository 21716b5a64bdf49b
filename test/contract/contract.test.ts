// What users' programs, live objects and stored files rest on. docs/releasing.md says how the baselines may change.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { load } from 'js-yaml';
import { identities } from './identities';
import { RULES } from '../../src/analysis';
import { main } from '../../src/check/command/program';

const baseline = (name) => JSON.parse(fs.readFileSync(path.join(__dirname, name), 'utf8'));
const stored = (name) => path.join(__dirname, 'stored', name);

function run(...args: string[]) {
  let stdout = '';
  const stream = (write) => ({ write }) as any;
  const status = main(args, { stdout: stream((text) => (stdout += text)), stderr: stream(() => {}) });
  return { status, stdout };
}

/** Each path to a value, with the value's type. Map keys, and the objects in a fix, are data, so they are left out. */
function fieldsOf(value, at = ''): string[] {
  if (/\.fix\..*(value|create)$/.test(at)) return [at];
  if (typeof value !== 'object') return [`${at}: ${typeof value}`];
  const keyed = !Array.isArray(value) && !/(placement|recovered|survivors)$/.test(at);
  return Object.entries(value).flatMap(([key, child]) => fieldsOf(child, `${at}.${keyed ? key : '*'}`));
}

const checkStored = () =>
  run(
    'check',
    stored('app.yaml'),
    '--format',
    'json',
    '--nodes',
    stored('snapshot.yaml'),
    '--pods',
    stored('snapshot.yaml'),
    '--node-pools',
    stored('node-pools.yaml'),
    '--ignore-file',
    stored('ignore.yaml'),
  );

test('every object keeps its construct path, its name and its immutable fields', () => {
  const now = identities();
  const before = baseline('identities.json');
  expect(Object.fromEntries(Object.keys(before).map((key) => [key, now[key]]))).toEqual(before);
});

test('the JSON report keeps its version, and every field with its type', () => {
  const [before, now] = [baseline('report.json'), JSON.parse(checkStored().stdout)];
  expect(now.formatVersion).toBe(before.formatVersion);
  expect(fieldsOf(now)).toEqual(expect.arrayContaining(fieldsOf(before)));
});

test('a stored snapshot, node pools, ignore file and annotation keep their meaning', () => {
  const { status, stdout } = checkStored();
  const gist = ({ workloads, findings }) => ({
    workloads: workloads.map(({ name, running, rollout, drain, recovered }) => ({
      name,
      running,
      rollout,
      drain,
      recovered,
    })),
    findings: findings.map(({ rule, severity, object, line, reason }) => ({ rule, severity, object, line, reason })),
  });
  expect(status).toBe(1);
  expect(gist(JSON.parse(stdout))).toEqual(gist(baseline('report.json')));
  expect(load(run('snapshot', stored('snapshot.yaml')).stdout)).toEqual(
    load(fs.readFileSync(stored('snapshot.yaml'), 'utf8')),
  );
});

test("a stored baseline, Karpenter's NodePool and an ignore entry's severity keep their meaning", () => {
  const files = {
    nodes: 'snapshot.yaml',
    pods: 'snapshot.yaml',
    'node-pools': 'karpenter.yaml',
    'ignore-file': 'ignore-by-severity.yaml',
  };
  const flags = Object.entries(files).flatMap(([flag, name]) => [`--${flag}`, stored(name)]);
  const check = (...more) => JSON.parse(run('check', stored('app.yaml'), '--format', 'json', ...flags, ...more).stdout);
  const before = baseline('stored/baseline.json');
  const now = check();
  expect(now).toMatchObject({
    passed: false,
    workloads: [{ running: 2 }, { running: 1 }],
    unusedSuppressions: [{ rule: 'pods-pending' }],
  });
  expect(fieldsOf(now)).toEqual(expect.arrayContaining(fieldsOf(before)));

  const compared = check('--baseline', stored('baseline.json'));
  expect(compared).toMatchObject({ passed: true, fixed: [] });
  const [known, added] = ['known', 'new'].map((state) =>
    compared.findings.filter((finding) => finding.baseline === state),
  );
  expect(known.map(({ fingerprint }) => fingerprint)).toEqual(before.findings.map(({ fingerprint }) => fingerprint));
  // The stored NodePool starts spot nodes, of which no rule told in that release.
  expect(added).toMatchObject([{ rule: 'all-on-spot', severity: 'warning' }]);
});

test('a stored snapshot of a whole cluster keeps every object, and what it lacks', () => {
  const text = fs.readFileSync(stored('cluster.yaml'), 'utf8');
  expect(load(run('snapshot', stored('cluster.yaml')).stdout)).toEqual(load(text));
  expect(JSON.parse(run('audit', stored('cluster.yaml'), '--format', 'json', '--no-fixes').stdout)).toMatchObject({
    start: 'live',
    unchecked: [{ what: 'runtimeclasses.node.k8s.io' }],
    workloads: expect.arrayContaining([expect.objectContaining({ name: 'web', placement: { a1: 1, b1: 1 } })]),
    daemonSets: [{ name: 'agent', running: 2 }],
  });
});

test('a stored file of objectives keeps its meaning', () => {
  const args = [stored('cluster.yaml'), '--objectives', stored('objectives.yaml'), '--format', 'json', '--no-fixes'];
  expect(JSON.parse(run('audit', ...args).stdout).workloads.find(({ name }) => name === 'web').objectives).toEqual([
    { loss: 'zone', keep: 1, met: true },
    { loss: 'node', keep: 2, recoverWithinSeconds: 600, met: false },
  ]);
});

test('the command keeps its flags and choices, and the rules their ids and severities', () => {
  const { flags, choices, rules } = baseline('command.json');
  const help = run('check', '--help').stdout + run('audit', '--help').stdout + run('--help').stdout;
  expect(help.match(/--[\w-]+/g)).toEqual(expect.arrayContaining(flags));
  expect(help.match(/(?<=")\w+(?=")/g)).toEqual(expect.arrayContaining(choices));
  expect(Object.fromEntries(RULES.map(({ id, severity }) => [id, severity]))).toMatchObject(rules);
});
