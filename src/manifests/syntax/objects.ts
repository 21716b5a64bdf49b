import { type Document, elementsOf, type ParsedValue, readDocuments, type ReadOptions } from './documents';
import { isMapping } from '../../support/values';

/** An item takes its kind from a typed List, such as `NodeList`, as the API server prints those. */
function* itemsOf(
  list: Document,
  items: Iterable<ParsedValue>,
  itemKind: ObjectOptions['itemKind'],
): Generator<ParsedValue> {
  const { kind, apiVersion } = list.value as Record<string, unknown>;
  const listed = typeof kind === 'string' ? kind.slice(0, -'List'.length) : '';
  for (const item of items) {
    const { value } = item;
    if (isMapping(value)) {
      const implied = listed || itemKind?.(value);
      if (implied !== undefined && (value.kind ??= implied) === implied) {
        value.apiVersion ??= listed ? apiVersion : 'v1';
      }
      if (typeof value.kind === 'string' && value.kind.endsWith('List') && Array.isArray(value.items)) {
        yield* itemsOf(item, elementsOf(item, value.items, ['items']), itemKind);
        continue;
      }
    }
    if (value !== null) yield item;
  }
}

export interface ObjectOptions extends ReadOptions {
  /** The kind of items that neither name one nor are in a typed List. */
  readonly itemKind?: (item: Record<string, unknown>) => string;

  /** Called for each List, which may well be empty. */
  readonly onList?: () => void;
}

/** The documents of a file, with Lists and bare arrays of objects expanded. */
export function* readObjects(path: string, options: ObjectOptions): Generator<ParsedValue> {
  for (const document of readDocuments(path, options)) {
    const { value } = document;
    const bare =
      Array.isArray(value) && (value.length === 0 || value.some((item) => isMapping(item) && 'metadata' in item));
    const items = bare ? elementsOf(document, value) : document.items;
    if (items === undefined) {
      yield document;
    } else {
      options.onList?.();
      yield* itemsOf(document, items, options.itemKind);
    }
  }
}

/** What messages call an object that is not yet validated. */
export function subjectOf(entry: ParsedValue, kind: string): string {
  const { metadata } = entry.value as Record<string, unknown>;
  return isMapping(metadata) && typeof metadata.name === 'string' ? `${kind} ${metadata.name}` : kind;
}
