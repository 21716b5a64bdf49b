import { isMapping } from '../support/values';

/** Whether a kind is `List` or a typed one, such as `NodeList`. */
export function isListKind(kind: unknown): kind is string {
  return typeof kind === 'string' && kind.endsWith('List');
}

/** The `items` of a List. Undefined for anything else. */
export function listItems(value: unknown): unknown[] | undefined {
  return isMapping(value) && isListKind(value.kind) && Array.isArray(value.items) ? value.items : undefined;
}

/** A value, with whatever its reader keeps about where it stands. */
interface Located {
  readonly value: unknown;
}

/** The core kind of items that neither name one nor are in a typed List. */
export type ItemKind = (item: Record<string, unknown>) => string;

/**
 * The items of `list`, with those of Lists inside it and without `null`s. The API server prints the items of a typed List
 * without `kind` and `apiVersion`, so these are written into them. `locateItems` is for a List that is itself an item.
 */
export function* expandList<T extends Located>(
  list: unknown,
  items: Iterable<T>,
  locateItems: (list: T, items: unknown[]) => Iterable<T>,
  itemKind?: ItemKind,
): Generator<T> {
  const { kind, apiVersion } = isMapping(list) ? list : ({} as Record<string, unknown>);
  const typedKind = isListKind(kind) ? kind.slice(0, -'List'.length) : '';
  for (const item of items) {
    const { value } = item;
    if (isMapping(value)) {
      const impliedKind = typedKind || itemKind?.(value);
      if (impliedKind !== undefined && (value.kind ?? impliedKind) === impliedKind) {
        value.kind = impliedKind;
        value.apiVersion ??= typedKind ? apiVersion : 'v1';
      }
    }
    const inner = listItems(value);
    if (inner !== undefined) {
      yield* expandList(value, locateItems(item, inner), locateItems, itemKind);
    } else if (value !== null) {
      yield item;
    }
  }
}
