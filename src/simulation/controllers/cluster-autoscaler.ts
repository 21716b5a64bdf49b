import { startDaemons } from './daemon-set';
import { countBy, groupBy, sumOf } from '../../support/collections';
import { Condition, type SimNode } from '../nodes';
import type { Pod, PodClass } from '../pods';
import type { World } from '../world';

/** A pool's spare nodes in one zone. The first `started` of them run. */
interface Lane {
  readonly nodes: readonly SimNode[];
  started: number;

  /** The nodes that the zone had to begin with. */
  readonly given: number;
}

/** Starts a node from a pool when a pod fits nowhere and would fit there. */
export class ClusterAutoscaler {
  /** A zone in which no node can start. */
  public lostZone?: string;

  private readonly pools: readonly { readonly room: number; readonly lanes: readonly Lane[] }[];
  private readonly history: Lane[] = [];

  constructor(private readonly world: World, private readonly daemons: readonly PodClass[]) {
    const spares = world.cluster.nodes.filter(({ spareOf }) => spareOf);
    const given = countBy(spares.length > 0 ? world.cluster.presentNodes() : [], ({ zone }) => zone);
    this.pools = [...groupBy(spares, ({ spareOf }) => spareOf!)].map(([{ room }, nodes]) => ({
      room,
      lanes: [...groupBy(nodes, ({ zone }) => zone)].map(([zone, inZone]) => ({ nodes: inZone, started: 0, given: given.get(zone) ?? 0 })),
    }));
  }

  public get startedNodes(): number {
    return this.history.length;
  }

  /** Starts at most one node: from the first pool that helps, in the zone that has the fewest. */
  public grow(): boolean {
    const lanes = this.pools.filter(({ room, lanes: all }) => sumOf(all, ({ started }) => started) < room)
      .flatMap((pool) => this.world.order.random.shuffled(pool.lanes).sort((a, b) => a.given + a.started - b.given - b.started))
      .filter(({ nodes, started }) => started < nodes.length && (this.lostZone === undefined || nodes[0].zone !== this.lostZone));
    const waiting = lanes.length > 0 ? this.world.refusedPods() : [];
    return waiting.length > 0 && lanes.some((lane) => this.startIfUseful(lane, waiting));
  }

  /** Stops the latest nodes, which must hold no workload's pods. */
  public shrinkTo(startedNodes: number): void {
    const { cluster } = this.world;
    for (const lane of this.history.splice(startedNodes)) {
      const { index } = lane.nodes[--lane.started];
      for (const daemon of [...cluster.podsOn[index]]) cluster.unbind(daemon);
      cluster.setCondition(index, Condition.SPARE);
    }
  }

  private startIfUseful(lane: Lane, waiting: readonly Pod[]): boolean {
    const { cluster, scheduler } = this.world;
    const { index } = lane.nodes[lane.started++];
    this.history.push(lane);
    cluster.setCondition(index, Condition.UP);
    startDaemons(this.daemons, index, cluster, scheduler);
    const useful = waiting.some((pod) => scheduler.fits(pod, index));
    if (!useful) this.shrinkTo(this.history.length - 1);
    return useful;
  }
}
