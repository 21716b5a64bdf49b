import { Kubelets } from './kubelets';
import type { Order } from './order';
import type { Workload } from '../inventory/workload';
import { candidatesWanted } from '../kubernetes/node-sampling';
import { Preemption } from './scheduler/preemption';
import { SchedulingQueue } from './scheduler/queue';
import type { Scheduler } from './scheduler/scheduler';
import { TieBreaker } from './scheduler/ties';
import type { Cluster } from './state/cluster';
import { NO_NODE, Phase, type Pod, type SavedPod } from './state/pods';
import { QuotaUsage } from './state/quotas';
import { overlooksAntiAffinity } from '../kubernetes/failure-waits';
import type { MinorVersion } from '../kubernetes/version';

/** A control loop: it acts some time after it was woken. */
export interface Actor {
  /** Kept by the loop. */
  isAwake: boolean;
  sync(): void;
}

/** The life of pods. Controllers, the scheduler and kubelets each take one step at a time, in an order's sequence. */
export class EventLoop {
  public readonly quotas = new QuotaUsage();

  /** For each workload, the others whose pods it has preempted. */
  public readonly preempted = new Map<Workload, Set<Workload>>();

  /** Set once the starting state is made. Pods that are made after that count as young. */
  public drilling = false;

  private readonly awake: Actor[] = [];
  private readonly queue: SchedulingQueue;
  private readonly kubelets: Kubelets;
  private readonly ties: TieBreaker;
  private readonly preemption: Preemption;

  /** For each pod that is being preempted, the one that waits for its room, and all that one's victims. */
  private readonly nominations = new Map<Pod, { readonly nominee: Pod; readonly victims: readonly Pod[] }>();

  /** Pods that a quota has refused. They are tried again once `quotas.releases` has moved on from `triedAtRelease`. */
  private overQuota: Pod[] = [];
  private triedAtRelease = 0;

  /** Nothing has happened since the waiting pods were last looked at. */
  private retried = true;

  constructor(
    public readonly cluster: Cluster,
    public readonly scheduler: Scheduler,
    public readonly order: Order,
    lowestPriority: number,
    private readonly version?: MinorVersion,
  ) {
    scheduler.nextStart = order.random.below(cluster.size);
    this.queue = new SchedulingQueue(scheduler, order.random, cluster.size);
    this.kubelets = new Kubelets(cluster, order.random);
    this.ties = new TieBreaker(cluster.nodes, order);
    this.preemption = new Preemption(cluster, scheduler, order.random, lowestPriority);
  }

  public wake(actor: Actor): void {
    if (actor.isAwake) return;
    actor.isAwake = true;
    this.awake.push(actor);
  }

  /** Asks the API server for a pod. Its controller keeps asking for one that a quota refuses. */
  public create(pod: Pod): void {
    pod.young = this.drilling;
    pod.phase = Phase.REFUSED;
    if (pod.podClass.rejection !== undefined) return;
    if (this.quotas.exceededBy(pod.podClass) === undefined) {
      this.enqueue(pod);
    } else {
      this.overQuota.push(pod);
    }
  }

  /** Deletes gracefully. On an unreachable node that never ends. */
  public delete(pod: Pod): void {
    if (pod.phase <= Phase.PENDING) {
      this.quotas.release(pod);
      this.move(pod, Phase.GONE);
    } else if (pod.isActive) {
      this.cluster.retire(pod);
      this.move(pod, Phase.TERMINATING);
      this.finishDeleting(pod);
    }
  }

  /** Deletes by force, as is done to the pods of a Node that is gone. */
  public remove(pod: Pod): void {
    this.delete(pod);
    this.stop(pod);
  }

  public finishDeleting(pod: Pod): void {
    // A quota stops counting a pod that has outstayed its grace period.
    if (!this.cluster.isReachable(pod.node)) this.quotas.release(pod);
    this.kubelets.askToStop(pod);
  }

  /** Puts a pod where a saved one was, as if it had always been there. One that was terminating goes on so. */
  public adopt(pod: Pod, { node, phase }: SavedPod): void {
    if (phase === Phase.REFUSED) {
      pod.phase = Phase.REFUSED;
      if (pod.podClass.rejection === undefined) this.overQuota.push(pod);
      this.triedAtRelease = -1;
      return;
    }
    if (phase === Phase.PENDING) {
      this.enqueue(pod);
      return;
    }
    this.cluster.bind(pod, node);
    if (phase === Phase.TERMINATING) this.cluster.retire(pod);
    else this.quotas.charge(pod);
    // A pod that has not started may be waiting for its disk.
    if (phase === Phase.STARTING && pod.fault !== 'unready') this.kubelets.askToStart(pod);
    else this.kubelets.attach(pod);
    this.move(pod, phase);
  }

  /** Takes a pod away at once, without telling its owner. */
  public discard(pod: Pod): void {
    if (pod.node !== NO_NODE) this.leaveNode(pod);
    this.quotas.release(pod);
    this.setPhase(pod, Phase.GONE);
  }

  public isRunning(pod: Pod): boolean {
    return pod.phase === Phase.READY && this.cluster.isReachable(pod.node);
  }

  /** The pods for which the scheduler found no node. */
  public unschedulablePods(): Pod[] {
    return this.queue.unschedulablePods();
  }

  /** Runs until nothing is left to do, or for that many steps. */
  public run(steps = Infinity): void {
    this.retried = false;
    this.preemption.leastCosts.forget();
    let left = steps;
    while (left > 0 && this.step()) left--;
  }

