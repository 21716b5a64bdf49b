// How a workload is doing in the dump, before any manifest is applied.
import type { DumpedPod } from './dumped-pods';
import type { PodState } from './live-pod';
import type { ControllerKind, UpdateStrategy } from '../../kinds';
import type { NodeFacts } from '../node-info';
import { rollingLimits } from '../rolling-update';

/** A pod that is not ready. */
export interface Trouble {
  readonly state: Exclude<PodState, 'ready'>;

  /** Its node, if that is down. */
  readonly deadNode?: string;

  /** For one without a node, why, in the scheduler's words. */
  readonly reason?: string;
}

export interface Health {
  readonly wanted: number;
  readonly ready: number;
  readonly troubles: readonly Trouble[];

  /** How many pods the rollout that is under way may take down. */
  readonly rollingOut: number;

  /** Its rollout has missed its deadline, and so is not just waiting for a pod to start. */
  readonly stalled?: boolean;
}

function troubleOf({ state, nodeName, pod }: DumpedPod, nodes: ReadonlyMap<string, NodeFacts>): Trouble[] {
  if (state === 'ready') return [];
  const { message, reason } = pod.status?.conditions?.find(({ type }) => type === 'PodScheduled') ?? {};
  const deadNode = nodes.get(nodeName ?? '')?.down ? nodeName : undefined;
  return [{ state, deadNode, reason: state === 'unscheduled' ? (message ?? reason) : undefined }];
}

/** `replicas` is undefined where only the pods tell. `update` is the strategy of a rollout that is under way. */
export function healthOf(
  pods: readonly DumpedPod[],
  nodes: ReadonlyMap<string, NodeFacts>,
  controller: ControllerKind,
  replicas: number | undefined,
  update: UpdateStrategy | undefined,
): Health {
  const ready = pods.filter(({ state }) => state === 'ready').length;
  // A node that is down needs no agent, and one with a pod that is on its way out is about to get the next.
  const troubles = pods
    .flatMap((pod) => troubleOf(pod, nodes))
    .filter(({ deadNode, state }) => controller !== 'DaemonSet' || (deadNode === undefined && state !== 'terminating'));
  const wanted = replicas ?? ready + troubles.length;
  if (update === undefined) return { wanted, ready, troubles, rollingOut: 0 };
  if (update.type === 'Recreate') return { wanted, ready, troubles, rollingOut: wanted };
  return { wanted, ready, troubles, rollingOut: rollingLimits(update, wanted).maxUnavailable };
}
