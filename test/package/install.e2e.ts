import * as fs from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Yaml } from 'cdk8s';
import { cdk8sYaml, USER_FILES } from './apps';
import { startRegistry } from './registry';
import { CHECKOUT, devTool, Folder, PEERS, repack, repositoryIn } from './sandbox';

const scratch = Folder.scratch();
let source: Folder;
let packed;
let peers: string[];
const tarball = () => scratch.at(packed.filename);

beforeAll(() => {
  peers = PEERS.map((name) => repack(name, scratch));
  source = repositoryIn(new Folder(scratch.at('source')));
  // Packing compiles, so it is done in a copy: other tests may be using the checkout's lib.
  const copy = new Folder(scratch.at('copy'));
  fs.cpSync(source.dir, copy.dir, { recursive: true });
  copy.run('cp', '-R', path.join(CHECKOUT, 'node_modules'), '.');
  [packed] = Object.values(
    JSON.parse(copy.run('npm', 'pack', '--json', '--foreground-scripts=false', '--pack-destination', scratch.dir)),
  );
});
afterAll(() => fs.rmSync(scratch.dir, { recursive: true }));

test('the package holds the library, its licence and its own dependencies, and nothing else', () => {
  const files = packed.files.map((file) => file.path);
  expect(
    files.filter((file) => !/^lib\/.*\.(js|d\.ts)$/.test(file) && !file.startsWith('node_modules/')).sort(),
  ).toEqual(['.jsii', 'LICENSE', 'README.md', 'package.json']);
  expect(files.filter((file) => /^lib\/.*\.(test|e2e)\./.test(file))).toEqual([]);
  expect(packed.bundled.filter((name) => PEERS.includes(name))).toEqual([]);
});

describe.each([
  ['a tarball', tarball],
  ['a git URL', () => `git+${pathToFileURL(source.dir)}`],
])('installed from %s into an empty project', (name, specifier) => {
  const project = new Folder(scratch.at(name));
  beforeAll(() => void project.write(USER_FILES).run('npm', 'install', ...peers, specifier()));

  test('it brings no second copy of a peer', () => {
    expect(PEERS.flatMap((peer) => project.copiesOf(peer))).toEqual(
      PEERS.map((peer) => `node_modules/${peer}/package.json`),
    );
  });

  test('it synthesizes and checks from TypeScript, CommonJS and ES modules, to the same bytes', () => {
    project.run(devTool('tsc'), '--strict', '--module', 'node16', '--target', 'es2022', 'typed.ts');
    for (const program of ['typed.js', 'required.cjs', 'imported.mjs']) {
      expect(JSON.parse(project.run('node', program, `out-${program}`))).toEqual({ a: 3, b: 3, c: 3 });
      expect(project.read(`out-${program}/shop.k8s.yaml`)).toBe(project.read('out-typed.js/shop.k8s.yaml'));
    }
  });

  test('cdk8s synth runs AvailabilityValidation, and the command checks what it wrote', () => {
    const synth = (nodesFile) =>
      project
        .write({ 'cdk8s.yaml': cdk8sYaml(nodesFile, packed.version) })
        .try(devTool('cdk8s'), 'synth', '--no-check-upgrade');
    expect(synth('healthy.json')).toMatchObject({ status: 0 });
    const failed = synth('small.json');
    expect(failed.status).not.toBe(0);
    expect(failed.stdout + failed.stderr).toContain('pods-pending');
    expect(
      ['healthy.json', 'small.json'].map((file) => project.try('npx', 'cdk8s-ha', 'check', '--nodes', file).status),
    ).toEqual([0, 1]);
  });
});

describe('with a registry', () => {
  let registry;
  beforeAll(async () => {
    registry = await startRegistry(new Folder(scratch.at('registry')));
  });
  afterAll(() => registry?.stop());

  test('npm publish --dry-run is clean', () => {
    const { status, stderr } = new Folder(scratch.at('copy')).try(
      'npm',
      'publish',
      '--dry-run',
      '--ignore-scripts',
      ...registry.flags,
    );
    expect({ status, complaints: stderr.split('\n').filter((line) => /^npm (warn|error)/.test(line)) }).toEqual({
      status: 0,
      complaints: [],
    });
  });

  test("a platform team's package is published on top of ours, and an app that installs it gets both", () => {
    for (const file of [...peers, repack('typescript', scratch), tarball()]) {
      scratch.run('npm', 'publish', file, '--provenance=false', ...registry.flags);
    }
    const platform = new Folder(scratch.at('platform'));
    fs.cpSync(path.join(CHECKOUT, 'examples/platform-package'), platform.dir, { recursive: true });
    platform.run('npm', 'install', ...registry.flags);
    platform.run('npm', 'publish', ...registry.flags);

    const app = new Folder(scratch.at('app')).write({
      'package.json': USER_FILES['package.json'],
      'main.mjs': `
        import { applyPlatformPolicy, WebService } from '@example/platform';
        import { App, Chart } from 'cdk8s';
        import { HighlyAvailableDeployment } from 'cdk8s-ha';
        const app = new App();
        applyPlatformPolicy(app, 'production');
        const chart = new Chart(app, 'shop');
        new WebService(chart, 'cart', { name: 'cart', image: 'example.org/cart:1' });
        new HighlyAvailableDeployment(chart, 'worker', { containers: [{ image: 'example.org/worker:1' }] });
        app.synth();`,
    });
    app.run('npm', 'install', '@example/platform', ...registry.flags);
    app.run('node', 'main.mjs');
    expect(app.copiesOf('cdk8s-ha')).toHaveLength(1);
    const objects = Yaml.load(app.at('dist/shop.k8s.yaml'));
    expect(objects.filter(({ kind }) => kind === 'PodDisruptionBudget')).toHaveLength(2);
    expect(
      objects.filter(({ kind }) => kind === 'Deployment').map(({ spec }) => spec.template.spec.nodeSelector),
    ).toEqual(Array(2).fill({ 'node.kubernetes.io/environment': 'production' }));
  });
});
