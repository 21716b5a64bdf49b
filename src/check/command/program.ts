import { isatty } from 'node:tty';
import { Command, CommanderError } from 'commander';
import type { Dump } from '../../manifests/dump';
import { STDIN } from '../../manifests/files';
import { isUnlisted } from '../../manifests/gaps';
import { InputError } from '../../manifests/input-error';
import type * as Kubectl from '../../manifests/kubectl';
import { readDumps } from '../../manifests/read-cluster';
import { formatSnapshot } from '../../manifests/snapshot';
import { printable } from '../../report/words';
import { listed } from '../../support/words';
import { type Dumps, wholeCluster } from '../cluster-input';
import type { AvailabilityCheckOptions } from '../options';
import { packageVersion } from '../package-version';
import { render } from '../render';
import { DEFAULT_PATH, type Progress, runCheck } from '../run';
import { addFlags, single } from './flags';
import { showProgress } from './progress';

export const EXIT = { passed: 0, failed: 1, badInput: 2 } as const;

type Output = NodeJS.WritableStream & { readonly isTTY?: boolean };
export interface Streams {
  readonly stdout: Output;
  readonly stderr: Output;
}

const EXAMPLES = `
Examples:
  cdk8s-ha audit --context prod
  cdk8s-ha snapshot --context prod > cluster.yaml
  cdk8s-ha check dist --cluster cluster.yaml
  helm template ./chart | cdk8s-ha check - --cluster cluster.yaml --fail-on warning
  cdk8s-ha audit cluster.yaml --drain-surge 1 --drain-selector pool=general --output html=report.html

Exit codes: 0 passed, 1 a finding at or above --fail-on, 2 bad input or usage.`;

function withProgress<T>({ stderr }: Streams, work: (onProgress: Progress) => T): T {
  const progress = showProgress(stderr);
  try {
    return work(progress.update);
  } finally {
    progress.stop();
  }
}

function noteTo({ stderr }: Streams): (text: string) => void {
  return (text) => void stderr.write(`Note: ${printable(text)}\n`);
}

/** The exit code. Only a run with `--context` has to wait for it. */
type Exit = number | Promise<number>;

async function listCluster(context: string, streams: Streams): Promise<Dump> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- only this needs node:child_process
  const kubectl: typeof Kubectl = require('../../manifests/kubectl');
  const note = noteTo(streams);
  const progress = showProgress(streams.stderr);
  const dump = await kubectl
    .readContext(context, {
      note,
      show: (text) => void streams.stderr.write(text),
      onResource: (resource, done, total) => progress.update(`Listing ${resource}`, done, total),
    })
    .finally(progress.stop);
  const unlisted = dump.gaps.filter(isUnlisted).map(({ what }) => what);
  if (unlisted.length > 0) {
    note(`This user may not list ${unlisted.join(', ')}. A check without them passes only in part.`);
  }
  return dump;
}

function readContext(context: string, streams: Streams): Promise<Dump> {
  if (context.trim() === '') {
    throw new InputError('--context must not be empty. kubectl config get-contexts lists the names.');
  }
  streams.stderr.write(`Reading context ${printable(context)} with kubectl get.\n`);
  return listCluster(context, streams);
}

function printSnapshot(dump: Dump, streams: Streams): number {
  if (dump.nodes.length + dump.pods.length === 0) {
    throw new InputError(
      'The dump holds no Nodes or Pods. Give it what this prints: kubectl get nodes,pods -A -o json',
    );
  }
  for (const gap of dump.gaps) {
    if (!isUnlisted(gap)) noteTo(streams)(`${gap.what}: ${gap.reason}`);
  }
  streams.stdout.write([...formatSnapshot(dump)].join(''));
  return EXIT.passed;
}

function snapshot(files: readonly string[], context: string | undefined, streams: Streams): Exit {
  if (context !== undefined && files.length > 0) {
    throw new InputError(`Give either --context or ${listed(files)}, not both.`);
  }
  if (context === undefined && files.length === 0 && isatty(0)) {
    throw new InputError('Nothing is piped in. Run: cdk8s-ha snapshot --context NAME > cluster.yaml');
  }
  if (context !== undefined) return readContext(context, streams).then((live) => printSnapshot(live, streams));
  const dump = withProgress(streams, (onProgress) =>
    readDumps(files.length > 0 ? files : [STDIN], ['Node', 'Pod'], {
      note: noteTo(streams),
      onProgress: (file, done, total) => onProgress(`Reading ${file}`, done, total),
    }),
  );
  return printSnapshot(dump, streams);
}

