// Removes from the cluster what the base has and the manifests lack, as a GitOps controller does.
import type { AnalysisInput } from './result';
import { asWritten, Catalog, objectKey, type Subject } from '../inventory/catalog';
import type { CheckInput } from '../inventory/input';
import { resolveOwners } from '../inventory/live/owners';
import { podSetsOf } from '../kinds';
import { apiGroupOf, idOfObject, nameOf } from '../kinds/kind-info';
import { whoTreats } from '../kubernetes/deployers';
import { KARPENTER_GROUP, NODE_POOL_LABEL } from '../kubernetes/karpenter';
import { namespaceOf, objectId, type SourcedObject } from '../kubernetes/objects';
import type { KubeObject, Pod } from '../kubernetes/types';

/** The API server refuses to delete these: `immortalNamespaces` in its NamespaceLifecycle admission plugin. */
const LASTING_NAMESPACES = ['default', 'kube-system', 'kube-public'];

/** A deployer looks for its mark on the live object, which has the base's marks even where the dump does not show them. */
function isKept(subject: Subject): boolean {
  const { object, name, live, applying } = subject;
  if (object.kind === 'Namespace' && LASTING_NAMESPACES.includes(name)) return true;
  return [asWritten(subject), live].some((each) => each && whoTreats(each, 'kept', applying!.deployers));
}

function droppedFrom(base: readonly SourcedObject[], { objects, namespace }: CheckInput): SourcedObject[] {
  const staying = new Set(objects.map(({ object }) => objectKey(object, namespace)));
  return base.filter(({ object }) => !staying.has(objectKey(object, namespace)));
}

/** The objects of the base that are pruned. */
export function removalsOf(base: readonly SourcedObject[], input: CheckInput): SourcedObject[] {
  const dropped = droppedFrom(base, input);
  if (dropped.length === 0) return [];
  const { subjects } = new Catalog({ ...input, objects: dropped });
  return dropped.filter((_, index) => !isKept(subjects[index]));
}

function sparedOf(removed: readonly SourcedObject[], input: CheckInput): SourcedObject[] {
  const dropped = droppedFrom(input.base ?? [], input);
  if (dropped.length === removed.length) return [];
  return droppedFrom(dropped, { ...input, objects: [...removed, ...(input.clusterObjects ?? [])] });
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
  const ownership = resolveOwners(catalog, setsBySubject, { ...input, pods: input.pods.filter(isNear) });
  const sets = ownership.sets.filter(({ subject }) => subject.reported);
  return new Map(sets.flatMap(({ subject, set }) => ownership.podsOf.get(set)!.map((pod) => [pod, subject.id])));
}

/** The input without the removed objects, and without all that goes with them. */
export function prune(
  input: AnalysisInput,
  removed: readonly SourcedObject[],
  renames: ReadonlyMap<string, string>,
): AnalysisInput {
  const spared = sparedOf(removed, input);
  if (removed.length === 0) return { ...input, spared };
  const { clusterObjects = [], namespace: defaultNamespace } = input;
  const namesOf = (group: string, kind: string): Set<string | undefined> =>
    new Set(
      removed.flatMap(({ object }) => (object.kind === kind && apiGroupOf(object) === group ? nameOf(object) : [])),
    );
  const keys = new Set(removed.map(({ object }) => objectKey(object, defaultNamespace)));
  const namespaces = namesOf('', 'Namespace');
  const goneIds = new Set(removed.map(({ object }) => idOfObject(object, defaultNamespace)));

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
      goneIds.add(idOfObject(source.object, defaultNamespace));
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
    spared: spared.filter(({ object }) => !goes(object)),
    pruned: [...pruned],
    prunedPods: [...owned].map(([pod, maker]) => ({ pod, renamedTo: renames.get(maker) })),
  };
}
