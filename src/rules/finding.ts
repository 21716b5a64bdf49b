/** How much a finding matters. The values are those of the JSON report. */
export enum Severity {
  /** The workload will not run, roll out, drain or survive as written. */
  ERROR = 'error',

  /** The workload is less available than it could be. */
  WARNING = 'warning',
}

/** One cause of lost availability. */
export interface Finding {
  /** The rule's id, such as `drain-blocked`. */
  readonly rule: string;

  /** How much it matters. */
  readonly severity: Severity;

  /** The object at fault, as `Kind/namespace/name`, or as `Kind/name` if it is cluster-scoped. */
  readonly object: string;

  /** The file that holds the object. */
  readonly file: string;

  /** The line on which the object starts, from 1. */
  readonly line: number;

  /** What goes wrong, with its cause and numbers. */
  readonly message: string;

  /** What to change. */
  readonly remedy: string;

  /**
   * The share of the orders tried in which it happened, above 0 and up to 1.
   * @default - absent when no drill found it
   */
  readonly odds?: number;

  /**
   * How many pods are missing. A baseline counts a finding as worse when this has grown.
   * @default - absent for a finding that is not about missing pods
   */
  readonly missingPods?: number;
}

/** What the drills did to one workload. Each field is the worst of several tie-breaking orders. */
export interface WorkloadResult {
  /** The object's kind. */
  readonly kind: string;

  /** Its namespace. */
  readonly namespace: string;

  /** Its name. */
  readonly name: string;

  /** The pods it asks for. */
  readonly replicas: number;

  /**
   * The pods that run after a deploy.
   * @default - absent when no cluster was given
   */
  readonly running?: number;

  /**
   * How many of them are on each node that has any.
   * @default - absent when no cluster was given
   */
  readonly placement?: { [node: string]: number };

  /**
   * `completes` or `stuck`.
   * @default - absent when not every pod runs, or when a changed template does not replace the pods by itself
   */
  readonly rollout?: string;

  /**
   * `completes` or `blocked`.
   * @default - absent when not every pod runs
   */
  readonly drain?: string;

  /**
   * For each zone, the pods that run elsewhere after its loss.
   * @default - absent when not every pod runs
   */
  readonly recovered?: { [zone: string]: number };

  /**
   * For each zone, the pods that are ready elsewhere at the moment of its loss.
   * @default - absent when not every pod runs
   */
  readonly survivors?: { [zone: string]: number };

  /**
   * Its pods in each zone that has any, after going to its autoscaler's maximum and back.
   * @default - absent without an autoscaler, and when not every pod runs
   */
  readonly afterScaleIn?: { [zone: string]: number };
}
