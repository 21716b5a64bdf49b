import type { CheckInput } from '../inventory/input';
import type { MinorVersion } from '../kubernetes/version';
import type { Finding, WorkloadResult } from '../rules/finding';
import type { Problem, Rule, RuleContext } from '../rules/rule';
import type { SimulationSettings } from '../simulation/settings';

export interface AnalysisInput extends CheckInput {
  /** Which drills and orders to run, in place of the usual ones. */
  readonly settings?: Omit<SimulationSettings, 'onProgress'>;

  /** The rules to run, in their order. The default is all. */
  readonly rules?: readonly Rule[];

  /** For a rule's id, `error` or `warning` in place of its own severity, or `off`. */
  readonly severities?: Readonly<Record<string, string>>;
  readonly onProgress?: (done: number, total: number) => void;
}

export interface Analysis {
  /** What the rules read: the inventory, and the results of the drills. */
  readonly context: RuleContext;

  /** In input order. Jobs, DaemonSets and workloads of zero replicas are not among them. */
  readonly workloads: readonly WorkloadResult[];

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
  readonly daemonSets: readonly WorkloadResult[];
  readonly groups: readonly WorkloadResult[];
  /** For each drill, the most nodes that pools had to add. Absent without pools. */
  readonly nodesAdded?: Readonly<Record<string, number>>;
  /** What the drills assumed or passed over, for the report's notes. */
  readonly notes: readonly string[];
}
