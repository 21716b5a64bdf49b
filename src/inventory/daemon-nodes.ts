// Where the pods of a DaemonSet run.
import { mayUseNode, selectsNode } from '../kubernetes/node-selection';
import { failureTolerations, repellingTaint } from '../kubernetes/tolerations';
import type { PodSpec } from '../kubernetes/types';
import { UNSCHEDULABLE_TAINT } from '../kubernetes/well-known';
import { isActive, type LivePod } from './live/live-pod';
import type { NodeFacts } from './node-info';
import { isDaemon, isMirror, type Workload } from './workload';
import type { WorkloadContext } from './workload-context';

export const CONTROL_PLANE_LABELS = ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/master'];

/** The controller lets its pods run on nodes that are cordoned, short of something or out of touch. */
export function withDaemonTolerations(spec: PodSpec): PodSpec {
  const shortages = [
    'disk-pressure',
    'memory-pressure',
    'pid-pressure',
    ...(spec.hostNetwork ? ['network-unavailable'] : []),
  ];
  const keys = [UNSCHEDULABLE_TAINT, ...shortages.map((name) => `node.kubernetes.io/${name}`)];
  const added = keys.map((key) => ({ key, operator: 'Exists', effect: 'NoSchedule' }));
  return { ...spec, tolerations: [...failureTolerations(), ...added, ...(spec.tolerations ?? [])] };
}

/**
 * The nodes that should run a DaemonSet's pod, but for those that are down.
 * Without its template, they are those on which it has one: its pods do not keep its node affinity.
 * The same goes for a dump without Nodes, which has no labels to go by.
 */
export function daemonNodesOf(
  spec: PodSpec,
  live: readonly LivePod[],
  { nodes, input }: WorkloadContext,
  hasTemplate: boolean,
): Set<string> {
  const seen = new Set(live.filter((pod) => !hasTemplate || isActive(pod)).map(({ nodeName }) => nodeName));
  const shouldRun = (node: NodeFacts): boolean => {
    if (!hasTemplate || input.nodes.length === 0) return seen.has(node.name);
    if (!seen.has(node.name)) return mayUseNode(spec, node);
    // A NoSchedule taint does not remove a pod that is there.
    const evicting = node.taints.filter(({ effect }) => effect === 'NoExecute');
    return selectsNode(spec, node) && repellingTaint(spec, evicting) === undefined;
  };
  const staying = [...nodes.values()].filter(({ down, decommissioned }) => !down && !decommissioned);
  return new Set(staying.filter(shouldRun).map(({ name }) => name));
}

/** Whether a node that a pool adds gets a pod of it. Static pods of the control plane are not on such nodes. */
function runsOnPoolNodes(workload: Workload, nodes: ReadonlyMap<string, NodeFacts>): boolean {
  if (!workload.inferred) return true;
  const seenOn = [...(workload.daemonNodes ?? [])].map((name) => nodes.get(name)!);
  const isWorker = ({ labels }: NodeFacts): boolean => !CONTROL_PLANE_LABELS.some((key) => key in labels);
  const isControlPlanePod = isMirror(workload) && workload.labels.tier === 'control-plane';
  return !isControlPlanePod && (seenOn.some(isWorker) || (!isMirror(workload) && seenOn.length === nodes.size));
}

/** A DaemonSet or a mirror pod, also on the nodes that pools keep for good. Any other workload stays as it is. */
export function withPoolNodes(
  workload: Workload,
  given: ReadonlyMap<string, NodeFacts>,
  permanent: readonly NodeFacts[],
): Workload {
  if (!isDaemon(workload) || !runsOnPoolNodes(workload, given)) return workload;
  const added = permanent.filter((node) => mayUseNode(workload.spec, node)).map(({ name }) => name);
  const daemonNodes = new Set([...workload.daemonNodes!, ...added]);
  return { ...workload, daemonNodes, replicas: daemonNodes.size, onPoolNodes: true };
}
