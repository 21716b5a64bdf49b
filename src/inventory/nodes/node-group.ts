import type { Amounts, Pool } from './pool';
import { mayUseNode } from '../../kubernetes/node-selection';
import { amountOf } from '../../kubernetes/pod-requests';
import type { Provider } from '../../kubernetes/providers';
import { labelValue } from '../../kubernetes/selectors';
import type { Labels, PodSpec, ResourceList, Taint } from '../../kubernetes/types';
import { HOSTNAME_LABEL } from '../../kubernetes/well-known';
import { maxOf } from '../../support/collections';
import type { NodeFacts } from '../node-info';
import type { Workload } from '../workload';

/** The kubelet's default. */
export const DEFAULT_MAX_PODS = 110;

/** No pool says how much disk its nodes have, so they get more than a pod asks for. */
export const AMPLE_STORAGE = '1Pi';

const FIRST_SPARES = 8;
const GROWTH_PER_ATTEMPT = 4;

/** Nodes that a pool can start, and that differ in their names alone. */
export interface NodeGroup {
  readonly pool: Pool;
  readonly provider?: Provider;
  readonly zone?: string;
  readonly labels: Labels;
  readonly taints: readonly Taint[];
  readonly allocatable: ResourceList;

  /** What one node counts towards the pool's limits. */
  readonly capacity: Amounts;

  /** The workloads for whose pods one may be started. */
  readonly users: Set<Workload>;

  /** How many nodes their pods are likely to need, where the size of the nodes is known. */
  readonly demand?: number;

  /** The names of its spare nodes, in the order in which they start. */
  readonly spares: string[];
}

/** A group, before it has spare nodes. */
export function nodeGroup(nodes: Omit<NodeGroup, 'zone' | 'spares'>, topologyKey: string): NodeGroup {
  const { pool, provider, labels, taints, allocatable, capacity, users, demand } = nodes;
  const zone = labelValue(labels, topologyKey);
  return { pool, provider, zone, labels, taints, allocatable, capacity, users, demand, spares: [] };
}

/** Whether a pod's selectors and tolerations allow the nodes of a group. */
export function mayUseGroup(spec: PodSpec, { labels, taints }: Pick<NodeGroup, 'labels' | 'taints'>): boolean {
  return mayUseNode(spec, { name: '', labels: { ...labels, [HOSTNAME_LABEL]: '' }, taints, unschedulable: false });
}

export function capacityOf(resources: ResourceList): Amounts {
  const amounts = Object.entries(resources).map(([name, quantity]) => [name, amountOf(name, quantity)]);
  return { ...Object.fromEntries(amounts), nodes: 1 };
}

/** How many nodes of a group its pool's limits allow, if the pool starts no others. */
export function roomFor({ pool, capacity }: NodeGroup): number {
  const rooms = Object.entries(pool.limits).map(([resource, limit]) => {
    const left = limit - (pool.used[resource] ?? 0) + (pool.usedBySpot?.[resource] ?? 0);
    if (left < 0) return 0;
    return capacity[resource] ? Math.floor(left / capacity[resource]) : Infinity;
  });
  return Math.min(...rooms);
}

/** Makes the nodes of groups, each with a name that no other node has. */
export class NodeMaker {
  private readonly taken: Set<string>;
  private readonly serials = new Map<string, number>();

  constructor(given: readonly NodeFacts[]) {
    this.taken = new Set(given.map(({ name }) => name));
  }

  public node({ pool, provider, zone, labels, taints, allocatable }: NodeGroup): NodeFacts {
    const name = this.freeName(zone === undefined ? pool.name : `${pool.name}-${zone}`);
    return { name, labels: { ...labels, [HOSTNAME_LABEL]: name }, taints, unschedulable: false, allocatable, provider };
  }

  /**
   * The drills cost more with every node, started or not. So a group begins with the spare nodes that it is likely to
   * need, whatever its limits. They come one of each group in turn, which keeps those that start near the front.
   */
  public spares(groups: readonly NodeGroup[], attempt: number): NodeFacts[] {
    const wanted = new Map(groups.map((group) => [group, sparesWanted(group, attempt)]));
    const rounds = maxOf(wanted.values(), (count) => count);
    const nodes: NodeFacts[] = [];
    for (let round = 0; round < rounds; round++) {
      for (const [group, count] of wanted) {
        if (round >= count) continue;
        const node = { ...this.node(group), spareOf: group.pool };
        group.spares.push(node.name);
        nodes.push(node);
      }
    }
    return nodes;
  }

  private freeName(prefix: string): string {
    let serial = (this.serials.get(prefix) ?? 0) + 1;
    while (this.taken.has(`${prefix}-${serial}`)) serial++;
    this.serials.set(prefix, serial);
    this.taken.add(`${prefix}-${serial}`);
    return `${prefix}-${serial}`;
  }
}

function sparesWanted(group: NodeGroup, attempt: number): number {
  let pods = 0;
  for (const { replicas, maxReplicas = 0, live } of group.users) pods += Math.max(replicas, maxReplicas, live.length);
  // A node for each pod and for its replacement is nearly always enough. Where it is not, the next attempt has more.
  const enough = (2 * pods + 1) * (attempt + 1);
  return Math.min(roomFor(group), enough, Math.max(FIRST_SPARES, group.demand ?? 0) * GROWTH_PER_ATTEMPT ** attempt);
}
