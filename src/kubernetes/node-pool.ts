/** A taint that every node of a pool carries. */
export interface NodePoolTaint {
  /** The taint's key. */
  readonly key: string;

  /**
   * The taint's value.
   * @default - no value
   */
  readonly value?: string;

  /** `NoSchedule`, `PreferNoSchedule` or `NoExecute`. */
  readonly effect: string;
}

/** Nodes that a cluster autoscaler adds when a pod fits nowhere. */
export interface NodePool {
  /** The pool's name. Its nodes are named after it in the report. */
  readonly name: string;

  /**
   * The zones in which the pool can start a node.
   * @default - its nodes have no zone label
   */
  readonly zones?: string[];

  /**
   * Labels of its nodes, besides hostname, zone and `kubernetes.io/os: linux`.
   * @default - none
   */
  readonly labels?: { [key: string]: string };

  /**
   * Taints of its nodes.
   * @default - none
   */
  readonly taints?: NodePoolTaint[];

  /** Allocatable CPU of one node, as a quantity: `4` or `3920m`. */
  readonly cpu: string;

  /** Allocatable memory of one node, as a quantity: `16Gi`. */
  readonly memory: string;

  /**
   * How many pods one node may run, those of DaemonSets included.
   * @default 110
   */
  readonly maxPods?: number;

  /**
   * How many nodes the pool always has, dealt over its zones in turn.
   * @default 0
   */
  readonly minNodes?: number;

  /** How many nodes the pool may have in all. */
  readonly maxNodes: number;
}