  /** Draws the next step from those that are possible, each as likely as the order's pace makes it. */
  private step(): boolean {
    const { random, pace } = this.order;
    const { queue, kubelets } = this;
    const sync = this.awake.length > 0 ? 1 : 0;
    const schedule = sync + (queue.size > 0 ? pace.schedule : 0);
    const start = schedule + (kubelets.canStart ? pace.start : 0);
    const stop = start + (kubelets.canStop ? pace.stop : 0);
    const waiting = queue.unschedulableClasses + Number(this.overQuota.length > 0);
    if (stop === 0) {
      if (waiting > 0) this.retry(true);
      return queue.size > 0;
    }

    // A retry looks at every waiting class, so with many of them it comes less often.
    const retry = stop + (waiting > 0 && !this.retried ? pace.retry / waiting : 0);
    const draw = random.fraction() * retry;
    this.retried = draw >= stop;
    if (draw < sync) this.sync(random.take(this.awake));
    else if (draw < schedule) this.schedule(queue.take());
    else if (draw < start) this.start();
    else if (draw < stop) this.stop(kubelets.nextToStop());
    else this.retry(false);
    return true;
  }

  private sync(actor: Actor): void {
    actor.isAwake = false;
    actor.sync();
  }

  private enqueue(pod: Pod): void {
    pod.phase = Phase.PENDING;
    this.quotas.charge(pod);
    if (pod.fault !== 'unscheduled') this.queue.add(pod);
  }

  private schedule(pod: Pod): void {
    if (pod.phase !== Phase.PENDING) return;
    if (this.queue.isHopeless(pod)) {
      this.queue.markUnschedulable(pod);
      return;
    }
    const { size } = this.cluster;
    if (this.order.busy && candidatesWanted(size) < size) this.scheduler.nextStart = this.order.random.below(size);
    const best = this.scheduler.bestNodes(pod);
    if (best.length > 0) this.bind(pod, this.ties.pick(pod.podClass, best));
    else this.preemptFor(pod);
  }

  /** The pod takes its place at once, as its nomination would keep that for it, and starts when its victims are gone. */
  private preemptFor(pod: Pod): void {
    const candidate = this.preemption.choose(pod);
    if (candidate === undefined) {
      this.queue.markUnschedulable(pod);
      return;
    }
    pod.overlooked = overlooksAntiAffinity(this.version) && this.scheduler.isOnlyKeptOut(pod, candidate.node);
    const by = pod.owner!.workload;
    for (const victim of candidate.victims.filter(({ isActive }) => isActive)) {
      const { workload } = victim.owner!;
      if (workload !== by) this.preempted.set(by, (this.preempted.get(by) ?? new Set<Workload>()).add(workload));
      this.delete(victim);
    }
    for (const victim of candidate.victims) this.nominations.set(victim, { nominee: pod, victims: candidate.victims });
    this.bind(pod, candidate.node, candidate.victims);
  }

  /** A nomination keeps no room against a pod of higher priority. If one that may not preempt fits there, the two race. */
  private contest(nominee: Pod): void {
    const rivals = this.queue.patientAbove(nominee.podClass.priority);
    if (rivals.length === 0 || nominee.phase !== Phase.STARTING) return;
    const { cluster, scheduler } = this;
    const isContested = cluster.dryRun(() => {
      cluster.unbind(nominee);
      const fits = rivals.some((rival) => scheduler.fits(rival, nominee.node));
      cluster.bind(nominee, nominee.node);
      return fits;
    });
    // Its replacement joins the queue as it would itself.
    if (isContested) this.remove(nominee);
  }

  private bind(pod: Pod, node: number, victims?: readonly Pod[]): void {
    this.queue.markScheduled(pod);
    this.cluster.bind(pod, node);
    this.move(pod, Phase.STARTING);
    this.kubelets.askToStart(pod, victims);
  }

  private start(): void {
    const pod = this.kubelets.startOne();
    if (pod === undefined) return;
    this.move(pod, Phase.READY);
    this.preemption.leastCosts.forget();
  }

  private stop(pod: Pod): void {
    if (pod.phase !== Phase.TERMINATING) return;
    const nomination = this.nominations.get(pod);
    this.leaveNode(pod);
    this.quotas.release(pod);
    this.move(pod, Phase.GONE);
    if (nomination?.victims.every(({ phase }) => phase === Phase.GONE)) this.contest(nomination.nominee);
  }

  private leaveNode(pod: Pod): void {
    this.cluster.unbind(pod);
    this.kubelets.release(pod);
    this.nominations.delete(pod);
  }

  private retry(allElseSettled: boolean): void {
    this.queue.retry(allElseSettled);
    if (this.triedAtRelease === this.quotas.releases) return;
    this.triedAtRelease = this.quotas.releases;
    const refused = this.order.random.shuffled(this.overQuota.filter(({ phase }) => phase === Phase.REFUSED));
    this.overQuota = [];
    for (const pod of refused) {
      if (this.quotas.exceededBy(pod.podClass) !== undefined) {
        this.overQuota.push(pod);
        continue;
      }
      this.enqueue(pod);
      pod.owner?.phaseChanged(pod, Phase.REFUSED);
    }
  }

  private move(pod: Pod, phase: Phase): void {
    const from = pod.phase;
    this.setPhase(pod, phase);
    pod.owner?.phaseChanged(pod, from);
  }

  private setPhase(pod: Pod, phase: Phase): void {
    const change = Number(phase === Phase.READY) - Number(pod.phase === Phase.READY);
    if (change !== 0) for (const budget of pod.budgets) budget.healthy += change;
    pod.phase = phase;
  }
}
