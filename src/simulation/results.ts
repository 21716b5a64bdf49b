import type { Budget, BudgetStatus } from '../inventory/disruption';
import type { NodeInfo } from '../inventory/node-info';
import type { Workload } from '../inventory/workload';
import type { Diagnosis } from './scheduler/diagnosis';

/** A workload once all has settled. */
export interface RunningPods {
  /** The node of each pod that is ready. */
  readonly nodes: readonly NodeInfo[];

  /** Why a pod waits, if one does. */
  readonly diagnosis?: Diagnosis;
}

export interface ZoneLoss extends RunningPods {
  /** The node controller evicted nothing, as too much of one cloud zone was down. */
  readonly evictionsStopped?: boolean;
}

export interface StuckRollout {
  readonly upToDate: number;
  readonly diagnosis: Diagnosis;

  /** It is the rollout that the manifests start or the cluster is in, and not the drill's. */
  readonly atStart: boolean;
}

export interface BlockedDrain {
  readonly node: NodeInfo;

  /** Several when they overlap, which alone forbids the eviction. */
  readonly budgets: readonly Budget[];
  readonly status: BudgetStatus;

  /** Why a pod that would have restored the budget does not run. */
  readonly diagnosis?: Diagnosis;

  /** How many of the budget's pods were not ready in the cluster to begin with. */
  readonly unready: number;
}

/** Workloads whose pods were pushed out: in the starting state, or after the loss of a zone. */
export interface Preempted {
  readonly victims: readonly Workload[];
  readonly zone?: string;
}

/** How some pods lie. */
export interface Footprint {
  readonly pods: number;
  readonly nodes: number;

  /** Nodes without a zone count as a zone each. */
  readonly zones: number;
}

/** What happened to a workload under one order, in brief. Odds are counted from these. */
export interface Sample {
  readonly seed: number;
  readonly start: Footprint;

  /** Every replica has a node on which it can start. */
  readonly whole: boolean;
  rolloutStuck?: boolean;
  drainBlocked?: boolean;
  shortAfterUpgrade?: boolean;

  /** The fewest pods that ran after the loss of any zone. */
  fewestRecovered?: number;
  shortAtMaximum?: boolean;
  afterScaleIn?: Footprint;
  preempts?: boolean;
}

/** The worst that any order did to a workload. The drills fill it in, and look for a cause only of something worse. */
export interface DrillResults {
  /** The starting state, from which every drill begins. */
  start: RunningPods;

  /** It is whole under every order. Only then do the drills' results count. */
  whole: boolean;
  stuckRollout?: StuckRollout;
  blockedDrain?: BlockedDrain;

  /** Set when pods are still missing after every drained node has been replaced. */
  afterUpgrade?: RunningPods;

  /** By zone, what runs in the end. A zone that is missing here leaves it as in `start`. */
  readonly afterLoss: Map<string, ZoneLoss>;

  /** By zone, the fewest pods that are ready at the moment of its loss. A missing zone holds none of its pods. */
  readonly survivors: Map<string, number>;
  atMaximum?: RunningPods;
  afterScaleIn?: RunningPods;
  preempted?: Preempted;

  /** One for each order. */
  readonly samples: Sample[];
}

export interface SimulationResults {
  /** For every workload that has pods in the drills, the cluster's too. */
  readonly byWorkload: ReadonlyMap<Workload, DrillResults>;

  /** The most nodes that pools had to add: for the starting state, and beyond those for each drill. */
  readonly nodesAdded: Readonly<Record<string, number>>;

  /** The results are void: a pool could have grown further, and had no spare node left. */
  readonly ranOutOfSpares: boolean;
}
