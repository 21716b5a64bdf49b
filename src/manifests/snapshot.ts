import { DEFAULT_SCHEMA, dump as toYaml } from 'js-yaml';
import { type Dump, sortedById } from './dump';
import { objectOfGap } from './gaps';
import { revisionNumberOf } from '../kubernetes/objects';
import { groupBy, maxOf } from '../support/collections';
import { KUBECTL_SCALARS } from './syntax/scalars';
import type { KubeObject } from '../kubernetes/types';

// Quotes whatever kubectl, or any other reader, would not take for text.
const OPTIONS = {
  schema: DEFAULT_SCHEMA.extend({ implicit: KUBECTL_SCALARS }),
  sortKeys: true,
  noRefs: true,
  lineWidth: -1,
};

/** A Deployment keeps a ReplicaSet for each earlier rollout. Only the newest says anything once it is empty. */
function withoutOldReplicaSets(objects: readonly KubeObject[]): KubeObject[] {
  const owned = objects.filter(({ kind, metadata }) => kind === 'ReplicaSet' && metadata?.ownerReferences?.length);
  const byOwner = groupBy(owned, ({ metadata }) => `${metadata?.namespace} ${metadata?.ownerReferences?.[0].name}`);
  const old = new Set(
    [...byOwner.values()].flatMap((sets) => {
      const newest = maxOf(sets, revisionNumberOf);
      return sets.filter((set) => set.spec?.replicas === 0 && revisionNumberOf(set) < newest);
    }),
  );
  return objects.filter((object) => !old.has(object));
}

/** A dump as YAML, in pieces. The order is fixed, so that a committed snapshot changes only where the cluster did. */
export function* formatSnapshot({ nodes, pods, objects, gaps }: Dump): Generator<string> {
  const others = withoutOldReplicaSets(objects.map(({ object }) => object));
  const missing = gaps.map(objectOfGap);
  const isNamespace = ({ kind }: KubeObject): boolean => kind === 'Namespace';
  const groups = [missing, others.filter(isNamespace), nodes, pods, others.filter((object) => !isNamespace(object))];
  yield '# Written by cdk8s-ha snapshot. It holds only names, labels and scheduling fields.\napiVersion: v1\nitems:\n';
  for (const object of groups.flatMap((group) => sortedById<KubeObject>(group, (each) => each))) {
    yield toYaml([object], OPTIONS);
  }
  // Last, as kubectl has it, so that a file that was cut short shows it.
  yield 'kind: List\n';
}
