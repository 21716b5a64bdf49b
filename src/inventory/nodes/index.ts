import { karpenterPools, notesOn } from './karpenter';
import type { KarpenterPool } from './karpenter/offers';
import { type NodeGroup, NodeMaker } from './node-group';
import { type AutoscalerPool, autoscalerPool } from './node-pools';
import type { Catalog } from '../catalog';
import type { CheckInput } from '../input';
import type { NodeFacts } from '../node-info';
import { hasPods, isDaemon, type Workload } from '../workload';

export interface PoolContext {
  readonly input: CheckInput;
  readonly catalog: Catalog;

  /** The cluster's own nodes. */
  readonly given: readonly NodeFacts[];
  readonly workloads: readonly Workload[];

  /** From 0. It grows each time that the drills ran out of spare nodes. */
  readonly attempt: number;
}

export interface Pools {
  readonly any: boolean;

  /** In the order in which they are tried. */
  readonly autoscaler: readonly AutoscalerPool[];
  readonly karpenter: readonly KarpenterPool[];
  readonly groups: readonly NodeGroup[];

  /** The nodes that pools always have, and the spare ones that they may start. */
  readonly nodes: readonly NodeFacts[];
  readonly notes: readonly string[];
}

export function poolsOf({ input, catalog, given, workloads, attempt }: PoolContext): Pools {
  const { nodePools, topologyKey } = input;
  const maker = new NodeMaker(given);
  const users = workloads.filter((workload) => hasPods(workload) && !isDaemon(workload));
  const daemons = workloads.filter(isDaemon);
  const autoscaler = nodePools.map((pool) => autoscalerPool(pool, { given, users, topologyKey, maker }));
  const karpenter = karpenterPools({ input, catalog, given, users, daemons, maker });

  const all = [...autoscaler, ...karpenter];
  const groups = all.flatMap((pool) => pool.groups);
  return {
    any: all.length > 0,
    autoscaler,
    karpenter,
    groups,
    nodes: [...all.flatMap(({ nodes }) => nodes), ...maker.spares(groups, attempt)],
    notes: notesOn(karpenter),
  };
}
