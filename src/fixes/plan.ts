// A plan is what the search tries: some edits, and perhaps more nodes.
import type { NodesToAdd, PatchOperation } from './fix';
import { withNodes, withoutNodes } from './more-nodes';
import { applyChanges } from './patch';
import type { Analysis, AnalysisInput } from '../analysis/result';
import { asWritten, type Subject } from '../inventory/catalog';
import { layoutOf } from '../kinds';
import type { SourcedObject } from '../kubernetes/objects';
import type { KubeObject } from '../kubernetes/types';
import { type FieldChange, type Edit, partsOf } from '../rules/edits/edit';
import { groupBy } from '../support/collections';

export interface Plan {
  /** In order. Each is made for the objects as those before it leave them. */
  readonly edits: readonly Edit[];
  readonly addNodes: readonly NodesToAdd[];

  /** The names of nodes to drain for good, in order. Only the search for capacity has any. */
  readonly removeNodes?: readonly string[];
}

export const NO_CHANGE: Plan = { edits: [], addNodes: [] };

/** Whether manifests can say all of it. */
export function isOnlyEdits({ edits, addNodes }: Plan): boolean {
  return addNodes.length === 0 && !edits.some(({ restart }) => restart);
}

export function restartedBy({ edits }: Plan): string[] {
  return partsOf(edits).flatMap(({ restart, object }) => (restart ? object : []));
}

/** The ids of the objects that it changes or restarts, or makes new ones for. */
export function objectsOf({ edits }: Pick<Plan, 'edits'>): string[] {
  return partsOf(edits).map(({ object }) => object);
}

/** An input, and what the check found in it. */
export interface Checked {
  readonly input: AnalysisInput;
  readonly analysis: Analysis;
}

export interface PatchedObject {
  readonly subject: Subject;
  readonly object: KubeObject;
  readonly patch: PatchOperation[];
  readonly changes: readonly FieldChange[];
}

/** Whether the change is to its pods, so that they are replaced. */
function changesPods({ subject, changes }: PatchedObject): boolean {
  const { replicas: _replicas, ...podFields } = layoutOf(subject.object) ?? {};
  const roots = Object.values(podFields).filter((root) => root !== undefined);
  return changes.some(({ path }) => roots.some((root) => root.every((key, index) => key === path[index])));
}

/** The objects of an input that a plan changes. */
export function patchedObjects({ edits }: Plan, { analysis }: Checked): PatchedObject[] {
  const changing = partsOf(edits).filter(({ changes }) => changes !== undefined);
  return [...groupBy(changing, ({ object }) => object)].flatMap(([id, own]) => {
    const subject = analysis.context.catalog.findById(id);
    if (subject === undefined) return [];
    const changes = own.flatMap((edit) => edit.changes!);
    return { subject, ...applyChanges(asWritten(subject), changes), changes };
  });
}

/** The input as it is once a plan is carried out. */
export function applyPlan(plan: Plan, base: Checked): AnalysisInput {
  const { input, analysis } = base;
  const patched = patchedObjects(plan, base);
  const replacements = new Map(patched.map(({ subject, object }) => [asWritten(subject), object]));
  const replace = (source: SourcedObject): SourcedObject =>
    replacements.has(source.object)
      ? { ...source, object: replacements.get(source.object)!, unedited: source.unedited ?? source.object }
      : source;

  const created = plan.edits.flatMap(({ object: id, create = [] }) => {
    const { file, line } = analysis.context.catalog.findById(id)!;
    return create.map((object) => ({ object, file, line }));
  });
  const restart = [
    ...(input.restart ?? []),
    ...restartedBy(plan),
    ...patched.filter(changesPods).map(({ subject }) => subject.id),
  ];
  const edited = {
    ...input,
    objects: [...input.objects.map(replace), ...created],
    clusterObjects: input.clusterObjects?.map(replace),
    restart,
    earlier: analysis.earlier,
  };
  return withNodes(withoutNodes(edited, plan.removeNodes), plan.addNodes, analysis.context.nodes);
}

/** The same for two plans that come to the same. */
export function keyOf(plan: Plan, base: Checked): string {
  const sorted = (_key: string, value: unknown): unknown =>
    value?.constructor === Object ? Object.entries(value as object).sort(([a], [b]) => (a < b ? -1 : 1)) : value;
  const objects = patchedObjects(plan, base).map(({ subject, object }) => [subject.id, object]);
  const rest = plan.edits.filter(({ changes }) => changes === undefined).map(({ object, words }) => [object, words]);
  return JSON.stringify([objects, rest, plan.addNodes], sorted);
}
