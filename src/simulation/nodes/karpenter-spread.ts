// Topology spread as Karpenter counts it. Unlike the scheduler, it counts domains that have no node yet.
import type { NodeInfo } from '../../inventory/node-info';
import { requiredSelections } from '../../inventory/nodes/karpenter/demand';
import type { KarpenterPool } from '../../inventory/nodes/karpenter/offers';
import { repellingTaint } from '../../kubernetes/tolerations';
import type { PodSpec } from '../../kubernetes/types';
import { HOSTNAME_LABEL } from '../../kubernetes/well-known';
import type { Spread } from '../scheduler/spread';

/** One spread constraint of a pod. */
export class KarpenterSpread {
  /** The domains that NodePools offer and the pod's own selectors do not rule out, each with its number in the topology. */
  private readonly offered: ReadonlyMap<string, number>;

  constructor(
    public readonly spread: Spread,
    spec: PodSpec,
    pools: readonly KarpenterPool[],
  ) {
    const { topologyKey, nodeTaintsPolicy } = spread.constraint;
    const selections = requiredSelections(spec);
    // A NodePool's domains count even where the pod's selector rules that NodePool out by another label.
    const domains = pools
      .filter(({ taints }) => nodeTaintsPolicy !== 'Honor' || repellingTaint(spec, taints) === undefined)
      .flatMap((pool) => pool.domainsOf(topologyKey))
      .filter((domain) => selections.some((selection) => selection.allows(topologyKey, domain)));
    this.offered = new Map(domains.map((domain) => [domain, spread.counter.topology.values.indexOf(domain)]));
  }

  public podsBeside({ index }: NodeInfo): number {
    const { counts, topology } = this.spread.counter;
    return counts[topology.domainOf[index]];
  }

  public allows(node: NodeInfo): boolean {
    const { constraint, countsItself } = this.spread;
    return this.podsBeside(node) + Number(countsItself) - this.minimum() <= constraint.maxSkew;
  }

  /** The pods in each domain that counts. */
  public counts(): Map<string, number> {
    const { counter, eligibleDomains } = this.spread;
    const counts = new Map<string, number>();
    for (const [value, domain] of this.offered) counts.set(value, counter.counts[domain] ?? 0);
    eligibleDomains.nodesIn.forEach((nodes, domain) => {
      if (nodes > 0) counts.set(counter.topology.values[domain], counter.counts[domain]);
    });
    return counts;
  }

  public minimum(): number {
    const { topologyKey, minDomains = 1 } = this.spread.constraint;
    // There can always be one more node.
    if (topologyKey === HOSTNAME_LABEL) return 0;
    const counts = this.counts();
    return counts.size < minDomains ? 0 : Math.min(...counts.values());
  }
}
