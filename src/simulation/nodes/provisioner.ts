import type { ProvisionerHost } from './host';
import type { Diagnosis } from '../scheduler/diagnosis';
import type { NodeInfo } from '../../inventory/node-info';
import { countBy, groupBy, sumOf } from '../../support/collections';
import type { Pod } from '../state/pods';

/** A pool's spare nodes in one zone. The first `started` of them run. */
interface Lane {
  readonly nodes: readonly NodeInfo[];
  started: number;

  /** The nodes that the zone had to begin with. */
  readonly given: number;
}

/** Starts a node from a pool when a pod fits nowhere and would fit there. */
export class NodeProvisioner {
  /** A zone in which no node can start. */
  public lostZone?: string;

  /** A pool could have grown, but has no spare node left. The drills are then run again with more. */
  public ranOutOfSpares = false;

  private readonly pools: readonly { readonly room: number; readonly lanes: readonly Lane[] }[];
  private readonly history: Lane[] = [];

  constructor(private readonly host: ProvisionerHost) {
    const spares = host.cluster.nodes.filter(({ spareOf }) => spareOf);
    const given = countBy(spares.length > 0 ? host.cluster.presentNodes() : [], ({ zone }) => zone);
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
        this.host.random.shuffled(pool.lanes).sort((a, b) => a.given + a.started - b.given - b.started),
      )
      .filter(
        ({ nodes, started }) =>
          started < nodes.length && (this.lostZone === undefined || nodes[0].zone !== this.lostZone),
      );
    const waiting = lanes.length > 0 ? this.host.unschedulablePods() : [];
    return waiting.length > 0 && lanes.some((lane) => this.startIfUseful(lane, waiting));
  }

  /** Why no pool adds a node for a pod that the scheduler refused. */
  public explain(_pod: Pod, diagnosis: Diagnosis): Diagnosis {
    return diagnosis;
  }

  /** Stops the latest nodes, which must hold no workload's pods. */
  public shrinkTo(startedNodes: number): void {
    for (const lane of this.history.splice(startedNodes)) {
      lane.started--;
      this.host.stopNode(lane.nodes[lane.started].index);
    }
  }

  private startIfUseful(lane: Lane, waiting: readonly Pod[]): boolean {
    const { scheduler } = this.host;
    const { index } = lane.nodes[lane.started++];
    this.history.push(lane);
    this.host.startNode(index);
    const useful = waiting.some((pod) => scheduler.fits(pod, index));
    if (!useful) this.shrinkTo(this.history.length - 1);
    return useful;
  }
}
