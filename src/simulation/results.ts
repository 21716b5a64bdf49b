import type { Budget, BudgetStatus } from '../inventory/disruption';
import type { Diagnosis } from './scheduler/diagnosis';
import type { NodeInfo } from '../inventory/node-info';
import type { Workload } from '../inventory/workload';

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

/** The worst that any order did to a workload. */
export interface DrillResults {
  /** The starting state, from which every drill begins. */
  readonly start: RunningPods;

  /** Every replica has a node, under every order. Only then do the drills' results count. */
  readonly whole: boolean;
  readonly stuckRollout?: StuckRollout;
  readonly blockedDrain?: BlockedDrain;

  /** By zone. */
  readonly afterLoss: ReadonlyMap<string, Recovery>;
  readonly atMaximum?: RunningPods;
}

export interface SimulationResults {
  readonly byWorkload: ReadonlyMap<Workload, DrillResults>;

  /** The results are void: a pool could have grown further, and had no spare node left. */
  readonly ranOutOfSpares: boolean;
}
