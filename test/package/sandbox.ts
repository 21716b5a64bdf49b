// Empty projects outside the checkout, in which npm is run as a new user would. Nothing here reaches past loopback.
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';

export const CHECKOUT = path.join(__dirname, '../..');
export const PEERS = ['cdk8s', 'cdk8s-plus-28', 'constructs'];

// Without what npm, projen and jest have put into the environment for the checkout.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(cache|registry|userconfig)$)|NODE_|JEST_)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(path.delimiter),
  npm_config_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};

/** One of the checkout's development tools, such as tsc. */
export const devTool = (name: string) => path.join(CHECKOUT, 'node_modules/.bin', name);

export class Folder {
  static scratch() {
    return new Folder(fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-package-')));
  }

  constructor(readonly dir: string) {
    fs.mkdirSync(dir, { recursive: true });
  }

  at(...names: string[]) {
    return path.join(this.dir, ...names);
  }

  write(files: Record<string, string | object>) {
    for (const [name, content] of Object.entries(files)) {
      fs.writeFileSync(this.at(name), typeof content === 'string' ? content : JSON.stringify(content));
    }
    return this;
  }

  read(name: string) {
    return fs.readFileSync(this.at(name), 'utf8');
  }

  try(command: string, ...args: string[]) {
    return spawnSync(command, args, { cwd: this.dir, env, encoding: 'utf8', maxBuffer: 2 ** 26 });
  }

  /** The output of a command that must succeed. */
  run(command: string, ...args: string[]) {
    const { status, stdout, stderr, error } = this.try(command, ...args);
    if (status !== 0) throw new Error(`${command} ${args.join(' ')}: ${error ?? status}\n${stdout}${stderr}`);
    return stdout;
  }

  /** Every installed copy of a package. */
  copiesOf(name: string) {
    return fs
      .readdirSync(this.dir, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith(path.join('node_modules', name, 'package.json')));
  }
}

/** A tarball of a package that is installed in the checkout. It stands in for the public registry's. */
export function repack(name: string, into: Folder): string {
  if (fs.existsSync(into.at(`${name}.tgz`))) return into.at(`${name}.tgz`);
  const staging = new Folder(into.at(`repack-${name}`));
  fs.cpSync(path.join(CHECKOUT, 'node_modules', name), staging.at('package'), { recursive: true });
  staging.run('tar', '-czf', into.at(`${name}.tgz`), 'package');
  return into.at(`${name}.tgz`);
}

/** A git repository with the checkout's files as they are now, and nothing that was built. */
export function repositoryIn(folder: Folder): Folder {
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: CHECKOUT,
    encoding: 'utf8',
  }).split('\0');
  for (const file of files.filter((each) => each && fs.existsSync(path.join(CHECKOUT, each)))) {
    fs.cpSync(path.join(CHECKOUT, file), folder.at(file));
  }
  folder.run('git', 'init', '--quiet');
  folder.run('git', 'add', '--all');
  folder.run(
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    'commit',
    '--quiet',
    '--message',
    'Test',
  );
  return folder;
}
