import type { DumpedPod } from './dumped-pods';
import { workloadKindOf } from '../../kinds';
import type { WorkloadContext } from '../workload-context';

/** Whether the scheduler has refused a pod, and the manifests do nothing about it that shows before they are applied. */
export function isStillRefused(dumped: DumpedPod, context: WorkloadContext): boolean {
  const { state, pod } = dumped;
  const wasTried = pod.status?.conditions?.some(({ type, status }) => type === 'PodScheduled' && status === 'False');
  return state === 'unscheduled' && wasTried === true && !mayBeFreed(dumped, context);
}

/** Whether the manifests bring the disk that a Pending pod may wait for, or remove pods that may be in its way. */
function mayBeFreed({ claimNames, pod }: DumpedPod, { catalog, input }: WorkloadContext): boolean {
  if (input.pruned?.some(({ object }) => workloadKindOf(object) !== undefined)) return true;
  if (claimNames.length === 0) return false;
  const namespace = pod.metadata?.namespace ?? input.namespace;
  return [
    ...claimNames.flatMap((name) => catalog.find('PersistentVolumeClaim', namespace, name) ?? []),
    ...catalog.all('', 'PersistentVolume'),
    ...catalog.all('storage.k8s.io', 'StorageClass'),
  ].some(({ live }) => live === undefined);
}
