import { countBy, groupBy } from '../../support/collections';
import type { Actor, EventLoop } from '../event-loop';
import { type Fault, Phase, type Pod } from '../state/pods';

/** Ranking takes a pass over all pods, so one ranking serves this share of them. Up to 64 pods, each deletion has its own. */
const RANKING_LIFE = 1 / 64;

const NO_PODS: readonly Pod[] = [];

/** Keeps a number of equal pods. */
export class ReplicaSet implements Actor {
  public wanted = 0;
  public ready = 0;
  public isAwake = false;

  /** Those that are not being deleted. */
  public readonly active = new Set<Pod>();

  /** The faults of lost pods, which their replacements will have. */
  private readonly inherited: Fault[] = [];
  private victims: Pod[] = [];

  /** `related` are the pods of all the Deployment's ReplicaSets. */
  constructor(
    private readonly loop: EventLoop,
    private readonly related: ReadonlySet<Pod>,
    private readonly create: (fault: Fault | undefined) => void,
  ) {}

  public scale(wanted: number): void {
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    this.loop.wake(this);
  }

  public wantWhatItHas(): void {
    this.wanted = this.active.size;
    this.inherited.length = 0;
  }

  public sync(): void {
    while (this.active.size < this.wanted) this.create(this.inherited.pop());
    const excess = this.active.size - this.wanted;
    if (excess === 0) return;
    this.victims = this.victims.filter(({ isActive }) => isActive);
    if (this.victims.length < excess) {
      this.victims = this.ranked().slice(-Math.max(excess, Math.floor(this.active.size * RANKING_LIFE)));
    }
    for (const pod of this.victims.splice(-excess)) this.loop.delete(pod);
  }

  public phaseChanged(pod: Pod, from: Phase): void {
    this.ready += Number(pod.phase === Phase.READY) - Number(from === Phase.READY);
    if (pod.isActive || !this.active.delete(pod) || this.active.size >= this.wanted) return;
    if (pod.fault !== undefined) this.inherited.push(pod.fault);
    this.loop.wake(this);
  }

  /**
   * The last goes first: unscheduled, then not ready, then those that share a node with the most related pods,
   * then the younger. Zones play no part.
   */
  private ranked(): Pod[] {
    const onNode = countBy(this.related, ({ isActive, node }) => (isActive ? node : undefined));
    const ranks = groupBy(this.active, ({ phase, node, young }) => {
      const crowding = (Phase.READY - phase) * this.related.size + onNode.get(node)!;
      return 2 * crowding + Number(young);
    });
    const ascending = [...ranks.keys()].sort((a, b) => a - b);
    return NO_PODS.concat(...ascending.map((rank) => this.loop.order.random.shuffled(ranks.get(rank)!)));
  }
}
