// How long a failure lasts for a workload: Kubernetes' waits, added up along each pod's way.
import type { TaintQueue } from './node-controller';
import type { LostPart } from '../../inventory/losses';
import type { Workload } from '../../inventory/workload';
import {
  DEFAULT_TOLERATION_SECONDS,
  SECONDS_TO_COLLECT_PODS,
  SECONDS_TO_DETACH,
  SECONDS_TO_RETRY,
} from '../../kubernetes/failure-waits';
import { tolerationFor, UNREACHABLE_NO_EXECUTE } from '../../kubernetes/tolerations';
import { groupBy } from '../../support/collections';
import type { Waits } from '../results';
import type { Pod, PodClass } from '../state/pods';

/** One part of a loss, as the drill brought it about. */
export interface Failure extends LostPart {
  readonly nodes: ReadonlySet<number>;

  /** Those that were on the nodes, but for DaemonSets' pods. */
  readonly readyPods: readonly Pod[];

  /** By silent node. One whose pods the node controller leaves alone has none. */
  readonly queues: ReadonlyMap<number, TaintQueue>;

  /** Whether a pool started the node after the failure. */
  isNew(node: number): boolean;
}

/** How long a pod stays on a node that has the taint. */
export function evictionDelayOf({ spec }: PodClass): number {
  const toleration = tolerationFor(spec, UNREACHABLE_NO_EXECUTE);
  // The API server gives every pod one, so only a dump that was cut down or written by hand lacks it.
  return toleration === undefined ? DEFAULT_TOLERATION_SECONDS : Math.max(0, toleration.tolerationSeconds ?? Infinity);
}

export function secondsOf(waits: Waits): number {
  return Object.values(waits).reduce((sum, seconds) => sum + seconds, 0);
}

export function soonestFirst(all: Waits[]): Waits[] {
  return all.length < 2 ? all : all.sort((a, b) => secondsOf(a) - secondsOf(b));
}

/**
 * What each of a workload's lost pods waits for until it is deleted. Nodes get their taints in any order,
 * so at worst the workload's are the last of their zone.
 */
export function departuresOf(pods: readonly Pod[], { loss, queues }: Failure): Waits[] {
  if (loss.deletesNodes) return pods.map(() => ({ collection: SECONDS_TO_COLLECT_PODS }));
  const departures: Waits[] = [];
  for (const [queue, inZone] of groupBy(pods, ({ node }) => queues.get(node))) {
    if (queue === undefined) continue;
    inZone.sort((a, b) => evictionDelayOf(b.podClass) - evictionDelayOf(a.podClass));
    let place = queue.nodes;
    for (const onNode of groupBy(inZone, ({ node }) => node).values()) {
      place--;
      for (const { podClass } of onNode) {
        const toleration = evictionDelayOf(podClass);
        if (toleration < Infinity) departures.push({ notice: queue.first, taint: place * queue.interval, toleration });
      }
    }
  }
  return departures;
}

/** What each of a workload's new pods waits for until it has its node and its disks. */
export function arrivalsOf(
  { set }: Workload,
  replacements: readonly Pod[],
  lost: readonly Pod[],
  failure: Failure,
  nodeStartSeconds: number,
): Waits[] {
  const held = new Set(lost.flatMap(({ disks }) => disks.filter(({ claim }) => claim.sharing !== 'many')));
  const started = new Set<number>();
  let turn = 0;
  return [...replacements]
    .sort((a, b) => a.ordinal - b.ordinal)
    .map(({ node, disks, overlooked }) => {
      const newNode = failure.isNew(node) && !(set.ordered && started.has(node)) ? nodeStartSeconds : 0;
      const retry = overlooked ? SECONDS_TO_RETRY : 0;
      // The wait for a disk runs from the old pod's end, beside the others.
      const disk = disks.some((each) => held.has(each)) ? Math.max(0, SECONDS_TO_DETACH - turn - newNode - retry) : 0;
      const waits = { turn, newNode, retry, disk };
      started.add(node);
      if (set.ordered) turn = secondsOf(waits);
      return waits;
    });
}
