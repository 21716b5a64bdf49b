import { layoutOf } from '../kinds';
import { valueAt } from '../kinds/layout';
import type { SourcedObject } from '../kubernetes/objects';
import { scalingOf } from '../kubernetes/scaling';
import { formatCount } from '../support/words';
import { InputError } from './input-error';
import { LIMITS } from './limits';

function replicasAskedBy({ object }: SourcedObject): number {
  if (object.kind === 'HorizontalPodAutoscaler' || object.kind === 'ScaledObject') {
    // KEDA makes a HorizontalPodAutoscaler for each of its own.
    return object.metadata?.ownerReferences?.some(({ kind }) => kind === 'ScaledObject') ? 0 : scalingOf(object).max;
  }
  if (object.metadata?.ownerReferences?.length && object.kind === 'ReplicaSet') return 0;
  const shards = Math.max(1, Number(object.spec?.shards) || 1);
  return (valueAt<number>(object, layoutOf(object)?.replicas) ?? 0) * shards;
}

/** Adds up the pods that workloads and autoscalers ask for, and refuses the object that takes them past the limit. */
export function replicaLimit(): (object: SourcedObject) => void {
  let total = 0;
  return (sourced) => {
    const before = total;
    total += replicasAskedBy(sourced);
    if (before > LIMITS.totalReplicas || total <= LIMITS.totalReplicas) return;
    throw InputError.at(
      sourced.file,
      sourced.line,
      `with this ${sourced.object.kind}, the replicas add up to more than the limit of ` +
        `${formatCount(LIMITS.totalReplicas)}. An autoscaler counts with its maximum. Check fewer at a time.`,
    );
  };
}
