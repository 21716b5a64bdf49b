import type { KubeObject, Pod } from '../kubernetes/types';
import { isSameData } from '../support/values';

/** The parser's strings are slices, each of which keeps the whole text of its object in memory. */
function copyOf<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

/** Returns a function that copies a mapping, but for the fields that it has last copied with the same value. */
function sharing(): (fields: object | undefined) => any {
  const last = new Map<string, { value: unknown; copy: unknown }>();
  return (fields = {}) => {
    const copies: Record<string, unknown> = {};
    for (const [name, value] of Object.entries(fields)) {
      if (value === undefined) continue;
      let known = last.get(name);
      if (known === undefined || !isSameData(value, known.value)) {
        last.set(name, (known = { value, copy: copyOf(value) }));
      }
      copies[name] = known.copy;
    }
    return copies;
  };
}

/**
 * Returns a function that copies the objects of a dump into less memory. The pods of one owner are listed together and
 * differ in little, so each shares with the one before it the fields that are equal. Nothing may change those afterwards.
 */
export function compactor(): (object: KubeObject) => KubeObject {
  const [metadataOf, specOf, statusOf] = [sharing(), sharing(), sharing()];
  return (object) => {
    if (object.kind !== 'Pod') return copyOf(object);
    const { metadata, spec, status } = object as Pod;
    return { ...object, metadata: metadataOf(metadata), spec: specOf(spec), status: statusOf(status) };
  };
}
