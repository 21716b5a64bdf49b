import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Testing } from 'cdk8s';
import { createApp, ENVIRONMENTS, synthAll } from '../../examples/gitops/main';
import { main } from '../../src/check/command/program';

const EXAMPLES = path.join(__dirname, '../../examples');
const linesOf = (settings) =>
  createApp(undefined, 'production', { ...ENVIRONMENTS.production, ...settings })
    .synthYaml()
    .split('\n');

test.each(['staging', 'production'] as const)(
  '%s keeps its pods on its own nodes, and leaves the count to the autoscaler',
  (environment) => {
    const objects = Testing.synth(createApp(undefined, environment).charts[0]);
    const web = objects.find(({ kind }) => kind === 'Deployment');
    expect(web.spec.template.spec.nodeSelector).toEqual({ 'node.kubernetes.io/environment': environment });
    expect(web.spec).not.toHaveProperty('replicas');
    expect(objects).toMatchSnapshot();
  },
);

test('a new tag changes one line', () => {
  const before = linesOf({});
  expect(linesOf({ webTag: '1.6' }).filter((line, i) => line !== before[i])).toEqual([
    '        - image: example.org/web:1.6',
  ]);
});

test("the workflow's check passes each folder, and writes SARIF", () => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'gitops-'));
  try {
    synthAll(root);
    for (const environment of Object.keys(ENVIRONMENTS)) {
      const cluster = `${EXAMPLES}/gitops/clusters/${environment}.yaml`;
      const stdout: any = { write: jest.fn() };
      const args = [
        'check',
        path.join(root, environment),
        '--nodes',
        cluster,
        '--pods',
        cluster,
        '--fail-on',
        'warning',
        '--format',
        'sarif',
      ];
      expect(main(args, { stdout, stderr: process.stderr })).toBe(0);
      expect(JSON.parse(stdout.write.mock.calls[0][0])).toMatchObject({ version: '2.1.0', runs: [{ results: [] }] });
    }
  } finally {
    fs.rmSync(root, { recursive: true });
  }
});

test('the same source gives the same bytes in another folder, time zone and locale, and on a second run', () => {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'gitops-'));
  const synth = (folder, env) => {
    const cwd = path.join(scratch, folder);
    fs.mkdirSync(cwd, { recursive: true });
    const args = [
      require.resolve('tsx/cli'),
      '--tsconfig',
      `${EXAMPLES}/tsconfig.json`,
      `${EXAMPLES}/gitops/main.ts`,
      'manifests',
    ];
    execFileSync(process.execPath, args, { cwd, env: { ...process.env, ...env } });
    const files = fs
      .readdirSync(cwd, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.yaml'))
      .sort();
    return Object.fromEntries(files.map((file) => [file, fs.readFileSync(path.join(cwd, file), 'utf8')]));
  };
  try {
    const first = synth('one', { TZ: 'UTC', LC_ALL: 'C' });
    expect(Object.keys(first)).toEqual(
      ['production', 'staging'].flatMap((name) => [
        `manifests/${name}/kustomization.yaml`,
        `manifests/${name}/shop.k8s.yaml`,
      ]),
    );
    expect(synth('else/where', { TZ: 'Pacific/Kiritimati', LC_ALL: 'tr_TR.UTF-8' })).toEqual(first);
    expect(synth('one', { TZ: 'America/Adak' })).toEqual(first);
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}, 120_000);
