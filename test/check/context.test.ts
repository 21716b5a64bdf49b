// `--context` with a stand-in for kubectl, for the answers that a healthy API server does not give.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { sink } from './command';
import { main } from '../../src/check/command/program';
import { budget, deployment, file, list, node, runningPods, scratch } from '../manifests/fixtures';

// A child gets the environment of the real process, and not a test's copy of it.
jest.mock('node:child_process', () => ({
  spawn: (command, args, options) =>
    jest.requireActual('node:child_process').spawn(command, args, { ...options, env: process.env }),
}));

const { PATH } = process.env;
afterEach(() => void (process.env.PATH = PATH));

const web = deployment('web', {}, {}, { namespace: 'default' });
const BUDGETS = 'poddisruptionbudgets.policy';

/** Runs the command with a kubectl that first runs `script`, and then prints the answer for its resource. */
async function withKubectl(args: string[], answers = {}, script = '', stderr = sink()) {
  const bin = scratch({
    nodes: JSON.stringify(list([node('a1'), node('b1')])),
    pods: JSON.stringify(list(runningPods(web, ['a1', 'b1']))),
    ...answers,
    kubectl: `#!/bin/sh\ncd "\${0%/*}"\n${script}\nif [ -f "$2" ]; then cat "$2"; else echo '${JSON.stringify(list([]))}'; fi\n`,
  });
  fs.chmodSync(path.join(bin, 'kubectl'), 0o755);
  process.env.PATH = `${bin}:${PATH}`;
  const stdout = sink();
  const code = await main([...args, '--context', 'prod'], { stdout, stderr });
  return { code, out: stdout.text, err: stderr.text };
}

test('whole answers are a full pass', async () => {
  expect(await withKubectl(['audit', '--require-complete'])).toMatchObject({ code: 0 });
});

test.each([
  ['nothing', ''],
  ['a Status', JSON.stringify({ apiVersion: 'v1', kind: 'Status', reason: 'Expired' })],
  ['one page', JSON.stringify({ ...list([]), metadata: { continue: 'next' } })],
  ['half a List', JSON.stringify(list([budget('web', { minAvailable: 2 })])).slice(0, 70)],
])('%s for the budgets is a pass in part, and so is its snapshot', async (_what, answer) => {
  const { out } = await withKubectl(['snapshot'], { [BUDGETS]: answer });
  const ofSnapshot = sink();
  await main(['audit', file(out)], { stdout: ofSnapshot, stderr: sink() });
  for (const report of [ofSnapshot.text, (await withKubectl(['audit'], { [BUDGETS]: answer })).out]) {
    expect(report).toMatch(/Passed in part[^]*<prod>\/poddisruptionbudgets/);
    expect(report).not.toContain('no-budget');
  }
});

test.each([
  ['To sign in, enter the code ABCD', '>&2'],
  ['Please enter Username: ', ''],
])('%j is shown while kubectl waits for it to be followed', async (prompt, redirect) => {
  const signedIn = path.join(scratch(), 'signed-in');
  const stderr = { write: (text) => text.includes(prompt) && fs.writeFileSync(signedIn, '') };
  const script = `[ -f "${signedIn}" ] || printf '${prompt}' ${redirect}
    for try in $(seq 200); do [ -f "${signedIn}" ] && break; sleep 0.1; done
    [ -f "${signedIn}" ] || exit 1`;
  expect(await withKubectl(['audit', '--require-complete'], {}, script, stderr)).toMatchObject({ code: 0 });
});

test.each(['text', 'markdown', 'html', 'json', 'sarif'])(
  'in %s, the source of a finding is the context',
  async (format) => {
    const answers = { 'deployments.apps': JSON.stringify(list([web]), undefined, 2) };
    const { out } = await withKubectl(['audit', '--format', format], answers);
    expect(out).toMatch(/context( |%20)prod/);
    expect(out).not.toMatch(/deployments\.apps|prod(>|&gt;):\d/);
  },
);

test("each of kubectl's error lines is shown once", async () => {
  const script = `for try in 1 2; do echo "E0101 10:00:0$try.000000 $try memcache.go:265] no token" >&2; done
    printf 'The SSO session has expired.\\n\\nUnable to connect to the server: exit code 255\\n' >&2; exit 1`;
  const { code, err } = await withKubectl(['audit'], {}, script);
  expect([code, err.match(/(?<=kubectl said: ).*/g)]).toEqual([
    2,
    ['no token', 'The SSO session has expired.', 'Unable to connect to the server: exit code 255'],
  ]);
});

test('of the kinds that a user may not list, the nodes are named first', async () => {
  const script = `[ "$2" = pods ] || { echo "$2 is forbidden: User a cannot list it" >&2; exit 1; }`;
  expect((await withKubectl(['audit'], {}, script)).out).toContain('Not checked: nodes, deployments.apps');
});

test('in SARIF every result has a file and a line, or code scanning would refuse the upload', async () => {
  const { results } = JSON.parse((await withKubectl(['audit', '--format', 'sarif'])).out).runs[0];
  const physicalLocation = { artifactLocation: { uri: '%3Ccontext%20prod%3E' }, region: { startLine: 1 } };
  expect(results).not.toEqual([]);
  for (const { locations } of results) expect(locations).toMatchObject([{ physicalLocation }]);
});
