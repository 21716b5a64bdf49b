import type { NodePool } from '../kubernetes/node-pool';
import type { Suppression } from '../report/report';

/** The lowest severity that fails the check. */
export enum FailOn {
  /** Errors fail it. */
  ERROR = 'error',

  /** Errors and warnings fail it. */
  WARNING = 'warning',

  /** Findings are only reported. Bad input still fails. */
  NEVER = 'never',
}

/** How a report is printed. */
export enum ReportFormat {
  /** A line for each workload, then the findings. */
  TEXT = 'text',

  /** The `AvailabilityReport`. */
  JSON = 'json',

  /** SARIF 2.1.0, for code scanning. */
  SARIF = 'sarif',

  /** One self-contained page that draws the cluster. */
  HTML = 'html',
}

/** What to check manifests against. Paths are relative to the working directory. */
export interface AvailabilityCheckOptions {
  /**
   * The cluster's nodes, as `kubectl get nodes -o yaml` or `cdk8s-ha snapshot` prints them.
   * @default - with no pools either, only the rules that need no cluster run
   */
  readonly nodesFile?: string;

  /**
   * The pods that already run, as `kubectl get pods -A -o yaml` or `cdk8s-ha snapshot` prints them.
   * @default - the nodes are empty
   */
  readonly podsFile?: string;

  /**
   * Nodes that an autoscaler adds when a pod fits nowhere.
   * @default - none
   */
  readonly nodePools?: NodePool[];

  /**
   * A YAML or JSON list of more node pools.
   * @default - none
   */
  readonly nodePoolsFile?: string;

  /**
   * The namespace of objects that name none.
   * @default "default"
   */
  readonly namespace?: string;

  /**
   * The node label whose values are the zones.
   * @default "topology.kubernetes.io/zone"
   */
  readonly topologyKey?: string;

  /**
   * The cluster's version, such as `1.31` or `v1.31.9+k3s1`.
   * @default - that of the oldest kubelet
   */
  readonly kubernetesVersion?: string;

  /**
   * Findings to accept.
   * @default - none
   */
  readonly ignore?: Suppression[];

  /**
   * A YAML or JSON list of more findings to accept.
   * @default - none
   */
  readonly ignoreFile?: string;

  /**
   * The lowest severity that fails the check.
   * @default FailOn.ERROR
   */
  readonly failOn?: FailOn;

  /**
   * How the report is printed. Text goes to standard error, and only when it has something to say; the others go to standard output.
   * @default ReportFormat.TEXT
   */
  readonly format?: ReportFormat;
}
