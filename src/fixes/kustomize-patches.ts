// The changes to one object, as patches that kustomize can apply to the file in Git.
import { isDeepStrictEqual } from 'node:util';
import { applyChanges, pointerTo } from './patch';
import type { PatchedObject } from './plan';
import { asWritten } from '../inventory/catalog';
import { valueAt } from '../kinds/layout';
import type { KubeObject } from '../kubernetes/types';
import type { FieldChange, FieldPath } from '../rules/edits/edit';
import { isMapping } from '../support/values';

/** The fields by which an item of a list is told from its neighbours. */
const IDENTIFYING_FIELDS = ['topologyKey', 'key', 'name'];

function at(object: KubeObject, path: FieldPath): unknown {
  return valueAt(object, path.map(String));
}

/** The path of the item, or of the end of the list, that a change reaches into. */
function itemReachedBy({ path }: FieldChange, object: KubeObject): FieldPath | undefined {
  const depth = path.findIndex((_key, index) => Array.isArray(at(object, path.slice(0, index))));
  return depth < 0 ? undefined : path.slice(0, depth + 1);
}

/** A patch names an item by its number. These stop the build once another item has that number. */
function guardsFor(changes: readonly FieldChange[], object: KubeObject): object[] {
  const guards = new Map<string, unknown>();
  for (const change of changes) {
    const item = itemReachedBy(change, object);
    const paths = item === undefined ? [] : IDENTIFYING_FIELDS.map((field) => [...item, field]);
    const identifying = paths.find((path) => at(object, path) !== undefined);
    if (identifying !== undefined) guards.set(pointerTo(identifying), at(object, identifying));
  }
  return [...guards].map(([path, value]) => ({ op: 'test', path, value }));
}

/** Within an item, the server's defaults are empty maps, such as a webhook's namespaceSelector. A file may lack them. */
function withoutEmptyMaps(object: KubeObject, changes: readonly FieldChange[]): KubeObject {
  const isEmptyMap = (path: FieldPath): boolean => isDeepStrictEqual(at(object, path), {});
  const paths = changes.flatMap(({ path }) => path.map((_key, index) => path.slice(0, index)).filter(isEmptyMap));
  const removals = paths.filter((path) => typeof path.at(-1) === 'string').map((path) => ({ path }));
  return applyChanges(object, removals).object;
}

/** What differs, with `null` for a field that is gone. */
function mergePatch(before: unknown, after: unknown): unknown {
  if (!isMapping(before) || !isMapping(after)) return after ?? null;
  const changed = Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
  return Object.fromEntries(changed.map((key) => [key, mergePatch(before[key], after[key])]));
}

/**
 * A dump has fields that only the API server's defaults supply, and a JSON Patch fails on a file that lacks them.
 * So an object of a dump gets a merge patch, which makes what is missing, for all but the items of its lists.
 */
export function kustomizePatches({ subject, changes }: PatchedObject): object[] {
  const { fromCluster, name } = subject;
  const object = asWritten(subject);
  const merged = changes.filter((change) => fromCluster && itemReachedBy(change, object) === undefined);
  const exact = changes.filter((change) => !merged.includes(change));
  const { patch } = applyChanges(fromCluster ? withoutEmptyMaps(object, exact) : object, exact);
  const operations = [...guardsFor(exact, object), ...patch];
  const header = { apiVersion: object.apiVersion, kind: object.kind, metadata: { name } };
  const fields = mergePatch(object, applyChanges(object, merged).object) as object;
  return [...(operations.length > 0 ? [operations] : []), ...(merged.length > 0 ? [{ ...header, ...fields }] : [])];
}
