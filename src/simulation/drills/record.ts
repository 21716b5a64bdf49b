import type { NodeInfo } from '../../inventory/node-info';
import type { Workload } from '../../inventory/workload';
import { countBy, maxOf } from '../../support/collections';
import type { Order } from '../order';
import type { BlockedDrain, Recovery, RunningPods, StuckRollout } from '../results';
import type { Trial } from '../trial';

/** The worst that any order did to a workload. Drills fill it in, and look for a cause only when they find something worse. */
export interface DrillRecord {
  start?: RunningPods;

  /** The order that gave `start`. */
  deployedUnder?: Order;
  stuckRollout?: StuckRollout;
  blockedDrain?: BlockedDrain;

  /** By zone. It lacks the zones whose loss leaves `start` as it is, and no order short of pods. */
  readonly afterLoss: Map<string, Recovery>;
  atMaximum?: RunningPods;
}

export type Records = ReadonlyMap<Workload, DrillRecord>;

/** Greater is worse, place by place: fewer pods, one node, more pods in one zone, more on one node. */
function badness(nodes: readonly NodeInfo[]): number[] {
  const perNode = countBy(nodes, (node) => node);
  const perZone = countBy(
    nodes.filter(({ zone }) => zone !== undefined),
    ({ zone }) => zone,
  );
  return [-nodes.length, Number(perNode.size === 1), maxOf(perZone.values(), Number), maxOf(perNode.values(), Number)];
}

/** The worse of a recorded standing and the workload's present one. */
export function worseOf(recorded: RunningPods | undefined, trial: Trial, workload: Workload): RunningPods {
  const nodes = trial.runningNodes(workload);
  if (recorded !== undefined) {
    const before = badness(recorded.nodes);
    const difference =
      badness(nodes)
        .map((value, i) => value - before[i])
        .find((each) => each !== 0) ?? 0;
    if (difference <= 0) return recorded;
  }
  return { nodes, diagnosis: trial.diagnosis(workload) };
}
