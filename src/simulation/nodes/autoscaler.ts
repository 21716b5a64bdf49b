import type { ProvisionerHost } from './host';
import type { SpareNodes } from './spare-nodes';
import type { NodeGroup } from '../../inventory/nodes/node-group';
import { countBy } from '../../support/collections';
import type { Pod } from '../state/pods';

/** As cluster-autoscaler: starts a node on which a waiting pod would fit. */
export class Autoscaler {
  /** The nodes that each zone had to begin with. */
  private readonly nodesByZone: ReadonlyMap<string | undefined, number>;

  constructor(
    private readonly host: ProvisionerHost,
    private readonly spares: SpareNodes,
  ) {
    const nodes = host.pools.autoscaler.length > 0 ? host.cluster.presentNodes() : [];
    this.nodesByZone = countBy(nodes, ({ zone }) => zone);
  }

  /** Starts at most one node: from the first pool that helps, in the zone that has the fewest. */
  public grow(waiting: readonly Pod[]): boolean {
    const { pools, random } = this.host;
    const size = (group: NodeGroup): number => (this.nodesByZone.get(group.zone) ?? 0) + this.spares.startedOf(group);
    const chosen = pools.autoscaler
      .flatMap(({ groups }) => random.shuffled(groups).sort((a, b) => size(a) - size(b)))
      .find((group) => this.spares.canStart(group) && this.helps(group, waiting));
    if (chosen !== undefined) this.spares.start(chosen);
    return chosen !== undefined;
  }

  private helps(group: NodeGroup, waiting: readonly Pod[]): boolean {
    const { scheduler } = this.host;
    const node = this.spares.next(group)!;
    return (
      waiting.some(({ podClass }) => scheduler.isEligible(podClass, node.index)) &&
      this.spares.probe(node, () => waiting.some((pod) => scheduler.fits(pod, node.index)))
    );
  }
}
