// What a run did not check, and what it assumed.
import type { Inputs } from './inputs';
import { notesOnObjectives, uncheckedLosses } from './loss-coverage';
import type { AvailabilityCheckOptions } from './options';
import { notesOnWeakening } from './weakening';
import { isPolicy } from '../analysis/neighbours';
import type { Analysis } from '../analysis/result';
import { isDrained } from '../inventory/drain-plan';
import { isReported } from '../inventory/workload';
import { nameOf } from '../kinds/kind-info';
import type { Unchecked } from '../kubernetes/unchecked';
import { displayName, identity } from '../manifests/files';
import { InputError } from '../manifests/input-error';
import { ruleWithId } from '../rules/checks';
import { notesOnValidation } from '../rules/doubts/left-out';
import { groupBy } from '../support/collections';
import { counted, listed } from '../support/words';

/** Throws when a pass would say nothing at all. */
export function requireWorkloads(
  paths: readonly string[] | undefined,
  { manifests, unchecked }: Inputs,
  analysis: Analysis,
): void {
  const hasUnknownKind = analysis.findings.some(({ rule }) => ruleWithId(rule)?.isCoverageGap);
  const hasUnchecked = manifests.unchecked.length + analysis.context.unchecked.length > 0;
  if (analysis.context.workloads.some(isReported) || hasUnknownKind || hasUnchecked) return;
  if (paths === undefined) {
    if (unchecked.length > 0) return;
    throw new InputError(
      'The cluster has no workload to audit. Give it a snapshot, or what kubectl get prints for all namespaces.',
    );
  }
  const { objects, skippedDocuments } = manifests;
  const node = objects.find(({ object }) => object.kind === 'Node');
  if (node !== undefined) {
    throw InputError.at(
      node.file,
      node.line,
      'here is a Node, and there is no workload. Are the files given the wrong way round? A dump goes with --cluster or clusterFile.',
    );
  }
  // Policy and Services bear on the cluster's workloads, and a change may remove the last of its own.
  const bearsOnOthers = objects.some(({ object }) => isPolicy(object) || object.kind === 'Service');
  const { before, workloads } = analysis.context;
  if (before !== undefined && bearsOnOthers && workloads.length > 0) return;
  if (objects.length > 0 && analysis.removed.length > 0) return;
  const skipped = skippedDocuments > 0 ? ` and ${counted(skippedDocuments, 'document')} without a kind` : '';
  throw new InputError(
    `${paths.map(displayName).join(', ')}: no workload to check; found ${counted(objects.length, 'other object')}${skipped}. ` +
      'Give the files or folders that hold the rendered manifests.',
  );
}

export function uncheckedDrills(analysis: Analysis, options: AvailabilityCheckOptions): Unchecked[] {
  const { nodes, drain } = analysis.context;
  const { drainSelector } = options;
  const unchecked = uncheckedLosses(analysis, options);
  if (!analysis.drilled) {
    const reason =
      analysis.context.start === 'live'
        ? 'The dump has no Nodes, so no drill ran: only what its objects show was judged. Add what kubectl get nodes -o yaml prints.'
        : 'No nodes or node pools were given, so no drill ran: only the rules that need no cluster did. Give the cluster with --cluster.';
    return [{ what: 'drills', reason }, ...unchecked];
  }
  if (drainSelector !== undefined && !nodes.some((node) => isDrained(node, drain))) {
    unchecked.push({
      what: 'drain',
      reason: `No node matches ${drainSelector}, so none was drained. Correct --drain-selector.`,
    });
  }
  return unchecked;
}

function notesWithoutBase({ context: { start, audit, catalog } }: Analysis): string[] {
  if (start !== 'live' || audit) return [];
  const jobs = catalog.all('batch', 'Job').flatMap(({ id, live }) => (live === undefined ? [] : id));
  const ofJobs = `A dump keeps no images or commands, so only a base can show a refused change to those of ${listed(jobs)}.`;
  return [
    'No base was given, so what the change removes was not seen. Give the earlier manifests with --base.',
    ...(jobs.length > 0 ? [ofJobs] : []),
  ];
}

function notesOnChange(analysis: Analysis, { input: { base, objects } }: Inputs): string[] {
  if (base === undefined) return notesWithoutBase(analysis);
  if (base.length === 0) return ['The base holds no objects, so all the manifests are new.'];
  const [earlier, later] = [base, objects].map((sources) =>
    [...new Set(sources.map(({ file }) => file))].map(identity),
  );
  if (earlier.sort().join() === later.sort().join()) {
    return [
      'The base and the manifests are the same files, so every finding is known. Give a copy from before the change.',
    ];
  }
  const names = analysis.removed.map(({ object }) => `${object.kind} ${nameOf(object)}`);
  return names.length > 0 ? [`The change removes ${counted(names.length, 'object')}: ${listed(names)}.`] : [];
}

function notesOnDeployers({ context: { catalog } }: Analysis): string[] {
  const leftAlone = groupBy(catalog.subjects, ({ applying }) => applying?.leftAloneBy);
  leftAlone.delete(undefined);
  return [...leftAlone].map(
    ([deployer, subjects]) =>
      `${deployer} is told not to update ${listed(subjects.map(({ id }) => id))}, so the check went by what is in the cluster now.`,
  );
}

export function notesOn(analysis: Analysis, inputs: Inputs): string[] {
  const { objects, skippedDocuments } = inputs.manifests;
  const { drilled, kubernetesVersion, skippedWorkloads } = analysis;
  const node = objects.find(({ object }) => object.kind === 'Node' && object.apiVersion === 'v1');
  const notes = [
    kubernetesVersion === undefined &&
      'No Kubernetes version was given and no kubelet states one, so field-too-new did not run, and api-removed only for what went by 1.22.',
    node !== undefined &&
      `${node.file}:${node.line}: Nodes among the manifests are not used. They go with --cluster or clusterFile.`,
    skippedWorkloads > 0 &&
      `Skipped ${counted(skippedWorkloads, 'workload')}: Jobs, bare pods and zero replicas have no results of their own.`,
    skippedDocuments > 0 && `Skipped ${counted(skippedDocuments, 'document')} without a kind.`,
    drilled && 'The drain is that of kubectl drain --ignore-daemonsets --delete-emptydir-data.',
  ];
  return [
    ...notes.filter((note) => typeof note === 'string'),
    ...notesOnChange(analysis, inputs),
    ...notesOnWeakening(analysis, inputs.input),
    ...notesOnDeployers(analysis),
    ...analysis.notes,
    ...notesOnObjectives(analysis),
    ...notesOnValidation(analysis.context),
  ];
}
