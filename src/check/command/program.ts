import { isatty } from 'node:tty';
import { Command, CommanderError, Option } from 'commander';
import { showProgress } from './progress';
import { ZONE_LABEL } from '../../kubernetes/well-known';
import { STDIN } from '../../manifests/files';
import { InputError } from '../../manifests/input-error';
import { readDumps } from '../../manifests/read-cluster';
import { formatSnapshot } from '../../manifests/snapshot';
import { printable } from '../../report/text';
import { FailOn, ReportFormat } from '../options';
import { packageVersion } from '../package-version';
import { render } from '../render';
import { DEFAULT_PATH, type Progress, runCheck } from '../run';
import { validateOptions } from '../validate-options';

export const EXIT = { passed: 0, failed: 1, badInput: 2 } as const;

type Output = NodeJS.WritableStream & { readonly isTTY?: boolean };
export interface Streams {
  readonly stdout: Output;
  readonly stderr: Output;
}

const EXAMPLES = `
Examples:
  kubectl get nodes,pods -A -o json | cdk8s-ha snapshot > cluster.yaml
  cdk8s-ha check dist --nodes cluster.yaml --pods cluster.yaml
  helm template ./chart | cdk8s-ha check - --nodes cluster.yaml --fail-on warning
  cdk8s-ha check --nodes cluster.yaml --format html > report.html

Exit codes: 0 passed, 1 a finding at or above --fail-on, 2 bad input or usage.`;

/** The flags of `check`, by the option that each sets. */
function checkFlags(): Record<string, Option> {
  return {
    nodesFile: new Option(
      '--nodes <file>',
      'the nodes, from kubectl get or snapshot; without nodes or pools, no drill runs',
    ),
    podsFile: new Option('--pods <file>', 'the pods that already run, from kubectl get or snapshot'),
    nodePoolsFile: new Option('--node-pools <file>', 'nodes that an autoscaler may add'),
    namespace: new Option('-n, --namespace <name>', 'the namespace of objects that name none (default: default)'),
    topologyKey: new Option(
      '--topology-key <key>',
      `the node label whose values are the zones (default: ${ZONE_LABEL})`,
    ),
    kubernetesVersion: new Option(
      '--kubernetes-version <version>',
      'the version of the cluster (default: that of the oldest kubelet)',
    ),
    ignoreFile: new Option('--ignore-file <file>', 'findings to accept, as a list of { rule, object, reason }'),
    format: new Option('--format <format>', 'how to print the report')
      .choices(Object.values(ReportFormat))
      .default(ReportFormat.TEXT),
    failOn: new Option('--fail-on <severity>', 'the lowest severity that fails the check')
      .choices(Object.values(FailOn))
      .default(FailOn.ERROR),
  };
}

/** By default a repeated flag replaces the first, which would leave a file unread without a word. */
function once(flag: Option): Option {
  return flag.argChoices !== undefined
    ? flag
    : flag.argParser((value: string, previous: string | undefined) => {
        if (previous !== undefined) throw new InputError(`${flag.long} is given twice, but takes one value.`);
        return value;
      });
}

function withProgress<T>({ stderr }: Streams, work: (onProgress: Progress) => T): T {
  const progress = showProgress(stderr);
  try {
    return work(progress.update);
  } finally {
    progress.stop();
  }
}

function snapshot(files: readonly string[], streams: Streams): void {
  if (files.length === 0 && isatty(0)) {
    throw new InputError(
      'Nothing is piped in. Run: kubectl get nodes,pods -A -o json | cdk8s-ha snapshot > cluster.yaml',
    );
  }
  const dump = withProgress(streams, (onProgress) =>
    readDumps(files.length > 0 ? files : [STDIN], ['Node', 'Pod'], {
      note: (text) => streams.stderr.write(`Note: ${printable(text)}\n`),
      onProgress: (file, done, total) => onProgress(`Reading ${file}`, done, total),
    }),
  );
  if (dump.nodes.length + dump.pods.length === 0) {
    throw new InputError(
      'The dump holds no Nodes or Pods. Give it what this prints: kubectl get nodes,pods -A -o json',
    );
  }
  streams.stdout.write([...formatSnapshot(dump)].join(''));
}

/** Runs the command and returns its exit code. */
export function main(args: readonly string[], streams: Streams): number {
  let exitCode: number = EXIT.passed;
  const program = new Command('cdk8s-ha')
    .description('Says, without a cluster, whether pods will run, roll out, drain and come back after a zone is lost.')
    .version(packageVersion())
    .addHelpText('afterAll', EXAMPLES)
    .configureOutput({ writeOut: (text) => streams.stdout.write(text), writeErr: (text) => streams.stderr.write(text) })
    .showHelpAfterError('Add --help for the usage.')
    .exitOverride();

  const flags = checkFlags();
  const check = program
    .command('check')
    .description('check manifests against a cluster')
    .argument('[path...]', `files, folders to read recursively, or - for standard input (default: ${DEFAULT_PATH})`)
    .action((paths: string[], values: Record<string, string>) => {
      const given = Object.fromEntries(
        Object.entries(flags).map(([name, flag]) => [name, values[flag.attributeName()]]),
      );
      const options = validateOptions(given, ({ path, message }) => `${flags[path[0]].long} ${message}`);
      const outcome = withProgress(streams, (onProgress) =>
        runCheck(paths.length > 0 ? paths : [DEFAULT_PATH], options, { onProgress }),
      );
      streams.stdout.write(render(outcome, options.format, streams.stdout));
      exitCode = outcome.report.passed ? EXIT.passed : EXIT.failed;
    });
  for (const flag of Object.values(flags)) check.addOption(once(flag));

  program
    .command('snapshot')
    .description('cut a dump of nodes and pods down to names, labels and scheduling fields')
    .argument('[file...]', 'what kubectl get printed, as YAML or JSON (default: standard input)')
    .action((files: string[]) => snapshot(files, streams));

  try {
    program.parse([...args], { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.badInput;
    // Node would exit with 1, which means a finding.
    const message =
      error instanceof InputError
        ? error.message
        : `the check broke down, which is a bug in cdk8s-ha: ${String(error)}`;
    streams.stderr.write(
      message
        .split('\n')
        .map((line) => `error: ${printable(line)}\n`)
        .join(''),
    );
    return EXIT.badInput;
  }
}
