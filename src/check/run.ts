import { readCluster } from './cluster-input';
import { type AvailabilityCheckOptions, FailOn } from './options';
import { packageVersion } from './package-version';
import { annotatedEntries, suppress } from './suppress';
import { RULE_IDS } from './validate-options';
import { analyze, RULES } from '../analysis';
import type { Analysis } from '../analysis/result';
import type { SourcedObject } from '../kubernetes/objects';
import { parseVersion } from '../kubernetes/version';
import { ZONE_LABEL } from '../kubernetes/well-known';
import { displayName, STDIN } from '../manifests/files';
import { InputError } from '../manifests/input-error';
import { type Manifests, readManifests } from '../manifests/read-manifests';
import { readIgnoreFile } from '../manifests/read-settings';
import { type CheckResult } from '../report/summary';
import { Severity } from '../rules/finding';
import { counted } from '../support/words';

export const DEFAULT_PATH = 'dist';
const MAX_INPUT_NOTES = 20;

export type Progress = (task: string, done: number, total: number) => void;

export interface RunContext {
  readonly onProgress?: Progress;

  /** Remarks on the input that the caller has. */
  readonly notes?: readonly string[];
}

export function fails(severity: Severity, failOn = FailOn.ERROR): boolean {
  return failOn === FailOn.WARNING || (failOn === FailOn.ERROR && severity === Severity.ERROR);
}

function noWorkload(paths: readonly string[], { objects, skippedDocuments }: Manifests): InputError {
  const node = objects.find(({ object }) => object.kind === 'Node');
  if (node !== undefined) {
    return InputError.at(
      node.file,
      node.line,
      'here is a Node, and there is no workload. Are the files given the wrong way round? Nodes go with --nodes or nodesFile.',
    );
  }
  const read = `${counted(objects.length, 'other object')}${skippedDocuments > 0 ? ` and ${counted(skippedDocuments, 'document')} without a kind` : ''}`;
  return new InputError(
    `${paths.map(displayName).join(', ')}: no workload to check; found ${read}. Give the files or folders that hold the rendered manifests.`,
  );
}

function notesOn(analysis: Analysis, { objects, skippedDocuments }: Manifests): string[] {
  const node = objects.find(({ object }) => object.kind === 'Node' && object.apiVersion === 'v1');
  return [
    !analysis.drilled && 'No nodes or node pools were given, so no drill ran: only the rules that need no cluster did.',
    analysis.kubernetesVersion === undefined &&
      'No Kubernetes version was given and no kubelet states one, so field-too-new did not run.',
    node !== undefined &&
      `${node.file}:${node.line}: Nodes among the manifests are not used. They go with --nodes or nodesFile.`,
    analysis.skippedWorkloads > 0 &&
      `Skipped ${counted(analysis.skippedWorkloads, 'workload')}: Jobs, DaemonSets, bare pods and zero replicas get no drills.`,
    skippedDocuments > 0 && `Skipped ${counted(skippedDocuments, 'document')} without a kind.`,
  ].filter((note) => typeof note === 'string');
}

/** A dump's Namespaces come after the manifests, which override them. */
function withNamespaces(objects: readonly SourcedObject[], dumped: readonly SourcedObject[]): SourcedObject[] {
  const named = (list: readonly SourcedObject[]): Map<unknown, SourcedObject> =>
    new Map(
      list
        .filter(({ object }) => object.kind === 'Namespace')
        .map((sourced) => [sourced.object.metadata?.name, sourced]),
    );
  const declared = named(objects);
  return [...objects, ...[...named(dumped)].filter(([name]) => !declared.has(name)).map(([, sourced]) => sourced)];
}

/** Reads, simulates and judges. The options are valid; bad input is an InputError. */
export function runCheck(
  paths: readonly string[],
  options: AvailabilityCheckOptions,
  { onProgress, notes = [] }: RunContext = {},
): CheckResult {
  const {
    nodesFile,
    podsFile,
    nodePoolsFile,
    ignoreFile,
    namespace = 'default',
    topologyKey = ZONE_LABEL,
    failOn,
  } = options;
  const otherFiles = [nodesFile, podsFile === nodesFile ? undefined : podsFile, nodePoolsFile, ignoreFile].filter(
    (file) => file !== undefined,
  );
  if (otherFiles.filter((file) => file === STDIN).length + Number(paths.includes(STDIN)) > 1) {
    throw new InputError(
      'Standard input (-) is named twice, but can be read only once. Put one of the inputs in a file.',
    );
  }

  const inputNotes = new Set(notes);
  const note = (text: string): void => {
    if (inputNotes.size < MAX_INPUT_NOTES) inputNotes.add(text);
  };
  const reading = {
    note,
    onProgress:
      onProgress && ((file: string, done: number, total: number) => onProgress(`Reading ${file}`, done, total)),
  };
  const entries = [
    ...(options.ignore ?? []),
    ...(ignoreFile === undefined ? [] : readIgnoreFile(ignoreFile, RULE_IDS, reading)),
  ];
  const manifests = readManifests(paths, { ...reading, namespace, except: otherFiles });
  const annotations = annotatedEntries(manifests.objects, namespace, RULE_IDS, note);
  const { namespaces, ...cluster } = readCluster(options, reading);

  const analysis = analyze({
    ...cluster,
    objects: withNamespaces(manifests.objects, namespaces),
    namespace,
    topologyKey,
    kubernetesVersion: options.kubernetesVersion === undefined ? undefined : parseVersion(options.kubernetesVersion),
    onProgress: onProgress && ((done, total) => onProgress('Running the drills', done, total)),
  });
  const unmodelled = analysis.findings.some(({ rule }) => rule === 'not-simulated');
  if (analysis.workloads.length + analysis.skippedWorkloads === 0 && !unmodelled) throw noWorkload(paths, manifests);
  if (options.topologyKey !== undefined && analysis.drilled && analysis.nodes.every(({ zone }) => zone === undefined)) {
    note(`No node has the label ${topologyKey}, so no zone was made to fail.`);
  }

  const { findings, annotated, unused } = suppress(analysis.findings, annotations, entries);
  const report = {
    formatVersion: 1,
    passed: !findings.some(({ severity, suppressed }) => !suppressed && fails(severity, failOn)),
    drilled: analysis.drilled,
    ...(analysis.kubernetesVersion !== undefined && { kubernetesVersion: `1.${analysis.kubernetesVersion}` }),
    workloads: analysis.workloads.map(({ result }) => result),
    findings,
    unusedSuppressions: unused,
    skippedDocuments: manifests.skippedDocuments,
    notes: [...notesOn(analysis, manifests), ...inputNotes],
  };
  return { report, analysis, annotated, rules: RULES, toolVersion: packageVersion() };
}
