// Leaves a tarball in dist/js for each cdk8s-plus line, or for the packages that the arguments name.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { type Line, LINES_FIELD } from './lines';

const TARBALLS = path.resolve('dist/js');
// Inside the checkout, so that the compiler finds the installed dependencies.
const STAGING = path.resolve('dist/staging');

const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const lines: Line[] = manifest[LINES_FIELD];
const sourceLine = lines[0];

function run(folder: string, command: string, ...args: string[]): string {
  return execFileSync(command, args, { cwd: folder, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
}

function npmPack(folder: string, destination: string): string {
  const name = run(folder, 'npm', 'pack', '--ignore-scripts', '--loglevel=error', '--pack-destination', destination);
  return path.join(destination, name.split('\n').at(-1)!);
}

function lineOf(packageName: string): Line {
  const line = lines.find((each) => each.packageName === packageName);
  if (line === undefined) {
    throw new Error(`There is no package ${packageName}. Give any of: ${lines.map((each) => each.packageName)}`);
  }
  return line;
}

/** The line's package.json, without what only the checkout needs. */
function manifestOf(line: Line): object {
  const published = structuredClone(manifest);
  for (const field of ['scripts', 'devEngines', 'jest', '//', LINES_FIELD]) {
    delete published[field];
  }
  published.name = line.packageName;
  delete published.peerDependencies[sourceLine.cdk8sPlus];
  published.peerDependencies[line.cdk8sPlus] = `^${line.since}`;
  // jsii wants to see which release of each peer it builds against.
  const peers = Object.keys(published.peerDependencies);
  published.devDependencies = Object.fromEntries(peers.map((peer) => [peer, manifest.devDependencies[peer]]));
  return published;
}

function copySource(line: Line, folder: string): void {
  fs.cpSync('src', path.join(folder, 'src'), { recursive: true });
  const files = fs.readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  for (const file of files) {
    const text = fs.readFileSync(path.join('src', file), 'utf8');
    fs.writeFileSync(path.join(folder, 'src', file), text.replaceAll(sourceLine.cdk8sPlus, line.cdk8sPlus));
  }
}

/** `checkoutTarball` gives what all lines share: the README, the licence and the bundled dependencies. */
function pack(line: Line, checkoutTarball: string): string {
  const folder = path.join(STAGING, line.packageName);
  fs.mkdirSync(folder);
  run(folder, 'tar', '-xzf', checkoutTarball, '--strip-components=1');
  copySource(line, folder);
  fs.copyFileSync('tsconfig.json', path.join(folder, 'tsconfig.json'));
  fs.cpSync('.projen', path.join(folder, '.projen'), { recursive: true });
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify(manifestOf(line), undefined, 2));
  execFileSync('projen', ['compile'], { cwd: folder, stdio: 'inherit' });
  return npmPack(folder, TARBALLS);
}

const named = process.argv.slice(2).map(lineOf);
for (const folder of [TARBALLS, STAGING]) {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
}
try {
  const checkoutTarball = npmPack('.', STAGING);
  for (const line of named.length > 0 ? named : lines) {
    console.log(path.relative('.', pack(line, checkoutTarball)));
  }
} finally {
  fs.rmSync(STAGING, { recursive: true });
}
