import { spawnSync } from 'node:child_process';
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
