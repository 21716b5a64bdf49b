import type { Finding, WorkloadResult } from './finding';
import type { NodePool } from '../kubernetes/node-pool';
import type { KubeObject, Node, Pod } from '../kubernetes/types';
import type { MinorVersion } from '../kubernetes/version';

/** An object and where it was read. */
export interface SourcedObject {
  readonly object: KubeObject;
  readonly file: string;
  readonly line: number;
}

/** All data here is well typed and free of `null`: the readers see to that. */
export interface AnalysisInput {
  readonly objects: readonly SourcedObject[];
  readonly nodes: readonly Node[];

  /** As dumped: finished and unbound pods, and those of checked workloads, may be among them. */
  readonly pods: readonly Pod[];
  readonly nodePools: readonly NodePool[];

  /** For objects that name none. */
  readonly namespace: string;

  /** The node label whose values are the zones. */
  readonly topologyKey: string;

  /** Overrides the oldest kubelet's. */
  readonly kubernetesVersion?: MinorVersion;
  readonly onProgress?: (done: number, total: number) => void;
}

/** The pods on each node around a zone's loss. Ties may have placed them otherwise than in the reported deploy. */
export interface ZoneLoss {
  readonly before: ReadonlyMap<string, number>;
  readonly after: ReadonlyMap<string, number>;
}

export interface AnalyzedWorkload {
  readonly result: WorkloadResult;

  /** Undefined for a zone that is not in `result.recovered`. */
  lossOf(zone: string): ZoneLoss | undefined;
}

export interface Analysis {
  /** In input order. Jobs, DaemonSets and workloads of zero replicas are not among them. */
  readonly workloads: readonly AnalyzedWorkload[];

  /** How many workloads were left out of `workloads` for those reasons. */
  readonly skippedWorkloads: number;
  readonly findings: readonly Finding[];

  /** Whether nodes or pools were given, so that the drills ran. */
  readonly drilled: boolean;

  /** The given nodes, then those that pools added. */
  readonly nodes: readonly { readonly name: string; readonly zone?: string }[];
  readonly kubernetesVersion?: MinorVersion;
}
