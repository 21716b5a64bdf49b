import { poolNodes } from './node-pools';
import { sumOf } from '../../support/collections';
import type { Catalog } from '../catalog';
import type { CheckInput } from '../input';
import type { NodeFacts } from '../node-info';
import { isJudged, type Workload } from '../workload';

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

  /** The nodes that pools always have, and the spare ones that they may start. */
  readonly nodes: readonly NodeFacts[];
  readonly notes: readonly string[];
}

export function poolsOf({ input: { nodePools, topologyKey }, given, workloads }: PoolContext): Pools {
  // A node for each pod, and for its replacement in a drill.
  const mostNeeded = 2 * sumOf(workloads.filter(isJudged), ({ replicas, maxReplicas }) => maxReplicas ?? replicas);
  const nodes = nodePools.flatMap((pool) => poolNodes(pool, given, topologyKey, mostNeeded));
  return { any: nodePools.length > 0, nodes, notes: [] };
}
