// What the node controller does about nodes that have gone silent.
import type { NodeInfo } from '../../inventory/node-info';
import { SECONDS_BETWEEN_SLOWED_TAINTS, SECONDS_BETWEEN_TAINTS, secondsToNotice } from '../../kubernetes/failure-waits';
import { labelValue } from '../../kubernetes/selectors';
import type { MinorVersion } from '../../kubernetes/version';
import { cloudZoneOf } from '../../kubernetes/zones';
import { countBy, groupBy } from '../../support/collections';

const UNHEALTHY_ZONE_SHARE = 0.55;
const MIN_UNHEALTHY_NODES = 3;
const LARGE_ZONE_NODES = 50;
const EXCLUDED_LABEL = 'node.kubernetes.io/exclude-disruption';

type CloudZone = string | undefined;

function counts({ labels }: NodeInfo): boolean {
  return labelValue(labels, EXCLUDED_LABEL) === undefined;
}

/** The lost nodes of one cloud zone, which wait in a line for the taint that evicts their pods. */
export interface TaintQueue {
  readonly nodes: number;

  /** When the first gets it, and the time to each next one. */
  readonly first: number;
  readonly interval: number;
}

export class NodeController {
  private readonly sizes: ReadonlyMap<CloudZone, number>;
  private readonly down: ReadonlyMap<CloudZone, number>;
  private readonly up: number;

  /** Without `hasAllNodes`, the cluster has others than those that are `present`. */
  constructor(
    present: readonly NodeInfo[],
    private readonly hasAllNodes: boolean,
    private readonly version?: MinorVersion,
  ) {
    const counted = present.filter(counts);
    this.sizes = countBy(counted, cloudZoneOf);
    this.down = countBy(
      counted.filter(({ down }) => down),
      cloudZoneOf,
    );
    this.up = counted.filter(({ down }) => !down).length;
  }

  /** The queue of each of the nodes that go silent. A node from which nothing is evicted has none. */
  public queuesFor(lost: readonly NodeInfo[]): Map<number, TaintQueue> {
    const queues = new Map<number, TaintQueue>();
    const silent = lost.filter(({ down }) => !down);
    // With every zone down, it takes itself to be the one that is cut off.
    if (this.hasAllNodes && this.up > 0 && silent.filter(counts).length === this.up) return queues;
    for (const [zone, nodes] of groupBy(silent, cloudZoneOf)) {
      const interval = this.intervalIn(zone, nodes.filter(counts).length);
      if (interval === undefined) continue;
      const queue = { nodes: nodes.length, first: secondsToNotice(this.version), interval };
      for (const { index } of nodes) queues.set(index, queue);
    }
    return queues;
  }

  /** It slows down in a zone of which most nodes are down, but not all, and stops if that zone is small. */
  private intervalIn(zone: CloudZone, newlyDown: number): number | undefined {
    const size = this.sizes.get(zone) ?? 0;
    const down = newlyDown + (this.down.get(zone) ?? 0);
    if (down < MIN_UNHEALTHY_NODES || down === size || down / size < UNHEALTHY_ZONE_SHARE) {
      return SECONDS_BETWEEN_TAINTS;
    }
    return size > LARGE_ZONE_NODES ? SECONDS_BETWEEN_SLOWED_TAINTS : undefined;
  }
}
