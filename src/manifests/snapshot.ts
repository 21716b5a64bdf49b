import { DEFAULT_SCHEMA, dump as toYaml } from 'js-yaml';
import type { Dump } from './read-cluster';
import { KUBECTL_SCALARS } from './syntax/scalars';
import type { KubeObject } from '../kubernetes/types';

// Quotes whatever kubectl, or any other reader, would not take for text.
const OPTIONS = {
  schema: DEFAULT_SCHEMA.extend({ implicit: KUBECTL_SCALARS }),
  sortKeys: true,
  noRefs: true,
  lineWidth: -1,
};

function sorted(objects: readonly KubeObject[]): KubeObject[] {
  const byKey = new Map(
    objects.map((object) => [`${object.metadata?.namespace ?? ''} ${object.metadata?.name}`, object]),
  );
  return [...byKey.keys()].sort().map((key) => byKey.get(key)!);
}

/** A dump as YAML, in pieces. The order is fixed, so that a committed snapshot changes only where the cluster did. */
export function* formatSnapshot({ namespaces, nodes, pods }: Dump): Generator<string> {
  const objects = [namespaces.map(({ object }) => object), nodes, pods].flatMap(sorted);
  yield '# Written by cdk8s-ha snapshot. It holds only names, labels and scheduling fields.\napiVersion: v1\nkind: List\nitems:\n';
  for (const object of objects) yield toYaml([object], OPTIONS);
}
