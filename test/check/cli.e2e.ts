import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { deployment, file, list, node, yaml } from '../manifests/fixtures';

const command = `"${process.execPath}" --import tsx "${path.join(__dirname, '../../src/check/cli.ts')}"`;
const shell = (script) => spawnSync('bash', ['-o', 'pipefail', '-c', script], { encoding: 'utf8', maxBuffer: 2 ** 26 });
const many = file(list(Array.from({ length: 600 }, (_, index) => deployment(`web${index}`))));

test('a large report passes whole through a slow pipe', () => {
  const { status, stdout } = shell(
    `cat "${many}" | ${command} check - --format json --fail-on warning | (sleep 2; cat)`,
  );
  expect([status, JSON.parse(stdout).workloads.length]).toEqual([1, 600]);
});

test('a reader that leaves early changes nothing', () => {
  expect(shell(`${command} check "${many}" --format json | head -c 1`)).toMatchObject({
    status: 0,
    stdout: '{',
    stderr: '',
  });
});

test('a snapshot can be piped into the check', () => {
  const { status, stdout } = shell(
    `(sleep 1; cat "${file(list([node('a1'), node('b1')]))}") | ${command} snapshot | ${command} check "${file(deployment())}" --nodes - --pods -`,
  );
  expect([status, stdout]).toEqual([0, expect.stringContaining('a=1 b=1')]);
});

test.each(['2>&-', '2>/dev/full'])('standard error as in %s does not change the exit code', (redirect) => {
  const repeatedKey = file(`${yaml(node('a1'))}spec: {}\n`);
  const codes = [`check "${file('a: [')}"`, `check --nope`, `snapshot "${repeatedKey}"`].map(
    (args) => shell(`${command} ${args} ${redirect}`).status,
  );
  expect(codes).toEqual([2, 2, 0]);
});

test('a full standard output is no pass', () => {
  expect(shell(`${command} check "${file(deployment())}" >/dev/full`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('could not be written'),
  });
});

test('a standard output that takes only a part is no pass', () => {
  const nodes = file(list(Array.from({ length: 600 }, (_, index) => node(`a${index}`))));
  const snapshot = file('');
  const limited = (blocks) =>
    shell(`ulimit -f ${blocks}; TSX_DISABLE_CACHE=1 ${command} snapshot "${nodes}" > "${snapshot}"`);
  expect(limited(100)).toMatchObject({ status: 2, stderr: expect.stringContaining('written whole (EFBIG)') });
  expect(limited(1000).status).toBe(0);
  expect(fs.readFileSync(snapshot, 'utf8')).toMatch(/kind: List\n$/);
});

test.each([
  ['/dev/stdout', '>>'],
  ['/dev/fd/3', '3>>'],
])('a report to %s is added to the log behind it', (device, redirect) => {
  const log = file('earlier\n');
  shell(`${command} check "${file(deployment())}" --output json=${device} ${redirect} "${log}"`);
  expect(fs.readFileSync(log, 'utf8')).toMatch(/^earlier\n\{\n {2}"formatVersion"/);
});

test('a report does not overwrite the file that is standard input', () => {
  const app = file(deployment());
  expect(shell(`${command} check - --output json="${app}" < "${app}"`).stderr).toContain('would overwrite an input');
});

test('a report under /proc is refused at once', () => {
  expect(shell(`timeout 60 ${command} check "${file(deployment())}" --output html=/proc/nope/x.html`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('/proc/nope/x.html: cannot be written'),
  });
});
