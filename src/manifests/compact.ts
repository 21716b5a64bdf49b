import type { KubeObject, Pod } from '../kubernetes/types';

/** The parser's strings are slices, each of which keeps the whole text of its object in memory. */
function copyOf<T>(text: string): T {
  return JSON.parse(text);
}

/**
 * Returns a function that copies the objects of a dump into less memory. The pods of one owner are listed together and
 * differ in little, so each shares with the one before it the fields that are equal. Nothing may change those afterwards.
 */
export function compactor(): (object: KubeObject) => KubeObject {
  const last = new Map<string, { text: string; value: unknown }>();
  const shared = (part: string, fields: object = {}): any => {
    const copy: Record<string, unknown> = {};
    for (const [name, value] of Object.entries(fields)) {
      if (value === undefined) continue;
      const text = JSON.stringify(value);
      const key = `${part}.${name}`;
      if (last.get(key)?.text !== text) last.set(key, { text, value: copyOf(text) });
      copy[name] = last.get(key)!.value;
    }
    return copy;
  };
  return (object) => {
    if (object.kind !== 'Pod') return copyOf(JSON.stringify(object));
    const { metadata, spec, status } = object as Pod;
    return {
      ...object,
      metadata: shared('metadata', metadata),
      spec: shared('spec', spec),
      status: shared('status', status),
    };
  };
}
