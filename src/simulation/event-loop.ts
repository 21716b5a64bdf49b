import type { Order } from './order';
import { candidatesWanted } from '../kubernetes/node-sampling';
import type { Scheduler } from './scheduler/scheduler';
import type { Cluster } from './state/cluster';
import { NodeState } from './state/node-state';
import { NO_NODE, Phase, type Pod, type PodClass } from './state/pods';
import { cached } from '../support/collections';

/** A control loop: it acts some time after it was woken. */
export interface Actor {
  sync(): void;
}

/** Pods of one class that were refused, and the scheduler's prospects for them at the time. */
interface Parked {
  readonly pods: Pod[];
  readonly prospects: number;
}

/** The life of pods. Controllers, the scheduler and kubelets each take one step at a time, in an order's sequence. */
export class EventLoop {
  private readonly awake: Actor[] = [];
  private readonly isAwake = new Set<Actor>();
  private readonly queue: Pod[] = [];
  private readonly starting: Pod[] = [];
  private readonly stopping: Pod[] = [];
  private readonly parked = new Map<PodClass, Parked>();
  private readonly lastNode = new Map<PodClass, number>();

  /** Nothing has happened since the parked pods were last looked at. */
  private parkedReviewed = true;

  constructor(
    public readonly cluster: Cluster,
    public readonly scheduler: Scheduler,
    public readonly order: Order,
  ) {
    scheduler.nextStart = order.random.below(cluster.size);
  }

  public wake(actor: Actor): void {
    if (this.isAwake.has(actor)) return;
    this.isAwake.add(actor);
    this.awake.push(actor);
  }

  public create(pod: Pod): void {
    this.queue.push(pod);
  }

  /** Deletes gracefully. On an unreachable node that never ends. */
  public delete(pod: Pod): void {
    if (pod.phase === Phase.PENDING) {
      this.move(pod, Phase.GONE);
    } else if (pod.phase < Phase.TERMINATING) {
      this.cluster.retire(pod);
      this.move(pod, Phase.TERMINATING);
      if (this.isReachable(pod.node)) this.stopping.push(pod);
    }
  }

  /** Puts a pod on a node, ready, as if it had always been there. */
  public adopt(pod: Pod, node: number): void {
    this.cluster.bind(pod, node);
    this.move(pod, Phase.READY);
  }

  /** Takes a pod away at once, without telling its owner. */
  public discard(pod: Pod): void {
    if (pod.node !== NO_NODE) this.cluster.unbind(pod);
    pod.phase = Phase.GONE;
  }

  public isRunning(pod: Pod): boolean {
    return pod.phase === Phase.READY && this.isReachable(pod.node);
  }

  /** The pods that wait for a node. */
  public refusedPods(): Pod[] {
    return [...this.parked.values()].flatMap(({ pods }) => pods.filter(({ phase }) => phase === Phase.PENDING));
  }

  /** Runs until nothing is left to do, or for that many steps. */
  public run(steps = Infinity): void {
    this.parkedReviewed = false;
    for (let left = steps; left > 0 && this.step(); left--);
  }

  private step(): boolean {
    const { random, pace } = this.order;
    const sync = this.awake.length > 0 ? 1 : 0;
    const schedule = sync + (this.queue.length > 0 ? pace.schedule : 0);
    const start = schedule + (this.starting.length > 0 ? pace.start : 0);
    const stop = start + (this.stopping.length > 0 ? pace.stop : 0);
    // A review looks at every parked class, so with many of them it comes less often.
    const review = stop + (this.parked.size > 0 && !this.parkedReviewed ? pace.retry / this.parked.size : 0);
    if (review === 0) return false;

    const draw = random.fraction() * review;
    this.parkedReviewed = draw >= stop;
    if (draw < sync) this.sync(random.take(this.awake));
    else if (draw < schedule) this.schedule(random.take(this.queue));
    else if (draw < start) this.start(random.take(this.starting));
    else if (draw < stop) this.stop(random.take(this.stopping));
    else this.reviewParked();
    return true;
  }

  private sync(actor: Actor): void {
    this.isAwake.delete(actor);
    actor.sync();
  }

  private schedule(pod: Pod): void {
    if (pod.phase !== Phase.PENDING) return;
    const { podClass } = pod;
    // A pod without volumes fares no better than one of its class that was just refused.
    const hopeless =
      pod.volumes.length === 0 && this.parked.get(podClass)?.prospects === this.scheduler.prospects(podClass);
    const best = hopeless ? [] : this.search(pod);
    if (best.length === 0) {
      cached(this.parked, podClass, () => ({ pods: [], prospects: this.scheduler.prospects(podClass) })).pods.push(pod);
      return;
    }
    this.cluster.bind(pod, this.breakTie(podClass, best as Int32Array));
    this.move(pod, Phase.STARTING);
    if (this.isReachable(pod.node)) this.starting.push(pod);
  }

  private search(pod: Pod): Int32Array {
    const { size } = this.cluster;
    if (this.order.busy && candidatesWanted(size) < size) this.scheduler.nextStart = this.order.random.below(size);
    return this.scheduler.bestNodes(pod);
  }

  private breakTie(podClass: PodClass, tied: Int32Array): number {
    const offset = this.order.random.below(tied.length);
    if (!this.order.crowds) return tied[offset];
    const { nodes } = this.cluster;
    const last = this.lastNode.get(podClass) ?? tied[offset];
    let chosen = tied.includes(last) ? last : undefined;
    for (let i = 0; i < tied.length && chosen === undefined; i++) {
      const node = tied[(offset + i) % tied.length];
      if (nodes[node].zone === nodes[last].zone) chosen = node;
    }
    this.lastNode.set(podClass, (chosen ??= tied[offset]));
    return chosen;
  }

  private start(pod: Pod): void {
    if (pod.phase === Phase.STARTING) this.move(pod, Phase.READY);
  }

  private stop(pod: Pod): void {
    this.cluster.unbind(pod);
    this.move(pod, Phase.GONE);
  }

  private reviewParked(): void {
    for (const [podClass, { pods, prospects }] of this.parked) {
      if (prospects === this.scheduler.prospects(podClass)) continue;
      this.parked.delete(podClass);
      for (const pod of pods) this.queue.push(pod);
    }
  }

  private move(pod: Pod, phase: Phase): void {
    const from = pod.phase;
    pod.phase = phase;
    pod.owner?.phaseChanged(pod, from);
  }

  private isReachable(node: number): boolean {
    return this.cluster.nodeStates[node] !== NodeState.UNREACHABLE;
  }
}
