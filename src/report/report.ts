import type { ConstructSource, Fix } from '../fixes/fix';
import type { Unchecked } from '../kubernetes/unchecked';
import type { Finding, Severity, WorkloadResult } from '../rules/finding';

/** A finding as the report lists it. */
export interface ReportedFinding extends Finding {
  /**
   * True when an annotation or an ignore entry accepts the finding, so that it does not fail the check.
   * @default - absent when the finding counts
   */
  readonly suppressed?: boolean;

  /**
   * The reason given for suppressing it.
   * @default - absent when the finding counts
   */
  readonly reason?: string;

  /**
   * `annotation` or `entry`: what suppresses it.
   * @default - absent when the finding counts
   */
  readonly suppressedBy?: string;

  /**
   * The same for this finding in every run, wherever its object stands.
   * @default - absent in reports of the first release
   */
  readonly fingerprint?: string;

  /**
   * `new`, `worse` or `known`. A known finding does not fail the check.
   * @default - absent without a baseline
   */
  readonly baseline?: string;

  /**
   * The construct that made the object.
   * @default - absent unless the check ran at synth
   */
  readonly source?: ConstructSource;

  /**
   * A change that is proven to end the finding. `remedy` says the same in words.
   * @default - absent when none was found, or none was looked for
   */
  readonly fix?: Fix;
}

/** Accepts the findings of one rule on some objects. */
export interface Suppression {
  /** The rule's id, such as `single-replica`. */
  readonly rule: string;

  /** `Kind/namespace/name`, in which `*` stands for any text. */
  readonly object: string;

  /** Why the finding is acceptable. */
  readonly reason: string;

  /**
   * The highest severity that it accepts.
   * @default - any
   */
  readonly severity?: Severity;
}

/** An ignore entry or annotation that matched no finding. */
export interface UnusedSuppression extends Suppression {
  /**
   * The file that holds it.
   * @default - absent for an entry of the `ignore` option
   */
  readonly file?: string;

  /**
   * The line of the entry, or of the annotated object.
   * @default - absent for an entry of the `ignore` option
   */
  readonly line?: number;
}

/** A node of the cluster. */
export interface ReportedNode {
  /** Its name. */
  readonly name: string;

  /**
   * Its value of the topology key.
   * @default - absent when it lacks that label
   */
  readonly zone?: string;
}

/** The outcome of a check, as `--format json` prints it. */
export interface AvailabilityReport {
  /** The version of this format: 1. */
  readonly formatVersion: number;

  /** Whether no finding that counts is at or above `failOn` and, with `requireComplete`, nothing is unchecked. */
  readonly passed: boolean;

  /** False when neither nodes nor pools were given, so that only the rules that need no cluster ran. */
  readonly drilled: boolean;

  /**
   * The version that was checked against, such as `1.31`.
   * @default - absent when neither the options nor a kubelet gave one
   */
  readonly kubernetesVersion?: string;

  /** The workloads in input order, without Jobs, DaemonSets and those of zero replicas. */
  readonly workloads: WorkloadResult[];

  /** Errors and warnings, the suppressed ones too. */
  readonly findings: ReportedFinding[];

  /** Ignore entries and annotations that matched no finding. */
  readonly unusedSuppressions: UnusedSuppression[];

  /** How many documents were skipped because they are no Kubernetes objects. */
  readonly skippedDocuments: number;

  /** What was assumed, and remarks on the input. */
  readonly notes: string[];

  /**
   * All that a reader could take for checked, and that was not. With any entry, a pass is a pass in part.
   * @default - absent in reports of the first release
   */
  readonly unchecked?: Unchecked[];

  /**
   * `live` when the drills began with the pods where they are, `fresh` when they began with a new install.
   * @default - absent in reports of the first release
   */
  readonly start?: string;

  /**
   * The lowest severity that fails the check: `error`, `warning` or `never`.
   * @default - absent in reports of the first release
   */
  readonly failOn?: string;

  /**
   * The version of cdk8s-ha that wrote the report.
   * @default - absent in reports of the first release
   */
  readonly toolVersion?: string;

  /**
   * The cluster's nodes.
   * @default - absent in reports of the first release
   */
  readonly nodes?: ReportedNode[];

  /**
   * The nodes that pools added and that a `placement` names.
   * @default - absent without pools
   */
  readonly poolNodes?: ReportedNode[];

  /**
   * The most nodes that pools had to add: for `deploy`, and beyond those for `rollout`, `drain`, `zoneLoss` and `maximum`.
   * @default - absent without pools
   */
  readonly nodesAdded?: { [drill: string]: number };

  /**
   * The DaemonSets, with `running`, `placement` and `rollout`.
   * @default - absent in reports of the first release
   */
  readonly daemonSets?: WorkloadResult[];

  /**
   * Workloads that are one service split over zones, and are judged as one. Each has `members`.
   * @default - absent in reports of earlier releases
   */
  readonly groups?: WorkloadResult[];

  /**
   * The baseline's findings that are gone.
   * @default - absent without a baseline
   */
  readonly fixed?: ReportedFinding[];
}
