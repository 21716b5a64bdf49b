import type { Standing } from './comparison';
import type { RuleSettings } from './findings';
import type { Resolved } from './resolved';
import type { ComparableRow } from './row';
import type { CheckInput } from '../inventory/input';
import type { ObjectiveSpec } from '../kubernetes/objectives';
import type { SourcedObject } from '../kubernetes/objects';
import type { Pod } from '../kubernetes/types';
import type { MinorVersion } from '../kubernetes/version';
import type { Finding } from '../rules/finding';
import type { Problem, Rule, RuleContext } from '../rules/rule';
import type { SimulationSettings } from '../simulation/settings';

export interface AnalysisInput extends CheckInput, RuleSettings {
  /** What may be missing from the base and the cluster. */
  readonly baseMayLack?: CheckInput['mayLack'];

  /** The pods of the workloads that were pruned, each with its workload's new id if only the name has changed. */
  readonly prunedPods?: readonly { readonly pod: Pod; readonly renamedTo?: string }[];

  /** Which drills and orders to run, in place of the usual ones. With `seeds`, no difference gets further orders. */
  readonly settings?: Omit<SimulationSettings, 'onProgress'>;

  /** The rules to run, in their order. The default is all. */
  readonly rules?: readonly Rule[];

  /** Whether an annotation or an ignore entry accepts a finding. */
  readonly isSuppressed?: (finding: Finding) => boolean;

  /** That of an analysis of the same change without a fix, so that it is not run again. */
  readonly earlier?: Earlier;

  /** For a quick try: what the change does to the cluster's other workloads is left out. */
  readonly withoutNeighbours?: boolean;
  readonly onProgress?: (done: number, total: number) => void;
}

/** What there is before a change, and the runs on it so far. */
export interface Earlier {
  readonly alone: Resolved<AnalysisInput>;
  readonly withNeighbours: Resolved<AnalysisInput>;
  readonly runs: Map<string, Side>;
}

/** A finding that is known to count, since it comes of a look at both sides. */
export interface Judged {
  readonly finding: Finding;
  readonly problem: Problem;
  readonly standing: Standing;
}

/** How the findings stand to those of the base. */
export interface AgainstBase {
  readonly standings: ReadonlyMap<Finding, Standing>;

  /** The base's findings that are gone, on objects that stay. */
  readonly fixed: readonly Finding[];

  /** The findings that stand as known because chance explains how they differ. */
  readonly byChance: readonly Finding[];
}

/** One run of the drills and the rules. */
export interface Side {
  /** What the rules read: the inventory, and the results of the drills. */
  readonly context: RuleContext;

  /** In input order. Jobs, DaemonSets and workloads of zero replicas are not among them. */
  readonly workloads: readonly ComparableRow[];

  /** How many workloads were left out of `workloads` and `daemonSets`: Jobs, bare pods and zero replicas. */
  readonly skippedWorkloads: number;
  readonly findings: readonly Finding[];

  /** For each finding, what its rule saw. */
  readonly problems: ReadonlyMap<Finding, Problem>;

  /** Whether nodes or pools were given, so that the drills ran. */
  readonly drilled: boolean;

  /** The cluster's nodes, with those that pools always have. */
  readonly nodes: readonly { readonly name: string; readonly zone?: string }[];

  /** The nodes that pools added, and that some workload's `placement` names. */
  readonly poolNodes: readonly { readonly name: string; readonly zone?: string }[];
  readonly kubernetesVersion?: MinorVersion;
  readonly daemonSets: readonly ComparableRow[];
  readonly groups: readonly ComparableRow[];
  /** For each drill, the most nodes that pools had to add. Absent without pools. */
  readonly nodesAdded?: Readonly<Record<string, number>>;
  /** What the drills assumed or passed over, for the report's notes. */
  readonly notes: readonly string[];
}

export interface Analysis extends Side {
  readonly earlier: Earlier;

  /** What the base asks of a workload or group and the manifests do not, by its row's id. */
  readonly droppedObjectives: ReadonlyMap<string, readonly ObjectiveSpec[]>;

  /** The objects of the base that the change prunes. */
  readonly removed: readonly SourcedObject[];

  /** Set with a base. A call may run further orders. */
  readonly againstBase?: () => AgainstBase;
}
