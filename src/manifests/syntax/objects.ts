import { elementsOf, type ParsedValue, readDocuments, type ReadOptions } from './documents';
import { expandList, ItemKind } from '../../kubernetes/lists';
import { isMapping } from '../../support/values';

export interface ObjectOptions extends ReadOptions {
  readonly itemKind?: ItemKind;

  /** Called for each List, which may well be empty, before its items are read. */
  readonly onList?: (list: ParsedValue) => void;
}

/** The documents of a file, with Lists and bare arrays of objects expanded. */
export function* readObjects(path: string, options: ObjectOptions): Generator<ParsedValue> {
  for (const document of readDocuments(path, options)) {
    const { value } = document;
    const isBareArray =
      Array.isArray(value) && (value.length === 0 || value.some((item) => isMapping(item) && 'metadata' in item));
    const items = isBareArray ? elementsOf(document, value) : document.items;
    if (items === undefined) {
      yield document;
    } else {
      options.onList?.(document);
      yield* expandList(value, items, (list, inner) => elementsOf(list, inner, ['items']), options.itemKind);
    }
  }
}

/** What messages call an object that is not yet validated. */
export function subjectOf(entry: ParsedValue, kind: string): string {
  const { metadata } = entry.value as Record<string, unknown>;
  return isMapping(metadata) && typeof metadata.name === 'string' ? `${kind} ${metadata.name}` : kind;
}
