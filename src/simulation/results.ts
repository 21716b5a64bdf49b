import type { Order } from './order';
import type { BudgetStatus, Budget } from '../inventory/disruption';
import type { Diagnosis } from './scheduler/diagnosis';
import type { Trial } from './trial';
import type { NodeInfo } from '../inventory/nodes/node-info';
import type { Workload } from '../inventory/workload';
import { countBy, maxOf } from '../support/collections';

/** A workload once all has settled. */
export interface RunningPods {
  /** The node of each pod that runs. */
  readonly nodes: readonly NodeInfo[];

  /** Why a pod waits, if one does. */
  readonly diagnosis?: Diagnosis;
}

/** A workload after a zone's loss. */
export interface Recovery extends RunningPods {
  /** The node of each pod before it. Under another order than the reported deploy's, they differ from that. */
  readonly before: readonly NodeInfo[];
}

export interface StuckRollout {
  readonly upToDate: number;
  readonly diagnosis: Diagnosis;
}

export interface BlockedDrain {
  readonly node: NodeInfo;

  /** Several when they overlap, which alone forbids the eviction. */
  readonly budgets: readonly Budget[];
  readonly status: BudgetStatus;

  /** Why a pod that would have restored the budget has no node. */
  readonly diagnosis?: Diagnosis;
}

/** The worst that any order did to a workload. Drills fill it in, and look for a cause only when they find something worse. */
export interface DrillResults {
  deployed?: RunningPods;

  /** The order that gave `deployed`. */
  deployedUnder?: Order;
  stuckRollout?: StuckRollout;
  blockedDrain?: BlockedDrain;

  /** By zone. It lacks the zones whose loss leaves `deployed` as it is, and no order short of pods. */
  readonly afterLoss: Map<string, Recovery>;
  atMaximum?: RunningPods;
}

export type ResultsByWorkload = ReadonlyMap<Workload, DrillResults>;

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
