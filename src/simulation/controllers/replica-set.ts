import { countBy, groupBy } from '../../support/collections';
import type { Actor, EventLoop } from '../event-loop';
import { Phase, type Pod } from '../state/pods';

/** Ranking is linear, so a set ranks anew only when this share of it has gone. Up to 64 pods, that is at every deletion. */
const RANKING_LIFE = 1 / 64;

/** Keeps a number of equal pods. */
export class ReplicaSet implements Actor {
  public wanted = 0;
  public ready = 0;

  /** Those that are not being deleted. */
  public readonly active = new Set<Pod>();

  private victims: Pod[] = [];

  /** `related` are the pods of all the Deployment's ReplicaSets. */
  constructor(
    private readonly loop: EventLoop,
    private readonly related: ReadonlySet<Pod>,
    private readonly newPod: () => Pod,
  ) {}

  public scale(wanted: number): void {
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    this.loop.wake(this);
  }

  public sync(): void {
    while (this.active.size < this.wanted) {
      const pod = this.newPod();
      this.active.add(pod);
      this.loop.create(pod);
    }
    const excess = this.active.size - this.wanted;
    if (excess === 0) return;
    if (this.victims.length < excess) {
      this.victims = this.ranked().slice(-Math.max(excess, Math.floor(this.active.size * RANKING_LIFE)));
    }
    for (const pod of this.victims.splice(-excess)) this.loop.delete(pod);
  }

  public phaseChanged(pod: Pod, from: Phase): void {
    this.ready += Number(pod.phase === Phase.READY) - Number(from === Phase.READY);
    if (pod.phase >= Phase.TERMINATING && this.active.delete(pod) && this.active.size < this.wanted) {
      this.loop.wake(this);
    }
  }

  /** The last goes first: unscheduled, then not ready, then those that share a node with most related pods. Zones play no part. */
  private ranked(): Pod[] {
    const onNode = countBy(
      [...this.related].filter(({ phase }) => phase < Phase.TERMINATING),
      ({ node }) => node,
    );
    const ranks = groupBy(
      this.active,
      ({ phase, node }) => (Phase.READY - phase) * this.related.size + onNode.get(node)!,
    );
    return [...ranks].sort(([a], [b]) => a - b).flatMap(([, pods]) => this.loop.order.random.shuffled(pods));
  }
}
