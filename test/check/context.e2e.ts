// `--context` against a real API server, through the user's own kubectl.
import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { collectionUrl, freePorts, node, tool, until, useControlPlane } from '../cluster';
import { budget, deployment, file, scratch, SECRET } from '../manifests/fixtures';

const plane = useControlPlane();
const CLI = path.join(__dirname, '../../src/check/cli.ts');

/** A kubectl that logs its verb, and is the real one otherwise. */
const bin = scratch({ kubectl: `#!/bin/sh\necho "$1" >> "$HOME/verbs"\nexec "${tool('kubectl')}" "$@"\n` });
fs.chmodSync(path.join(bin, 'kubectl'), 0o755);
const home = scratch();

/** Not spawnSync, which would stop the harness's kubelet. */
function command(args: string[], env = {}): Promise<{ code: number; out: string; err: string }> {
  const child = spawn(process.execPath, ['--import', 'tsx', CLI, ...args], {
    env: { PATH: bin, HOME: home, KUBECONFIG: plane().kubeconfig, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const result = { out: '', err: '' };
  child.stdout.on('data', (chunk) => (result.out += chunk));
  child.stderr.on('data', (chunk) => (result.err += chunk));
  return new Promise((resolve) => child.on('close', (code) => resolve({ code, ...result })));
}

const create = (object) => plane().api.must('POST', collectionUrl(object), object);

/** The kubeconfig of a user who may list only these resources of the core and apps groups. */
async function userWhoLists(name: string, resources: string[]): Promise<string> {
  const apiVersion = 'rbac.authorization.k8s.io/v1';
  const metadata = { name };
  await create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata });
  await create({
    apiVersion,
    kind: 'ClusterRole',
    metadata,
    rules: [{ apiGroups: ['', 'apps'], resources, verbs: ['list'] }],
  });
  await create({
    apiVersion,
    kind: 'ClusterRoleBinding',
    metadata,
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name },
    subjects: [{ kind: 'ServiceAccount', namespace: 'default', name }],
  });
  return plane().writeKubeconfig(name, plane().kubectl(['create', 'token', name]).trim());
}

beforeAll(async () => {
  for (const name of ['a1', 'b1']) await create(node(name, { zone: name[0] }));
  const containers = [{ name: 'app', image: 'example.org/app:1', env: [{ name: 'PASSWORD', value: SECRET }] }];
  plane().kubectl(['apply', '-f', file(deployment('web', {}, { containers }))]);
  await create(budget('web', { minAvailable: 2 }));
  const isReady = ({ status }) => status.conditions?.some((each) => each.type === 'Ready' && each.status === 'True');
  await until('two ready pods', () => plane().mirror.list('Pod', ['default']).filter(isReady).length === 2);
});

test('an audit finds what is in the cluster, as does that of its snapshot, and only ever gets', async () => {
  const audit = await command(['audit', '--context', 'plane', '--format', 'json']);
  const report = JSON.parse(audit.out);
  expect(audit).toMatchObject({ code: 1, err: expect.stringContaining('Reading context plane') });
  expect(report).toMatchObject({
    start: 'live',
    unchecked: [],
    workloads: [{ name: 'web', running: 2, drain: 'blocked' }],
  });

  const snapshot = await command(['snapshot', '--context', 'plane']);
  expect(snapshot.out).toContain('kind: PodDisruptionBudget');
  expect(snapshot.out + audit.out).not.toContain(SECRET);
  expect(JSON.parse((await command(['audit', file(snapshot.out), '--format', 'json'])).out).workloads).toEqual(
    report.workloads,
  );
  expect(new Set(fs.readFileSync(path.join(home, 'verbs'), 'utf8').trim().split('\n'))).toEqual(new Set(['get']));
});

test.each(['json', 'yaml'])('what kubectl cluster-info dump prints as %s is read, in part', async (format) => {
  const dump = plane().kubectl(['cluster-info', 'dump', '--all-namespaces', '-o', format]);
  expect(dump).toContain('==== START logs');
  const { out } = await command(['audit', file(dump), '--format', 'json']);
  expect(JSON.parse(out)).toMatchObject({
    workloads: [{ name: 'web', running: 2 }],
    unchecked: [{ what: 'kubectl cluster-info dump', reason: expect.not.stringContaining('--all-namespaces') }],
  });
});

test('the kinds that a user may not list are named, and neither the audit nor the snapshot passes plainly', async () => {
  const KUBECONFIG = await userWhoLists('viewer', ['nodes', 'pods', 'deployments', 'replicasets']);
  const inPart = { code: 0, out: expect.stringMatching(/Passed in part[^]*could not be listed/) };
  const audit = await command(['audit', '--context', 'plane'], { KUBECONFIG });
  expect(audit).toMatchObject({ ...inPart, err: expect.stringMatching(/may not list .*poddisruptionbudgets\.policy/) });
  expect(audit.out).not.toContain('no-budget');

  const snapshot = await command(['snapshot', '--context', 'plane'], { KUBECONFIG });
  expect(snapshot.err).toMatch(/may not list .*poddisruptionbudgets\.policy/);
  expect(await command(['audit', file(snapshot.out)])).toMatchObject(inPart);
});

test('an object that the server takes and the check does not is named, and the audit goes on', async () => {
  const spec = { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }, maxReplicas: 1_000_000 };
  await create({ apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler', metadata: { name: 'web' }, spec });
  const { out } = await command(['audit', '--context', 'plane', '--format', 'json', '--no-fixes']);
  plane().kubectl(['delete', 'hpa', 'web']);
  expect(JSON.parse(out)).toMatchObject({
    workloads: [{ running: 2 }],
    unchecked: [{ what: 'HorizontalPodAutoscaler/default/web', reason: expect.stringContaining('over the limit') }],
  });
});

test('a user who may not list nodes gets no plain pass', async () => {
  const KUBECONFIG = await userWhoLists('developer', ['pods', 'deployments', 'replicasets']);
  expect(await command(['audit', '--context', 'plane'], { KUBECONFIG })).toMatchObject({
    out: expect.stringMatching(/Passed in part[^]*Not checked: nodes/),
  });
});

test('a user who may list neither nodes nor pods is refused', async () => {
  const KUBECONFIG = await userWhoLists('guest', ['services']);
  expect(await command(['snapshot', '--context', 'plane'], { KUBECONFIG })).toEqual({
    code: 2,
    out: '',
    err: expect.stringContaining('may list neither nodes nor pods'),
  });
});

describe.each(['audit', 'snapshot'])('%s is refused with the cause', (verb) => {
  const refusal = (cause: RegExp) => ({ code: 2, out: '', err: expect.stringMatching(cause) });

  test('without kubectl', async () => {
    expect(await command([verb, '--context', 'plane'], { PATH: scratch() })).toEqual(refusal(/needs kubectl/));
  });

  test('with a context that is not there', async () => {
    expect(await command([verb, '--context', 'prod'])).toEqual(refusal(/kubectl said: .*prod/));
  });

  test('with a token that the server does not know', async () => {
    const KUBECONFIG = plane().writeKubeconfig('expired', 'expired');
    expect(await command([verb, '--context', 'plane'], { KUBECONFIG })).toEqual(refusal(/must be logged in/));
  });

  test('with a server that is down', async () => {
    const [port] = await freePorts(1);
    const KUBECONFIG = file(fs.readFileSync(plane().kubeconfig, 'utf8').replace(`:${plane().api.port}`, `:${port}`));
    expect(await command([verb, '--context', 'plane'], { KUBECONFIG })).toEqual(refusal(/server is up[^]*refused/));
  });
});