/** Without `paths` it is an audit, of `cluster` or else of the one that the options name. */
function check(
  paths: readonly string[] | undefined,
  options: AvailabilityCheckOptions,
  streams: Streams,
  cluster?: Dumps,
): number {
  const report = withProgress(streams, (onProgress) => runCheck(paths, options, { onProgress, cluster }));
  streams.stdout.write(render(report, options.format, streams.stdout));
  return report.passed ? EXIT.passed : EXIT.failed;
}

function audit(
  file: string | undefined,
  context: string | undefined,
  options: AvailabilityCheckOptions,
  streams: Streams,
): Exit {
  const { nodesFile, podsFile } = options;
  const sources = [file, context, options.clusterFile, nodesFile ?? podsFile].filter((source) => source !== undefined);
  if (sources.length > 1) {
    throw new InputError('The cluster is given twice. Keep one of a file, --cluster, --context and --nodes.');
  }
  if (sources.length === 0 && isatty(0)) {
    throw new InputError('No cluster is given. Run: cdk8s-ha audit --context NAME');
  }
  if (context !== undefined) {
    return readContext(context, streams).then((dump) =>
      check(undefined, options, streams, wholeCluster(dump, `Context ${context}`)),
    );
  }
  const clusterFile = file ?? (sources.length === 0 ? STDIN : options.clusterFile);
  return check(undefined, { ...options, clusterFile }, streams);
}

/** Prints what went wrong. Left to itself, Node would exit with 1, which means a finding. */
function exitCodeOf(error: unknown, { stderr }: Streams): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.badInput;
  const message =
    error instanceof InputError ? error.message : `the check broke down, which is a bug in cdk8s-ha: ${String(error)}`;
  stderr.write(
    message
      .split('\n')
      .map((line) => `error: ${printable(line)}\n`)
      .join(''),
  );
  return EXIT.badInput;
}

/** Runs the command and returns its exit code. */
export function main(args: readonly string[], streams: Streams): Exit {
  let exitCode = EXIT.passed as Exit;
  const program = new Command('cdk8s-ha')
    .description(
      'Says, without touching a cluster, whether pods will run, roll out, drain and come back after a zone is lost.',
    )
    .version(packageVersion())
    .addHelpText('afterAll', EXAMPLES)
    .configureOutput({ writeOut: (text) => streams.stdout.write(text), writeErr: (text) => streams.stderr.write(text) })
    .showHelpAfterError('Add --help for the usage.')
    .exitOverride();
  const contextFlag = ['--context <name>', 'read the cluster of this kubectl context, with kubectl get'] as const;

  const checkCommand = program
    .command('check')
    .description('check manifests against a cluster')
    .argument('[path...]', `files, folders to read recursively, or - for standard input (default: ${DEFAULT_PATH})`);
  const checkOptions = addFlags(checkCommand);
  checkCommand.action((paths: string[], values: Record<string, unknown>) => {
    exitCode = check(paths.length > 0 ? paths : [DEFAULT_PATH], checkOptions(values), streams);
  });

  const auditCommand = program
    .command('audit')
    .description('check every workload of a cluster, as it is now')
    .argument(
      '[file]',
      'a snapshot, what kubectl get prints, or a folder or .tar.gz of those (default: standard input)',
    )
    .addOption(single(...contextFlag));
  const auditOptions = addFlags(auditCommand);
  auditCommand.action((file: string | undefined, values: { context?: string }) => {
    exitCode = audit(file, values.context, auditOptions(values), streams);
  });

  program
    .command('snapshot')
    .description('cut a cluster down to what the check reads, free of secrets and fit to commit')
    .argument(
      '[file...]',
      'what kubectl get printed, as YAML or JSON, or folders or .tar.gz archives of it (default: standard input)',
    )
    .addOption(single(...contextFlag))
    .action((files: string[], { context }: { context?: string }) => {
      exitCode = snapshot(files, context, streams);
    });

  try {
    program.parse([...args], { from: 'user' });
    return typeof exitCode === 'number' ? exitCode : exitCode.catch((error) => exitCodeOf(error, streams));
  } catch (error) {
    return exitCodeOf(error, streams);
  }
}
