import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Testing } from 'cdk8s';
import { load } from 'js-yaml';
import { createApp, ENVIRONMENTS } from '../../examples/gitops/main';
import { scratch } from '../manifests/fixtures';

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

describe("the workflow's steps", () => {
  const workflow: any = load(fs.readFileSync(`${EXAMPLES}/gitops/pipeline/github-workflow.yml`, 'utf8'));
  const scriptOf = (step: string): string => workflow.jobs.check.steps.find(({ name }: any) => name === step).run;

  /** `npx` runs this checkout's source, in a folder that has the example's snapshots. */
  function run(cwd: string, environment: string, step: string) {
    const npx = `npx() { if [ "$1" = tsx ]; then entry=$MAIN; shift 2; else entry=$CLI; shift; fi
      "$NODE" "$TSX" --tsconfig "$TSCONFIG" "$entry" "$@"; }`;
    const env = {
      ...process.env,
      NODE: process.execPath,
      TSX: require.resolve('tsx/cli'),
      TSCONFIG: `${EXAMPLES}/tsconfig.json`,
      MAIN: `${EXAMPLES}/gitops/main.ts`,
      CLI: `${EXAMPLES}/../src/check/cli.ts`,
      ENVIRONMENT: environment,
    };
    return spawnSync('bash', ['-ec', `${npx}\n${scriptOf(step)}`], { cwd, env, encoding: 'utf8' });
  }

  const cwd = scratch();
  const read = (file: string): string => fs.readFileSync(path.join(cwd, file), 'utf8');
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.org', ...args], { cwd, stdio: 'pipe' });

  /** Commits the manifests as they are, on top of the last commit, which becomes the base. */
  function merge(environment: string) {
    git('add', 'manifests');
    git('commit', '--allow-empty', '--no-gpg-sign', '--message', 'Change');
    fs.rmSync(path.join(cwd, 'base'), { recursive: true, force: true });
    git('worktree', 'prune');
    expect(run(cwd, environment, 'Check out the target branch')).toMatchObject({ status: 0 });
  }

  beforeAll(() => {
    fs.cpSync(`${EXAMPLES}/gitops/clusters`, path.join(cwd, 'clusters'), { recursive: true });
    git('init');
    git('commit', '--allow-empty', '--no-gpg-sign', '--message', 'Start');
    expect(run(cwd, 'staging', 'Synthesize')).toMatchObject({ status: 0, stderr: '' });
  });

  test.each(Object.keys(ENVIRONMENTS))('pass %s whole, and write every report in one run', (environment) => {
    merge(environment);
    expect(run(cwd, environment, 'Check')).toMatchObject({ status: 0 });
    expect(read('availability/summary.md')).toMatch(/^### Availability check: Passed\n/);
    expect(read('availability/report.html')).toContain('<title>Passed: ');
    expect(JSON.parse(read('availability/findings.sarif')).runs[0].results).toEqual([]);
  });

  test('fail a change that blocks a drain, with its fix, and no later change for it', () => {
    const manifest = 'manifests/staging/shop.k8s.yaml';
    fs.writeFileSync(
      path.join(cwd, manifest),
      read(manifest).replace(/maxUnavailable: .*(?![^]*maxUnavailable)/, 'minAvailable: 3'),
    );
    merge('staging');
    expect(run(cwd, 'staging', 'Check')).toMatchObject({ status: 1 });
    expect(read('availability/summary.md')).toMatch(/Error, new: `drain-blocked`.*```diff/s);
    expect(read('availability/fixes/kustomization.yaml')).toContain('kind: Component');
    const [result] = JSON.parse(read('availability/findings.sarif')).runs[0].results;
    expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe(manifest);

    merge('staging');
    expect(run(cwd, 'staging', 'Check')).toMatchObject({ status: 0, stdout: expect.stringContaining('1 known') });
  });
});

test('the same source gives the same bytes in another folder, time zone and locale, and on a second run', () => {
  const root = scratch();
  const synth = (folder, env) => {
    const cwd = path.join(root, folder);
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
  const first = synth('one', { TZ: 'UTC', LC_ALL: 'C' });
  expect(Object.keys(first)).toEqual(
    ['production', 'staging'].flatMap((name) => [
      `manifests/${name}/kustomization.yaml`,
      `manifests/${name}/shop.k8s.yaml`,
    ]),
  );
  expect(synth('else/where', { TZ: 'Pacific/Kiritimati', LC_ALL: 'tr_TR.UTF-8' })).toEqual(first);
  expect(synth('one', { TZ: 'America/Adak' })).toEqual(first);
}, 120_000);
