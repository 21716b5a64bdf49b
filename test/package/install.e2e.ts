import * as fs from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Yaml } from 'cdk8s';
import { appOnLine, cdk8sYaml, USER_FILES } from './apps';
import { startRegistry } from './registry';
import { CHECKOUT, devTool, Folder, PEERS, repack, repositoryIn } from './sandbox';
import { type Line, LINES_FIELD } from '../../projenrc/lines';
import { followTheStart, START_PACKAGE } from '../docs/start';

const { version, [LINES_FIELD]: allLines } = JSON.parse(fs.readFileSync(path.join(CHECKOUT, 'package.json'), 'utf8'));
// Each line is compiled anew, so those between the first and the last are tried only on request.
const lines: Line[] = process.env.CDK8S_HA_ALL_LINES ? allLines : [allLines[0], allLines.at(-1)];
const packed = [...new Set([...lines.map(({ packageName }) => packageName), START_PACKAGE])];

const scratch = Folder.scratch();
// Packing compiles, so it is done in a copy: other tests may be using the checkout's lib.
const copy = new Folder(scratch.at('copy'));
const tarball = ({ packageName } = lines[0]) => copy.at(`dist/js/${packageName}-${version}.tgz`);
let source: Folder;
let peers: string[];

beforeAll(() => {
  peers = PEERS.map((name) => repack(name, scratch));
  source = repositoryIn(new Folder(scratch.at('source')));
  fs.cpSync(source.dir, copy.dir, { recursive: true });
  copy.run('cp', '-R', path.join(CHECKOUT, 'node_modules'), '.');
  copy.run('npm', 'run', 'package:js', '--', ...packed);
}, packed.length * 200_000);
afterAll(() => fs.rmSync(scratch.dir, { recursive: true }));

describe.each(lines)('$packageName', (line) => {
  const minor = Number(line.cdk8sPlus.split('-').at(-1));

  test('holds the library, its licence and its own dependencies, and nothing else', () => {
    const files = scratch
      .run('tar', '-tzf', tarball(line))
      .trim()
      .replaceAll(/^package\//gm, '')
      .split('\n');
    expect(
      files.filter((file) => !/^lib\/.*\.(js|d\.ts)$/.test(file) && !file.startsWith('node_modules/')).sort(),
    ).toEqual(['.jsii', 'LICENSE', 'README.md', 'package.json']);
    expect(files.filter((file) => /^lib\/.*\.(test|e2e)\.|^node_modules\/(cdk8s|constructs)/.test(file))).toEqual([]);
  });

  test('runs no script, and asks for its own line of cdk8s-plus', () => {
    const manifest = JSON.parse(scratch.run('tar', '-xzOf', tarball(line), 'package/package.json'));
    expect(manifest).not.toHaveProperty('scripts');
    expect(Object.keys(manifest.peerDependencies).sort()).toEqual(['cdk8s', line.cdk8sPlus, 'constructs']);
  });

  test('installed into an empty project, compiles and synthesizes an app on that line', () => {
    const project = new Folder(scratch.at(`on ${line.cdk8sPlus}`));
    project.write({ 'package.json': USER_FILES['package.json'], 'main.ts': appOnLine(line, minor) });
    const ownPeers = ['cdk8s', line.cdk8sPlus, 'constructs'].map((name) => repack(name, scratch));
    project.run('npm', 'install', '--strict-allow-scripts', ...ownPeers, tarball(line));
    expect(fs.readdirSync(project.at('node_modules')).filter((name) => name.startsWith('cdk8s-plus'))).toEqual([
      line.cdk8sPlus,
    ]);

    project.run(devTool('tsc'), '--strict', '--module', 'node16', '--target', 'es2022', 'main.ts');
    project.run('node', 'main.js');
    const objects = Yaml.load(project.at('dist/shop.k8s.yaml'));
    const [web, store] = ['Deployment', 'StatefulSet'].map((kind) => objects.find((each) => each.kind === kind).spec);
    const [{ readinessProbe, lifecycle }] = web.template.spec.containers;
    expect({
      grpc: 'grpc' in readinessProbe,
      history: web.revisionHistoryLimit === 2,
      claims: store.volumeClaimTemplates.length,
      sleeps: lifecycle !== undefined,
    }).toEqual({ grpc: minor >= 31, history: minor >= 31, claims: minor >= 31 ? 2 : 1, sleeps: minor >= 30 });
    expect(project.run('npx', 'cdk8s-ha', '--version').trim()).toBe(version);
  });
});

test("installed from a tarball, Availability passes and fails the tests of a user's jest project", () => {
  const example = (name) => fs.readFileSync(path.join(CHECKOUT, 'examples/availability-test', name), 'utf8');
  const project = new Folder(scratch.at('jest')).write({
    'package.json': USER_FILES['package.json'],
    'shop.ts': example('shop.ts'),
    'shop.test.ts': `${example('shop.test.ts')}
      test('too much', () => availability.assertSurvives(web, { loss: Loss.ZONE, keep: PercentOrAbsolute.absolute(3) }));`,
  });
  project.run('npm', 'install', ...peers, tarball());
  const types = ['--typeRoots', path.join(CHECKOUT, 'node_modules/@types'), '--types', 'jest'];
  project.run(devTool('tsc'), '--strict', '--module', 'node16', '--target', 'es2022', ...types, 'shop.test.ts');
  const files = fs.readdirSync(project.dir);

  const { stdout } = project.try(devTool('jest'), '--json', '--no-cache', 'shop.test.js');
  const { numPassedTests, numFailedTests, testResults } = JSON.parse(stdout);
  expect([numPassedTests, numFailedTests]).toEqual([4, 1]);
  expect(testResults[0].message).toMatch(/shop\.js:\d+: error objective-missed [^]*Fix \(proven\):/);
  expect(fs.readdirSync(project.dir)).toEqual(files);
});

describe.each([
  ['a tarball', () => tarball()],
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
        .write({ 'cdk8s.yaml': cdk8sYaml(nodesFile, version) })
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

test('the ten-minute start leads from cdk8s init to a failing test and its fix', () => {
  followTheStart(scratch, copy.at(`dist/js/${START_PACKAGE}-${version}.tgz`));
});

describe('with a registry', () => {
  let registry;
  beforeAll(async () => {
    registry = await startRegistry(new Folder(scratch.at('registry')));
  });
  afterAll(() => registry?.stop());

  test('npm publish --dry-run is clean', () => {
    const { status, stderr } = scratch.try('npm', 'publish', tarball(), '--dry-run', ...registry.flags);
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
