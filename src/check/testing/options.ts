import type { Size } from 'cdk8s';
import type { Cpu } from '../../constructs/cdk8s/plus';
import type { NodePoolTaint } from '../../kubernetes/node-pool';
import type { NodeProvider } from '../../policy/options';

/** What some nodes of a `TestCluster` are like. */
export interface TestNodeOptions {
  /**
   * The CPU that each node has for pods.
   * @default Cpu.units(4)
   */
  readonly cpu?: Cpu;

  /**
   * The memory that each node has for pods.
   * @default Size.gibibytes(16)
   */
  readonly memory?: Size;

  /**
   * How many pods each node may run.
   * @default 110
   */
  readonly maxPods?: number;

  /**
   * What else each node has for pods, as in `{ 'nvidia.com/gpu': '1' }`.
   * @default - 100Gi of `ephemeral-storage`
   */
  readonly otherResources?: { [name: string]: string };

  /**
   * Labels of the nodes, besides hostname and zone.
   * @default - `kubernetes.io/os: linux` and `kubernetes.io/arch: amd64`, which these may replace
   */
  readonly labels?: { [key: string]: string };

  /**
   * Taints of the nodes.
   * @default - none, but for the one that AKS puts on spot nodes
   */
  readonly taints?: NodePoolTaint[];

  /**
   * How many spot nodes each zone has besides the others. It needs `provider`.
   * @default - none
   */
  readonly spotNodes?: { [zone: string]: number };

  /**
   * Whose labels tell the spot nodes from the others.
   * @default - the nodes have no provider's labels
   */
  readonly provider?: NodeProvider;
}

/** Options of `TestCluster.zones`. */
export interface TestClusterOptions extends TestNodeOptions {
  /**
   * The cluster's version, such as `1.31`.
   * @default - the app's `kubernetesVersion`, where it states one
   */
  readonly kubernetesVersion?: string;
}
