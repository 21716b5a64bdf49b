import type { Path } from '../kinds';
import type { KubeObject } from '../kubernetes/types';
import { isMapping } from '../support/values';

export function isList({ kind }: { readonly kind?: unknown }): boolean {
  return typeof kind === 'string' && kind.endsWith('List');
}

/** The objects in an `ApiObject`'s output, each with its path there: the output itself, or the items where it is a list. */
export function itemsOf(json: KubeObject, path: Path = []): { json: KubeObject; path: Path }[] {
  const { items } = json as { items?: unknown };
  if (!isList(json) || !Array.isArray(items)) return [{ json, path }];
  // The items of a typed list, such as a DeploymentList, may leave their type unsaid.
  const implied = { apiVersion: json.apiVersion, kind: json.kind.slice(0, -'List'.length) };
  return items.flatMap((item, index) =>
    isMapping(item) ? itemsOf({ ...implied, ...item }, [...path, 'items', String(index)]) : [],
  );
}
