import type { NodeInfo } from '../../inventory/node-info';
import type { Order } from '../order';
import type { PodClass } from '../state/pods';

/** Picks one of the nodes that tie for the best score. */
export class TieBreaker {
  private readonly lastNode = new Map<PodClass, number>();

  constructor(
    private readonly nodes: readonly NodeInfo[],
    private readonly order: Order,
  ) {}

  public pick(podClass: PodClass, tied: Int32Array): number {
    const offset = this.order.random.below(tied.length);
    if (!this.order.crowds) return tied[offset];
    const chosen = this.nearest(this.lastNode.get(podClass) ?? tied[offset], tied, offset);
    this.lastNode.set(podClass, chosen);
    return chosen;
  }

  /** The same node, or else one in its zone, or else any. */
  private nearest(last: number, tied: Int32Array, offset: number): number {
    if (tied.includes(last)) return last;
    for (let i = 0; i < tied.length; i++) {
      const node = tied[(offset + i) % tied.length];
      if (this.nodes[node].zone === this.nodes[last].zone) return node;
    }
    return tied[offset];
  }
}
