import { type PlacementLayer, propOf } from './layer';
import { DEFAULT_TOLERATION_SECONDS, SECONDS_BETWEEN_TAINTS, secondsToNotice } from '../kubernetes/failure-waits';
import { keyOfLoss, type ObjectiveSpec } from '../kubernetes/objectives';
import { failureTolerations, NODE_FAILURES, tolerates } from '../kubernetes/tolerations';
import type { Taint, Toleration } from '../kubernetes/types';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kubernetes/well-known';

/** Enough for a new node, and for the last nodes of a zone to get their taints. */
const MAX_RESERVE_SECONDS = 180;

/** The lost nodes of one zone get their taints one by one. A derived wait leaves time for this many, if it can. */
const NODES_PER_ZONE = 8;

/** How long pods stay on a failed node. */
export interface Failover {
  /** They go first in a pod's list, since only the first toleration that matches a taint counts. */
  readonly tolerations: readonly Toleration[];

  /** The layer that gives it. Undefined where it follows from an objective. */
  readonly layer?: PlacementLayer;
}

/** Whether a toleration is meant for this very taint, and not for every one. */
export function isFor(toleration: Toleration, taint: Pick<Toleration, 'key'>): boolean {
  return (
    toleration.key === taint.key && tolerates({ tolerations: [toleration] }, { key: taint.key!, effect: 'NoExecute' })
  );
}

/** Whether a toleration would have a pod evicted from a failed node. */
export function timesNodeFailure(toleration: Toleration): boolean {
  const covers = (taint: Taint): boolean => tolerates({ tolerations: [toleration] }, taint);
  return toleration.tolerationSeconds !== undefined && NODE_FAILURES.some(covers);
}

/**
 * The wait on a failed node that leaves time for one `recoverWithin`: half of what is left once the node is marked, and less
 * where the nodes of a zone need longer for their taints. Spot nodes are deleted, so nothing waits on them.
 */
function waitFor({ loss, recoverWithinSeconds }: ObjectiveSpec): number {
  if (recoverWithinSeconds === undefined || loss === 'spot') return Infinity;
  const left = recoverWithinSeconds - secondsToNotice();
  const isOneNode = keyOfLoss(loss, ZONE_LABEL) === HOSTNAME_LABEL;
  const forTaints = isOneNode ? 0 : (NODES_PER_ZONE - 1) * SECONDS_BETWEEN_TAINTS;
  return Math.max(0, left - Math.max(forTaints, Math.min(left / 2, MAX_RESERVE_SECONDS)));
}

/** The wait that suits all objectives, in whole tens of seconds. Undefined where Kubernetes' default does. */
function secondsToMeet(objectives: readonly ObjectiveSpec[]): number | undefined {
  const seconds = Math.min(...objectives.map(waitFor));
  return seconds < DEFAULT_TOLERATION_SECONDS ? Math.floor(seconds / 10) * 10 : undefined;
}

/** For each taint, the nearer of `failoverAfter` and an entry of `extraTolerations` wins. `layers` go from far to near. */
export function resolveFailover(
  layers: readonly PlacementLayer[],
  objectives: readonly ObjectiveSpec[],
  errors: string[],
): Failover | undefined {
  const index = layers.map(({ failoverAfter }) => failoverAfter !== undefined).lastIndexOf(true);
  const layer: PlacementLayer | undefined = layers[index];
  const seconds = layer?.failoverAfter ?? secondsToMeet(objectives);
  if (seconds === undefined) return undefined;
  const speaksOf = (toleration: Toleration, { extraTolerations = [] }: PlacementLayer): boolean =>
    extraTolerations.some((other) => isFor(other, toleration));
  const tolerations = failureTolerations(seconds);
  const repeated = layer && tolerations.find((each) => speaksOf(each, layer));
  if (repeated) {
    errors.push(
      `${propOf(layer, 'failoverAfter')} is ${seconds} seconds: extraTolerations has an entry for ${repeated.key} too; remove one of the two.`,
    );
  }
  const nearer = layers.slice(index + 1);
  return { layer, tolerations: tolerations.filter((each) => !nearer.some((other) => speaksOf(each, other))) };
}
