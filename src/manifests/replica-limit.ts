import { layoutOf, workloadKindOf } from '../kinds';
import { InputError } from './input-error';
import { LIMITS } from './limits';
import { nameOf } from '../kinds/kind-info';
import { valueAt } from '../kinds/layout';
import { objectId, type SourcedObject } from '../kubernetes/objects';
import { rangeInForce, scalingOf } from '../kubernetes/scaling';
import type { KubeObject } from '../kubernetes/types';
import { cached } from '../support/collections';
import { formatCount } from '../support/words';

function isAutoscaler({ kind }: KubeObject): boolean {
  return kind === 'HorizontalPodAutoscaler' || kind === 'ScaledObject';
}

function replicasAskedBy(object: KubeObject): number {
  if (isAutoscaler(object)) {
    // KEDA makes a HorizontalPodAutoscaler for each of its own.
    if (object.metadata?.ownerReferences?.some(({ kind }) => kind === 'ScaledObject')) return 0;
    return Math.max(scalingOf(object).max, rangeInForce(object)?.max ?? 0);
  }
  if (object.metadata?.ownerReferences?.length && object.kind === 'ReplicaSet') return 0;
  const shards = Math.max(1, Number(object.spec?.shards) || 1);
  return (valueAt<number>(object, layoutOf(object)?.replicas) ?? 0) * shards;
}

/** An autoscaler of shards multiplies its target's replicas. That product counts with whichever of the two comes last. */
function shardCounter(): (object: KubeObject) => number {
  const factors = new Map<string, { shards: number; replicas: number }>();
  return (object) => {
    if (!isAutoscaler(object) && !workloadKindOf(object)?.scalesShards) return 0;
    const { kind, name } = isAutoscaler(object) ? scalingOf(object) : { kind: object.kind, name: nameOf(object) };
    const found = cached(factors, objectId(kind, object.metadata?.namespace, name), () => ({ shards: 0, replicas: 0 }));
    if (isAutoscaler(object)) found.shards = replicasAskedBy(object);
    else found.replicas = object.spec?.replicas ?? 1;
    return found.shards * found.replicas;
  };
}

/** Adds up the pods that workloads and autoscalers ask for, and refuses the object that takes them past the limit. */
export function replicaLimit(): (object: SourcedObject) => void {
  let total = 0;
  const inShards = shardCounter();
  return (sourced) => {
    const before = total;
    total += replicasAskedBy(sourced.object) + inShards(sourced.object);
    if (before > LIMITS.totalReplicas || total <= LIMITS.totalReplicas) return;
    throw InputError.at(
      sourced.file,
      sourced.line,
      `with this ${sourced.object.kind}, the replicas add up to more than the limit of ` +
        `${formatCount(LIMITS.totalReplicas)}. An autoscaler counts with its maximum. Check fewer at a time.`,
    );
  };
}
