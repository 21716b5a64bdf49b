// Follows owner references, so that a Deployment with its ReplicaSets and pods is one workload.
import type { PodSet } from '../../kinds';
import { apiGroupOf } from '../../kinds/kind-info';
import { LabelIndex } from '../../kubernetes/label-index';
import { objectId } from '../../kubernetes/objects';
import { labelValue, matchesSelector } from '../../kubernetes/selectors';
import type { KubeObject, Labels, OwnerReference, Pod } from '../../kubernetes/types';
import { POD_TEMPLATE_HASH_LABEL, ROLLOUT_HASH_LABEL } from '../../kubernetes/well-known';
import { groupBy } from '../../support/collections';
import type { Catalog, Subject } from '../catalog';
import { CheckInput } from '../input';

/** A set of pods, with the object that makes it. */
export interface DeclaredSet {
  readonly subject: Subject;
  readonly set: PodSet;
}

/** Pods whose owner the input lacks. A bare pod is its own owner. */
export interface OrphanGroup {
  readonly owner: OwnerReference;
  readonly namespace: string;
  readonly pods: Pod[];
}

export interface Ownership {
  /** The sets that no other object's set accounts for. */
  readonly sets: readonly DeclaredSet[];
  readonly podsOf: ReadonlyMap<PodSet, Pod[]>;
  readonly orphans: readonly OrphanGroup[];
}

/** The kinds that name each ReplicaSet after themselves and the hash in this label. */
const HASH_LABELS = { Deployment: POD_TEMPLATE_HASH_LABEL, Rollout: ROLLOUT_HASH_LABEL };

export function controllerOf({ metadata }: KubeObject): OwnerReference | undefined {
  return metadata?.ownerReferences?.find(({ controller }) => controller) ?? metadata?.ownerReferences?.[0];
}

type SetsBySubject = ReadonlyMap<Subject, readonly PodSet[]>;

class OwnerResolver {
  constructor(
    private readonly catalog: Catalog,
    private readonly setsBySubject: SetsBySubject,
  ) {}

  /** The owner for which an object only does the work, as a ReplicaSet does for its Deployment. */
  public principalOf(subject: Subject): OwnerReference | undefined {
    const owner = controllerOf(subject.live ?? subject.object);
    if (owner === undefined) return undefined;
    const { kind } = subject.object;
    const parent = this.catalog.find(owner.kind, subject.namespace, owner.name);
    const parentSets = parent && parent !== subject ? this.setsBySubject.get(parent) : undefined;
    if (parentSets === undefined) {
      return subject.fromCluster && kind === 'ReplicaSet' && owner.kind in HASH_LABELS ? owner : undefined;
    }
    if (kind === 'Job') return parentSets.some(({ controller }) => controller === 'Job') ? owner : undefined;
    if (kind === 'ReplicaSet' || kind === 'Pod') return owner;
    // An operator may own helpers too, such as the entity operator of a Kafka.
    const labels = this.setsBySubject.get(subject)?.[0]?.template.metadata?.labels;
    return parentSets.some(({ selector }) => matchesSelector(selector, labels)) ? owner : undefined;
  }

  /** The last of a chain of owners. A chain has at most three links, unless it is a loop. */
  public topOwner(first: OwnerReference, namespace: string, labels: Labels | undefined): OwnerReference {
    let owner = first;
    for (let links = 0; links < 3; links++) {
      const subject = this.catalog.find(owner.kind, namespace, owner.name);
      const next = subject ? this.principalOf(subject) : this.ownerByName(owner, namespace, labels);
      if (next === undefined) break;
      owner = next;
    }
    return owner;
  }

  /** Where the dump lacks a ReplicaSet or a Job, its name is its owner's with a suffix. */
  private ownerByName(
    { kind, name }: OwnerReference,
    namespace: string,
    labels: Labels | undefined,
  ): OwnerReference | undefined {
    const stem = name.replace(/-[^-]*$/, '');
    if (kind === 'Job') return this.catalog.find('CronJob', namespace, stem) && { kind: 'CronJob', name: stem };
    if (kind !== 'ReplicaSet') return undefined;
    for (const [parent, label] of Object.entries(HASH_LABELS)) {
      if (name === `${stem}-${labelValue(labels, label)}`) return { kind: parent, name: stem };
    }
    const deployment = [stem, name].find((each) => this.catalog.find('Deployment', namespace, each));
    return deployment === undefined ? undefined : { kind: 'Deployment', name: deployment };
  }
}

/** Gives each pod to the set that makes it. */
export function resolveOwners(catalog: Catalog, setsBySubject: SetsBySubject, input: CheckInput): Ownership {
  const resolver = new OwnerResolver(catalog, setsBySubject);
  const sets = [...setsBySubject]
    .filter(([subject]) => resolver.principalOf(subject) === undefined)
    .flatMap(([subject, own]) => own.map((set) => ({ subject, set })));
  const podsOf = new Map<PodSet, Pod[]>(sets.map(({ set }) => [set, []]));

  const unclaimed = [];
  for (const pod of input.pods) {
    const namespace = pod.metadata?.namespace || input.namespace;
    const labels = pod.metadata?.labels ?? {};
    const direct = controllerOf(pod);
    const owner = direct && resolver.topOwner(direct, namespace, labels);
    const subject = owner && catalog.find(owner.kind, namespace, owner.name);
    const own = (subject && setsBySubject.get(subject)) ?? [];
    const isOnlySet = own.length === 1 && (own[0].controller === 'Job' || apiGroupOf(subject!.object) === 'apps');
    const set = isOnlySet ? own[0] : own.find(({ selector }) => matchesSelector(selector, labels));
    const list = set && podsOf.get(set);
    if (list) list.push(pod);
    else unclaimed.push({ pod, namespace, labels, owner: subject && own.length > 0 ? direct : owner });
  }

  // Selectors can overlap, as those of a canary do, so a built-in controller gets only pods that name no owner.
  // Operators name the objects in between as they like.
  const index = new LabelIndex(unclaimed);
  const left = new Set(unclaimed);
  for (const { subject, set } of sets) {
    const isOperator = !['apps', 'batch', ''].includes(apiGroupOf(subject.object));
    if (!isOperator && subject.fromCluster) continue;
    for (const candidate of index.select(subject.namespace, set.selector)) {
      const mayOwn = isOperator || (candidate.owner === undefined && subject.live === undefined);
      if (mayOwn && left.delete(candidate)) podsOf.get(set)!.push(candidate.pod);
    }
  }

  const orphaned = [...left].map(({ pod, namespace, owner }) => ({ pod, namespace, owner: orphanOwnerOf(pod, owner) }));
  const byOwner = groupBy(orphaned, ({ owner, namespace }) => objectId(owner.kind, namespace, owner.name));
  const orphans = [...byOwner.values()].map((all) => {
    const [{ owner, namespace }] = all;
    return { owner, namespace, pods: all.map(({ pod }) => pod) };
  });
  return { sets, podsOf, orphans };
}

/** A mirror pod is named after its file and its node. Those of one file go together, as a DaemonSet's pods do. */
function orphanOwnerOf({ metadata, spec }: Pod, owner: OwnerReference | undefined): OwnerReference {
  const name = metadata?.name ?? '';
  const isMirror = owner?.kind === 'Node' || metadata?.annotations?.['kubernetes.io/config.mirror'] !== undefined;
  if (!isMirror) return owner ?? { kind: 'Pod', name };
  const suffix = `-${spec?.nodeName}`;
  return { kind: 'Node', name: name.endsWith(suffix) ? name.slice(0, -suffix.length) : name };
}
