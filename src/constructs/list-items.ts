import type { Path } from '../kinds';
import { expandList, listItems } from '../kubernetes/lists';
import type { KubeObject } from '../kubernetes/types';
import { isMapping } from '../support/values';

interface Item {
  readonly value: unknown;
  readonly path: Path;
}

/** Copies, because the expansion writes an implied kind into its items. */
function locateItems({ path }: Item, items: unknown[]): Item[] {
  return items.map((item, index) => ({
    value: isMapping(item) ? { ...item } : item,
    path: [...path, 'items', String(index)],
  }));
}

/** The objects in an `ApiObject`'s output, each with its path there: the output itself, or the items where it is a List. */
export function itemsOf(json: KubeObject): { json: KubeObject; path: Path }[] {
  const items = listItems(json);
  if (items === undefined) return [{ json, path: [] }];
  return [...expandList(json, locateItems({ value: json, path: [] }, items), { locateItems })]
    .filter(({ value }) => isMapping(value) && typeof value.kind === 'string')
    .map(({ value, path }) => ({ json: value as KubeObject, path }));
}
