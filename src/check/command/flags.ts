import { type Command, Option } from 'commander';
import { DEFAULT_NODE_START_SECONDS } from '../../kubernetes/failure-waits';
import { ZONE_LABEL } from '../../kubernetes/well-known';
import { InputError } from '../../manifests/input-error';
import type { FieldError } from '../../validation/shape';
import { type AvailabilityCheckOptions, FailOn, ReportFormat } from '../options';
import { validateOptions } from '../validate-options';

type Flags = Partial<Record<keyof AvailabilityCheckOptions, Option>>;

/** By default a repeated flag replaces the first, which would leave a file unread without a word. */
export function single(flags: string, description: string, convert = (value: string): unknown => value): Option {
  const option = new Option(flags, description);
  return option.argParser((value: string, previous: unknown) => {
    if (previous !== undefined) throw new InputError(`${option.long} is given twice, but takes one value.`);
    return convert(value);
  });
}

function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description}; repeatable`).argParser((value: string, previous: string[] = []) => [
    ...previous,
    value,
  ]);
}

function numeric(flags: string, description: string): Option {
  return single(flags, description, (value) => (/^\d+$/.test(value) ? Number(value) : value));
}

/** The flags of `check` and `audit`, by the option that each sets. */
function allFlags(): Flags {
  return {
    clusterFile: single(
      '--cluster <file>',
      'the cluster as it is: a snapshot, what kubectl get prints, or a folder of those',
    ),
    fresh: new Option('--fresh', "drop the checked workloads' own pods first, as in a new install"),
    nodesFile: single(
      '--nodes <file>',
      'the nodes alone, for a new install; without a cluster, nodes or pools, no drill runs',
    ),
    podsFile: single('--pods <file>', 'the pods that run on those nodes'),
    nodePoolsFile: single('--node-pools <file>', "nodes that an autoscaler may add, or Karpenter's NodePools"),
    peak: new Option('--peak', 'put every autoscaled workload at its maximum'),
    capacity: new Option('--capacity', 'in an audit, say which nodes can go, or how many to add'),
    drainParallel: numeric('--drain-parallel <n>', 'nodes drained at a time, or a percentage (default: 1)'),
    drainSurge: numeric(
      '--drain-surge <n>',
      'new nodes that come first; drained ones are then replaced (default: 0, and 1 in a NodePool)',
    ),
    drainTimeoutSeconds: numeric(
      '--drain-timeout <seconds>',
      "how long one node's drain may take (default: the managed service's limit)",
    ),
    drainSelector: single('--drain-selector <selector>', 'drain only the nodes with these labels'),
    losses: repeatable('--lose <key[=value]>', 'also lose the nodes of each value of a label in turn, or of one value'),
    spotLabel: single('--spot-label <key=value>', "the label of spot nodes, where it is not a known provider's"),
    show: single('--show <node|key=value>', 'add what one loss does: a node, spot, zone=a, or the nodes with a label'),
    nodeStartSeconds: numeric(
      '--node-start-seconds <n>',
      `how long a pool's new node takes (default: ${DEFAULT_NODE_START_SECONDS})`,
    ),
    objectivesFile: single(
      '--objectives <file>',
      'what workloads must survive, as a list of { loss, keep, recoverWithinSeconds, selector, namespace }',
    ),
    needsFile: single('--needs <file>', 'what workloads need, as a list of { workload, needs, optional }'),
    writeNeedsFile: single('--write-needs <file>', 'draft such a list from the calls that were found'),
    namespace: single('-n, --namespace <name>', 'the namespace of objects that name none (default: default)'),
    topologyKey: single('--topology-key <key>', `the node label whose values are the zones (default: ${ZONE_LABEL})`),
    kubernetesVersion: single(
      '--kubernetes-version <version>',
      'the version of the cluster (default: that of the oldest kubelet)',
    ),
    ownerLabel: single('--owner-label <key>', 'count and group by this label of an object, or else of its namespace'),
    basePaths: repeatable(
      '--base <path>',
      'the manifests before the change, so that only the change can fail the check',
    ),
    baselineFile: single('--baseline <report.json>', 'count only findings that are new or worse than in this report'),
    ignoreFile: single('--ignore-file <file>', 'findings to accept, as a list of { rule, object, reason }'),
    allowAnnotations: new Option(
      '--no-annotations',
      'let no annotation suppress a finding, or exempt from --objectives',
    ),
    rules: repeatable('--rule <id=error|warning|off>', "set a rule's severity"),
    failOn: new Option('--fail-on <severity>', 'the lowest severity that fails the check')
      .choices(Object.values(FailOn))
      .default(FailOn.ERROR),
    requireComplete: new Option('--require-complete', 'fail when something was not checked'),
    format: new Option('--format <format>', 'how to print the report')
      .choices(Object.values(ReportFormat))
      .default(ReportFormat.TEXT),
    outputs: repeatable('--output <format=file>', 'also write the report to a file'),
    fixes: new Option('--no-fixes', 'do not search for proven fixes'),
    fixesDir: single('--write-fixes <folder>', 'write the fixes as a kustomize Component'),
  };
}

/** Gives a command the flags, and returns what reads its values as options. */
export function addFlags(command: Command): (values: Record<string, unknown>) => AvailabilityCheckOptions {
  const flags = Object.entries(allFlags());
  for (const [, flag] of flags) command.addOption(flag);
  const describe = ({ path: [name, ...rest], message }: FieldError): string =>
    [flags.find(([option]) => option === name)?.[1].long, ...rest, message].join(' ');
  return (values) =>
    validateOptions(Object.fromEntries(flags.map(([name, flag]) => [name, values[flag.attributeName()]])), describe);
}
