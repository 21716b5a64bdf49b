// Removes from the cluster what the base has and the manifests lack, as a GitOps controller does.
import type { AnalysisInput } from './result';
import { Catalog, objectKey } from '../inventory/catalog';
import type { CheckInput } from '../inventory/input';
import { resolveOwners } from '../inventory/live/owners';
import { podSetsOf } from '../kinds';
import { apiGroupOf, nameOf } from '../kinds/kind-info';
import { KARPENTER_GROUP, NODE_POOL_LABEL } from '../kubernetes/karpenter';
import { namespaceOf, objectId, type SourcedObject } from '../kubernetes/objects';
import type { KubeObject, Pod } from '../kubernetes/types';

/** Argo CD, Flux and Helm each have a mark for an object that is to outlive its manifest. */
function isKept({ metadata }: KubeObject): boolean {
  const marks = { ...metadata?.labels, ...metadata?.annotations };
  return (
    marks['argocd.argoproj.io/sync-options']?.includes('Prune=false') ||
    marks['kustomize.toolkit.fluxcd.io/prune']?.toLowerCase() === 'disabled' ||
    marks['helm.sh/resource-policy'] === 'keep'
  );
}

/** The objects of the base that are pruned. */
export function removalsOf(base: readonly SourcedObject[], { objects, namespace }: CheckInput): SourcedObject[] {
  const staying = new Set(objects.map(({ object }) => objectKey(object, namespace)));
  return base.filter(({ object }) => !staying.has(objectKey(object, namespace)) && !isKept(object));
}

/** The pods that some workloads make, with the id of each one's maker, also where the dump lacks the ReplicaSets in between. */
function podsOf(removed: readonly SourcedObject[], input: CheckInput): Map<Pod, string> {
  const namespaces = new Set(removed.map(({ object }) => namespaceOf(object, input.namespace)));
  const isNear = (object: KubeObject): boolean => namespaces.has(namespaceOf(object, input.namespace));
  const clusterObjects = input.clusterObjects?.filter(({ object }) => isNear(object));
  const catalog = new Catalog({ ...input, objects: removed, clusterObjects });
  const setsBySubject = new Map(
    catalog.everySubject.flatMap((subject) => {
      const sets = podSetsOf(subject.object, catalog.siblingsIn(subject.namespace));
      return sets === undefined ? [] : [[subject, sets] as const];
    }),
  );
  const ownership = resolveOwners(catalog, setsBySubject, input.pods.filter(isNear), input.namespace);
  const sets = ownership.sets.filter(({ subject }) => subject.reported);
  return new Map(sets.flatMap(({ subject, set }) => ownership.podsOf.get(set)!.map((pod) => [pod, subject.id])));
}

/** The input without the removed objects, and without all that goes with them. */
export function prune(
  input: AnalysisInput,
  removed: readonly SourcedObject[],
  renames: ReadonlyMap<string, string>,
): AnalysisInput {
  if (removed.length === 0) return input;
  const { clusterObjects = [], namespace: defaultNamespace } = input;
  const namesOf = (group: string, kind: string): Set<string | undefined> =>
    new Set(
      removed.flatMap(({ object }) => (object.kind === kind && apiGroupOf(object) === group ? nameOf(object) : [])),
    );
  const keys = new Set(removed.map(({ object }) => objectKey(object, defaultNamespace)));
  const namespaces = namesOf('', 'Namespace');
  const idOf = (object: KubeObject): string =>
    objectId(object.kind, namespaceOf(object, defaultNamespace), nameOf(object));
  const goneIds = new Set(removed.map(({ object }) => idOf(object)));

  // The garbage collector removes an object once all its owners are gone.
  const goes = (object: KubeObject): boolean => {
    const namespace = namespaceOf(object, defaultNamespace);
    const owners = object.metadata?.ownerReferences ?? [];
    const isOrphan =
      owners.length > 0 && owners.every(({ kind, name }) => goneIds.has(objectId(kind, namespace, name)));
    return isOrphan || namespaces.has(namespace) || keys.has(objectKey(object, defaultNamespace));
  };
  const pruned = new Set<SourcedObject>();
  for (let count = -1; count < pruned.size;) {
    count = pruned.size;
    for (const source of clusterObjects.filter((each) => !pruned.has(each) && goes(each.object))) {
      pruned.add(source);
      goneIds.add(idOf(source.object));
    }
  }

  // Karpenter drains and deletes the nodes of a NodePool that is gone.
  const pools = namesOf(KARPENTER_GROUP, 'NodePool');
  const lostNodes = new Set<string | undefined>(
    input.nodes.flatMap((node) => (pools.has(node.metadata?.labels?.[NODE_POOL_LABEL]) ? nameOf(node) : [])),
  );
  const owned = podsOf(removed, input);
  return {
    ...input,
    nodes: input.nodes.filter((node) => !lostNodes.has(nameOf(node))),
    pods: input.pods.filter((pod) => !owned.has(pod) && !goes(pod) && !lostNodes.has(pod.spec?.nodeName)),
    clusterObjects: clusterObjects.filter((source) => !pruned.has(source)),
    pruned: [...pruned],
    prunedPods: [...owned].map(([pod, maker]) => ({ pod, renamedTo: renames.get(maker) })),
  };
}
