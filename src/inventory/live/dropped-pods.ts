import { labelValue } from '../../kubernetes/selectors';
import { counted } from '../../support/words';
import { hasReplicas, type Workload } from '../workload';
import type { WorkloadContext } from '../workload-context';
import type { DumpedPod } from './dumped-pods';
import { isActive } from './live-pod';
import { maxOf } from '../../support/collections';

/** How the pods that a fresh start drops are worse off than a new install may be. */
function troubleOf(workload: Workload, pods: readonly DumpedPod[], { nodes, input }: WorkloadContext): string[] {
  const active = pods.filter(isActive);
  const ready = active.filter(({ state }) => state === 'ready');
  const hosts = new Set(ready.map(({ nodeName }) => nodeName!));
  const zones = ready.map(({ nodeName }) => labelValue(nodes.get(nodeName!)!.labels, input.topologyKey));
  const mostInOneZone = maxOf(new Set(zones), (zone) => (zone ? zones.filter((each) => each === zone).length : 0));
  const trouble: string[] = [];
  if (ready.length > 1 && hosts.size === 1) {
    trouble.push(`all ${ready.length} ready pods on node ${ready[0].nodeName}`);
  } else if (ready.length > 1 && mostInOneZone === ready.length) {
    trouble.push(`all ${ready.length} ready pods in zone ${zones[0]}`);
  } else if (workload.set.quorum && mostInOneZone > 1 && 2 * mostInOneZone >= ready.length) {
    trouble.push(`${mostInOneZone} of ${ready.length} members in one zone`);
  }
  if (active.length > workload.replicas) {
    trouble.push(`${active.length} pods, where the drills use ${workload.replicas}`);
  }
  if (ready.length < active.length) trouble.push(`${counted(active.length - ready.length, 'pod')} not ready`);
  return trouble;
}

/** A note, if a fresh start hides something that the dump shows. */
export function noteOnDroppedPods(workload: Workload, pods: readonly DumpedPod[], context: WorkloadContext): string[] {
  const trouble = hasReplicas(workload) ? troubleOf(workload, pods, context) : [];
  if (trouble.length === 0) return [];
  return [
    `${workload.subject.id} was checked as a new install, but the cluster has ${trouble.join(', and ')}. ` +
      'To start from that, give the dump as --cluster, without --fresh.',
  ];
}
