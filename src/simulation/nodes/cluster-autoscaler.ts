import { type NodeInfo } from '../../inventory/nodes/node-info';
import { countBy, groupBy, sumOf } from '../../support/collections';
import { startDaemons } from '../controllers/daemon-set';
import type { EventLoop } from '../event-loop';
import { NodeState } from '../state/node-state';
import type { Pod, PodClass } from '../state/pods';

/** A pool's spare nodes in one zone. The first `started` of them run. */
interface Lane {
  readonly nodes: readonly NodeInfo[];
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

  constructor(
    private readonly loop: EventLoop,
    private readonly daemons: readonly PodClass[],
  ) {
    const spares = loop.cluster.nodes.filter(({ spareOf }) => spareOf);
    const given = countBy(spares.length > 0 ? loop.cluster.presentNodes() : [], ({ zone }) => zone);
    this.pools = [...groupBy(spares, ({ spareOf }) => spareOf!)].map(([{ room }, nodes]) => ({
      room,
      lanes: [...groupBy(nodes, ({ zone }) => zone)].map(([zone, inZone]) => ({
        nodes: inZone,
        started: 0,
        given: given.get(zone) ?? 0,
      })),
    }));
  }

  public get startedNodes(): number {
    return this.history.length;
  }

  /** Starts at most one node: from the first pool that helps, in the zone that has the fewest. */
  public grow(): boolean {
    const lanes = this.pools
      .filter(({ room, lanes: all }) => sumOf(all, ({ started }) => started) < room)
      .flatMap((pool) =>
        this.loop.order.random.shuffled(pool.lanes).sort((a, b) => a.given + a.started - b.given - b.started),
      )
      .filter(
        ({ nodes, started }) =>
          started < nodes.length && (this.lostZone === undefined || nodes[0].zone !== this.lostZone),
      );
    const waiting = lanes.length > 0 ? this.loop.refusedPods() : [];
    return waiting.length > 0 && lanes.some((lane) => this.startIfUseful(lane, waiting));
  }

  /** Stops the latest nodes, which must hold no workload's pods. */
  public shrinkTo(startedNodes: number): void {
    const { cluster } = this.loop;
    for (const lane of this.history.splice(startedNodes)) {
      const { index } = lane.nodes[--lane.started];
      for (const daemon of [...cluster.podsOn[index]]) cluster.unbind(daemon);
      cluster.setNodeState(index, NodeState.ABSENT);
    }
  }

  private startIfUseful(lane: Lane, waiting: readonly Pod[]): boolean {
    const { cluster, scheduler } = this.loop;
    const { index } = lane.nodes[lane.started++];
    this.history.push(lane);
    cluster.setNodeState(index, NodeState.UP);
    startDaemons(this.daemons, index, cluster, scheduler);
    const useful = waiting.some((pod) => scheduler.fits(pod, index));
    if (!useful) this.shrinkTo(this.history.length - 1);
    return useful;
  }
}
