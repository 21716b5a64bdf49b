import type { Duration } from 'cdk8s';
import type { LabelSelector, PercentOrAbsolute, TaintEffect } from './cdk8s/plus';
import type {
  NodeInclusionPolicy,
  TolerationOperator,
  UnhealthyPodEvictionPolicy,
  WhenUnsatisfiable,
} from '../policy/options';

/** A taint that the pods tolerate. */
export interface TolerationOptions {
  /**
   * The taint's key.
   * @default - every key, which needs `TolerationOperator.EXISTS`
   */
  readonly key?: string;

  /**
   * How `value` is compared.
   * @default TolerationOperator.EQUAL
   */
  readonly operator?: TolerationOperator;

  /**
   * The taint's value. Not allowed with `TolerationOperator.EXISTS`.
   * @default - the empty value
   */
  readonly value?: string;

  /**
   * The taint's effect.
   * @default - every effect
   */
  readonly effect?: TaintEffect;

  /**
   * How long a pod stays on a node after it gets the taint. Needs `TaintEffect.NO_EXECUTE`.
   * @default - for ever
   */
  readonly evictAfter?: Duration;
}

/** How pods spread over the values of one node label. */
export interface TopologySpreadOptions {
  /**
   * `false` leaves out the constraint and its anti-affinity term.
   * @default true
   */
  readonly enabled?: boolean;

  /**
   * The node label whose values are the domains. Required in `extraSpread`.
   * @default - `topology.kubernetes.io/zone` in `zoneSpread`, `kubernetes.io/hostname` in `hostnameSpread`
   */
  readonly topologyKey?: string;

  /**
   * How many more pods a domain may have than the emptiest one.
   * @default 1
   */
  readonly maxSkew?: number;

  /**
   * Whether the constraint is hard or soft.
   * @default - soft, but for the hostname spread of CoreDNS and the zone spread of a quorum
   */
  readonly whenUnsatisfiable?: WhenUnsatisfiable;

  /**
   * With fewer domains than this, each holds at most `maxSkew` pods. Needs a hard constraint and Kubernetes 1.27.
   * @default - no minimum
   */
  readonly minDomains?: number;

  /**
   * Whether nodes outside the pod's node selector and affinity are left out. Needs Kubernetes 1.26.
   * @default - not written, which Kubernetes reads as `HONOR`
   */
  readonly nodeAffinityPolicy?: NodeInclusionPolicy;

  /**
   * Whether nodes with a taint that the pod does not tolerate are left out. Needs Kubernetes 1.26.
   * @default NodeInclusionPolicy.HONOR
   */
  readonly nodeTaintsPolicy?: NodeInclusionPolicy;

  /**
   * Only pods that share the new pod's values of these labels count. Needs Kubernetes 1.27.
   * @default - `['pod-template-hash']` on a Deployment without `labelSelector`, else none
   */
  readonly matchLabelKeys?: string[];

  /**
   * The pods that count.
   * @default - the workload's own selector, as it is at synth
   */
  readonly labelSelector?: LabelSelector;
}

/** How many pods a drain may evict at once. */
export interface DisruptionBudgetOptions {
  /**
   * `false` leaves out the PodDisruptionBudget.
   * @default - true, unless another budget in the app covers the pods
   */
  readonly enabled?: boolean;

  /**
   * How many pods must stay. Not allowed beside `maxUnavailable`, and replaces an inherited one.
   * @default - `maxUnavailable` applies
   */
  readonly minAvailable?: PercentOrAbsolute;

  /**
   * How many pods may be missing. Not allowed beside `minAvailable`, and replaces an inherited one.
   * @default - 1 on a StatefulSet, else 25%
   */
  readonly maxUnavailable?: PercentOrAbsolute;

  /**
   * When a pod that is not ready may be evicted. Needs Kubernetes 1.27.
   * @default UnhealthyPodEvictionPolicy.ALWAYS_ALLOW
   */
  readonly unhealthyPodEvictionPolicy?: UnhealthyPodEvictionPolicy;
}

/** Where pods run, and how many may be evicted at once. What is left out comes from `PlacementDefaults`. */
export interface PlacementOptions {
  /**
   * Keeps the pods on nodes whose `environmentLabel` has this value.
   * @default - any node
   */
  readonly environment?: string;

  /**
   * The node label that holds the environment.
   * @default 'node.kubernetes.io/environment'
   */
  readonly environmentLabel?: string;

  /**
   * Labels that a node must have, all of them.
   * @default - none
   */
  readonly nodeSelector?: { [key: string]: string };

  /**
   * Tolerations, added to the inherited ones and to the pods' own.
   * @default - none
   */
  readonly extraTolerations?: TolerationOptions[];

  /**
   * Changes to the spread over zones. With racks and no zones, set its `topologyKey`.
   * @default - the construct's zone spread
   */
  readonly zoneSpread?: TopologySpreadOptions;

  /**
   * Changes to the spread over nodes.
   * @default - the construct's hostname spread
   */
  readonly hostnameSpread?: TopologySpreadOptions;

  /**
   * Spread over more topologies, soft unless told. Entries merge with inherited ones by `topologyKey`.
   * @default - none
   */
  readonly extraSpread?: TopologySpreadOptions[];

  /**
   * The pods' PriorityClass, which must exist in the cluster.
   * @default - none; `system-cluster-critical` for CoreDNS
   */
  readonly priorityClassName?: string;

  /**
   * Changes to the PodDisruptionBudget.
   * @default - the construct's budget
   */
  readonly disruptionBudget?: DisruptionBudgetOptions;

  /**
   * The oldest Kubernetes that the output must fit, such as `1.31` or `v1.31.9+k3s1`.
   *
   * A built-in default that it lacks is left out. A setting that it lacks is an error.
   * @default - that of the package's cdk8s-plus line: '1.28' in cdk8s-ha, '1.34' in cdk8s-ha-34
   */
  readonly kubernetesVersion?: string;

  /**
   * `false` opts out of the `PlacementDefaults` further out. Where that would drop an enforced one, the synth fails.
   * @default true
   */
  readonly inheritDefaults?: boolean;
}
