import type { Finding, WorkloadResult } from '../rules/finding';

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
}

/** Accepts the findings of one rule on some objects. */
export interface Suppression {
  /** The rule's id, such as `single-replica`. */
  readonly rule: string;

  /** `Kind/namespace/name`, in which `*` stands for any text. */
  readonly object: string;

  /** Why the finding is acceptable. */
  readonly reason: string;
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

/** The outcome of a check, as `--format json` prints it. */
export interface AvailabilityReport {
  /** The version of this format: 1. */
  readonly formatVersion: number;

  /** Whether no finding that counts is at or above `failOn`. */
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

  /** What was not checked, and remarks on the input. */
  readonly notes: string[];
}
