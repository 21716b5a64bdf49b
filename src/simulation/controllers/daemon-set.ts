import type { Workload } from '../../inventory/workload';
import { NODE_FAILURES } from '../../kubernetes/tolerations';
import type { PodSpec, Toleration } from '../../kubernetes/types';
import type { MinorVersion } from '../../kubernetes/version';
import { UNSCHEDULABLE_TAINT } from '../../kubernetes/well-known';
import type { Scheduler } from '../scheduler/scheduler';
import type { Cluster } from '../state/cluster';
import { Phase, Pod, PodClass } from '../state/pods';

/** The controller lets its pods run on nodes that are cordoned, short of something or out of touch. */
function addedTolerations({ hostNetwork }: PodSpec): Toleration[] {
  const shortages = [
    'disk-pressure',
    'memory-pressure',
    'pid-pressure',
    ...(hostNetwork ? ['network-unavailable'] : []),
  ];
  return [
    ...NODE_FAILURES.map((taint) => ({ ...taint, operator: 'Exists' })),
    ...[UNSCHEDULABLE_TAINT, ...shortages.map((name) => `node.kubernetes.io/${name}`)].map((key) => ({
      key,
      operator: 'Exists',
      effect: 'NoSchedule',
    })),
  ];
}

export function daemonClassOf({ namespace, labels, spec }: Workload, version?: MinorVersion): PodClass {
  return new PodClass(
    { namespace, labels, spec: { ...spec, tolerations: [...addedTolerations(spec), ...(spec.tolerations ?? [])] } },
    version,
  );
}

/** Starts each DaemonSet's pod on a node, where it fits. No drill moves them. */
export function startDaemons(daemons: readonly PodClass[], node: number, cluster: Cluster, scheduler: Scheduler): void {
  for (const podClass of daemons) {
    const pod = new Pod(podClass);
    if (!scheduler.fits(pod, node)) continue;
    pod.phase = Phase.READY;
    cluster.bind(pod, node);
  }
}
