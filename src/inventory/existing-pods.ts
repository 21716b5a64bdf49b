import type { Workload } from './workload';
import { apiGroupOf } from '../kinds/kind-info';
import { LabelIndex, type Labelled } from '../kubernetes/label-index';
import type { OwnerReference, Pod, PodSpec } from '../kubernetes/types';

/** A pod that is on a node already, and stays there. */
export interface ExistingPod extends Labelled {
  readonly spec: PodSpec;
  readonly terminating: boolean;
}

interface DumpedPod extends ExistingPod {
  readonly owner?: OwnerReference;
}

/** The pods of a dump that stay beside the checked workloads: bound, unfinished, and not about to be replaced by them. */
export function existingPodsOf(
  pods: readonly Pod[],
  workloads: readonly Workload[],
  defaultNamespace: string,
): ExistingPod[] {
  const live = pods
    .filter(({ spec, status }) => spec?.nodeName && status?.phase !== 'Succeeded' && status?.phase !== 'Failed')
    .map(({ metadata, spec }): DumpedPod => ({
      namespace: metadata?.namespace || defaultNamespace,
      labels: metadata?.labels ?? {},
      spec: spec!,
      terminating: metadata?.deletionTimestamp !== undefined,
      owner: metadata?.ownerReferences?.find(({ controller }) => controller) ?? metadata?.ownerReferences?.[0],
    }));
  const index = new LabelIndex(live);
  const replaced = new Set(
    workloads.flatMap((workload) =>
      index
        .select(workload.namespace, workload.set.selector)
        .filter(({ owner }) => owner === undefined || mayOwn(workload, owner)),
    ),
  );
  return live.filter((pod) => !replaced.has(pod));
}

/** Selectors can overlap, as those of a canary do, so a pod that names its owner is taken at its word. Operators name theirs as they like. */
function mayOwn({ subject: { object, name } }: Workload, owner: OwnerReference): boolean {
  if (apiGroupOf(object) !== 'apps') return true;
  if (object.kind === 'Deployment' && owner.kind === 'ReplicaSet') {
    return owner.name.replace(/-[^-]*$/, '') === name || owner.name === name;
  }
  return owner.kind === object.kind && owner.name === name;
}
