import type { Allowance, Budget } from './budget';
import type { SimNode } from './nodes';
import type { Order } from './order';
import type { Refusal } from './refusal';
import type { Rehearsal } from './rehearsal';
import type { Workload } from './workload';
import { countBy, maxOf } from '../support/collections';

/** A workload once all has settled. */
export interface Standing {
  /** The node of each pod that runs. */
  readonly nodes: readonly SimNode[];

  /** Why a pod waits, if one does. */
  readonly refusal?: Refusal;
}

/** A workload after a zone's loss. */
export interface Recovery extends Standing {
  /** The node of each pod before it. Under another order than the reported deploy's, they differ from that. */
  readonly before: readonly SimNode[];
}

export interface StuckRollout {
  readonly upToDate: number;
  readonly refusal: Refusal;
}

export interface BlockedDrain {
  readonly node: SimNode;

  /** Several when they overlap, which alone forbids the eviction. */
  readonly budgets: readonly Budget[];
  readonly allowance: Allowance;

  /** Why a pod that would have restored the budget has no node. */
  readonly refusal?: Refusal;
}

/** The worst that any order did to a workload. Drills fill it in, and look for a cause only when they find something worse. */
export interface Outcome {
  deployed?: Standing;

  /** The order that gave `deployed`. */
  deployedUnder?: Order;
  stuckRollout?: StuckRollout;
  blockedDrain?: BlockedDrain;

  /** By zone. It lacks the zones whose loss leaves `deployed` as it is, and no order short of pods. */
  readonly afterLoss: Map<string, Recovery>;
  atMaximum?: Standing;
}

export type Outcomes = ReadonlyMap<Workload, Outcome>;

/** Greater is worse, place by place: fewer pods, one node, more pods in one zone, more on one node. */
function badness(nodes: readonly SimNode[]): number[] {
  const perNode = countBy(nodes, (node) => node);
  const perZone = countBy(nodes.filter(({ zone }) => zone !== undefined), ({ zone }) => zone);
  return [-nodes.length, Number(perNode.size === 1), maxOf(perZone.values(), Number), maxOf(perNode.values(), Number)];
}

/** The worse of a recorded standing and the workload's present one. */
export function worseStanding(recorded: Standing | undefined, rehearsal: Rehearsal, workload: Workload): Standing {
  const nodes = rehearsal.runningNodes(workload);
  if (recorded !== undefined) {
    const before = badness(recorded.nodes);
    const difference = badness(nodes).map((value, i) => value - before[i]).find((each) => each !== 0) ?? 0;
    if (difference <= 0) return recorded;
  }
  return { nodes, refusal: rehearsal.refusal(workload) };
}
