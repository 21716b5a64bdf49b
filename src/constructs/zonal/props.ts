import type { HighlyAvailableDeploymentProps } from '../workloads/deployment';
import type { HighlyAvailableStatefulSetProps } from '../workloads/stateful-set';

/** What keeps one apply from restarting a pod in every zone at once. */
export enum ZoneRollout {
  /** Each zone is in an Argo CD sync wave of its own, in the order of `zones`. `kubectl apply` takes no notice of that. */
  ARGO_CD_WAVES = 'ArgoCdWaves',

  /** Grafana's rollout-operator, which must run in the namespace, restarts the pods zone by zone. Only for StatefulSets. */
  ROLLOUT_OPERATOR = 'RolloutOperator',

  /** A pod gets the new template only when someone deletes it. Only for StatefulSets. */
  MANUAL = 'Manual',

  /** Nothing: all zones roll at once. A quorum refuses it. */
  TOGETHER = 'Together',
}

/** What the zonal constructs add to the props of their workloads. */
export interface ZonalOptions {
  /**
   * The zones, as the nodes' label `topology.kubernetes.io/zone` has them, or the label in `zoneSpread.topologyKey`.
   *
   * Each gets a workload, named `<metadata.name>-<zone>` where that is given. Adding or removing one renames nothing in the others.
   */
  readonly zones: string[];

  /**
   * The pods in each zone. It takes the place of `replicas`.
   * @default 1
   */
  readonly replicasPerZone?: number;

  /**
   * The environment variable in which each container finds its zone. A container's own of that name wins.
   * @default 'ZONE'
   */
  readonly zoneVariable?: string;
}

/** Props of a `ZonalStatefulSet`. */
export interface ZonalStatefulSetProps extends HighlyAvailableStatefulSetProps, ZonalOptions {
  /** How the zones take turns in a rollout. There is no default, because each way needs something of the cluster or its users. */
  readonly rollout: ZoneRollout;
}

/** Props of a `ZonalDeployment`. `autoscaling` is for each zone. */
export interface ZonalDeploymentProps extends HighlyAvailableDeploymentProps, ZonalOptions {
  /**
   * How the zones take turns in a rollout: `ARGO_CD_WAVES` or `TOGETHER`.
   * @default ZoneRollout.TOGETHER
   */
  readonly rollout?: ZoneRollout;
}
