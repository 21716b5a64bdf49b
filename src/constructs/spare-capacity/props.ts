import type { ApiObjectMetadata, Size } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Cpu } from '../cdk8s/plus';
import type { PlacementOptions } from '../placement-options';

/**
 * Props of `SpareCapacity`. Give `workloads`, or `replicas` with `cpu` and `memory`.
 *
 * The placement options choose the placeholders' nodes. They take no budget and no objective, and inherit no priority class:
 * `priorityClassName` names one that exists already, which must rank below the workloads and not below -10.
 */
export interface SpareCapacityProps extends PlacementOptions {
  /**
   * Keeps enough room for these to lose a zone at their fewest replicas, on the nodes that they may use.
   *
   * Each is a workload, or a scope that holds some by now, such as a `Helm`. Each workload gets placeholders of its pods' size.
   * @default - the room is `replicas` times `cpu` and `memory`
   */
  readonly workloads?: IConstruct[];

  /**
   * How many zones `workloads` spread over. Each zone keeps room for its share of another's pods.
   * @default 3
   */
  readonly zoneCount?: number;

  /**
   * How many placeholders there are.
   * @default - it follows from `workloads`
   */
  readonly replicas?: number;

  /**
   * The CPU that each placeholder keeps free.
   * @default - it follows from `workloads`; else none, and `memory` is required
   */
  readonly cpu?: Cpu;

  /**
   * The memory that each placeholder keeps free.
   * @default - it follows from `workloads`; else none, and `cpu` is required
   */
  readonly memory?: Size;

  /**
   * An image that sleeps, and runs as any user.
   * @default 'registry.k8s.io/pause:3.10'
   */
  readonly image?: string;

  /**
   * The name, namespace, labels and annotations of the Deployments. With `workloads`, each one's name follows this name.
   * @default - generated names, in the chart's namespace
   */
  readonly metadata?: ApiObjectMetadata;
}
