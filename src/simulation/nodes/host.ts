import type { Pools } from '../../inventory/nodes';
import type { Random } from '../random';
import type { Scheduler } from '../scheduler/scheduler';
import type { Cluster } from '../state/cluster';
import type { Pod } from '../state/pods';

/** What a provisioner may see of a trial, and do to it. */
export interface ProvisionerHost {
  readonly cluster: Cluster;
  readonly scheduler: Scheduler;
  readonly random: Random;
  readonly pools: Pools;
  readonly nodeNumbers: ReadonlyMap<string, number>;

  /** The pods that the scheduler has refused, but for those of DaemonSets. */
  unschedulablePods(): Pod[];

  /** Brings a node up, with its DaemonSets' pods and mirror pods on it. */
  startNode(node: number): void;

  /** Removes a node that holds no other pods than those. */
  stopNode(node: number): void;
}
