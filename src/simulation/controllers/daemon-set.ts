import { Controller, type ControllerContext } from './controller';
import { scaled } from '../../kubernetes/percentages';
import { cached } from '../../support/collections';
import { type Fault, Phase, type Pod } from '../state/pods';

/** Keeps a pod on each of its nodes, and replaces them a few nodes at a time. */
export class DaemonSetController extends Controller {
  private readonly podsByNode = new Map<number, Pod[]>();
  private readonly faults = new Map<number, Fault>();

  /** The nodes on which something has changed since the last sync. */
  private readonly dirty = new Set<number>();

  /** The nodes that have a ready pod of an older template and no other. */
  private readonly outdated = new Set<number>();

  /** The nodes that count against `maxUnavailable` or `maxSurge`. */
  private readonly inProgress = new Set<number>();

  /** `nodes` should run a pod. */
  constructor(
    context: ControllerContext,
    private readonly nodes: ReadonlySet<number>,
  ) {
    super(context);
  }

  public apply(): void {
    super.apply();
    this.reviewAll();
  }

  public changeTemplate(): void {
    super.changeTemplate();
    this.faults.clear();
    this.reviewAll();
  }

  public sync(): void {
    if (this.current === undefined) return;
    for (const node of this.dirty) {
      this.dirty.delete(node);
      this.manage(node);
    }
    const { surge, unavailable } = this.limits();
    const limit = this.outdated.size === 0 ? 0 : (surge || unavailable) - this.stalledNodes(surge > 0);
    for (const node of this.outdated) {
      if (this.inProgress.size >= limit) break;
      this.replace(node, surge > 0);
    }
  }

  public phaseChanged(pod: Pod, from: Phase): void {
    super.phaseChanged(pod, from);
    const node = pod.onlyNode!;
    if (pod.phase === Phase.GONE) {
      this.podsByNode.set(
        node,
        this.podsOn(node).filter((other) => other !== pod),
      );
    }
    if (pod.fault !== undefined && this.isUpToDate(pod)) this.faults.set(node, pod.fault);
    this.dirty.add(node);
  }

  /** Removes its pods from a node that is gone for good. */
  public forget(node: number): void {
    for (const pod of this.podsOn(node)) {
      this.loop.discard(pod);
      this.pods.delete(pod);
    }
    this.podsByNode.delete(node);
    this.context.onChange();
  }

  public canRewind(): boolean {
    return false;
  }

  protected register(pod: Pod): void {
    this.podsOn(pod.onlyNode!).push(pod);
  }

  private podsOn(node: number): Pod[] {
    return cached(this.podsByNode, node, () => []);
  }

  private reviewAll(): void {
    for (const node of this.loop.order.random.shuffled(new Set([...this.nodes, ...this.podsByNode.keys()]))) {
      this.dirty.add(node);
    }
  }

  /** Both round up. With a surge, no old pod goes before its successor is ready. */
  private limits(): { surge: number; unavailable: number } {
    const { update } = this.workload.set;
    if (update?.type !== 'RollingUpdate') return { surge: 0, unavailable: 0 };
    const desired = this.nodes.size + this.stalledNodes(true);
    const surge = scaled(update.maxSurge, desired, Math.ceil);
    return { surge, unavailable: Math.max(1, scaled(update.maxUnavailable, desired, Math.ceil)) };
  }

  /**
   * The nodes that are down, and so count against a rollout's limit for good: those on which it wants a new pod,
   * which never starts, and without a surge those that have an old one, which never stops.
   */
  private stalledNodes(surges: boolean): number {
    const { cluster, scheduler } = this.loop;
    const stalls = (node: number): boolean =>
      scheduler.isEligible(this.current!, node) || (!surges && this.podsOn(node).length > 0);
    return cluster.downNodes.filter(stalls).length;
  }

  private manage(node: number): void {
    const all = this.podsOn(node);
    const active = all.filter(({ isActive }) => isActive);
    this.outdated.delete(node);
    this.inProgress.delete(node);
    if (!this.nodes.has(node)) {
      if (this.loop.cluster.isReachable(node)) for (const pod of active) this.loop.delete(pod);
      return;
    }

    const { surge, unavailable } = this.limits();
    const fresh = active.find((pod) => this.isUpToDate(pod));
    const old = active.filter((pod) => !this.isUpToDate(pod));
    if (fresh?.phase === Phase.READY) {
      for (const pod of old) this.loop.delete(pod);
    } else if (fresh !== undefined || old.length === 0) {
      this.inProgress.add(node);
      if (all.length === 0) this.createOn(node);
    } else if (unavailable > 0) {
      // An old pod that is not ready does not wait its turn.
      if (old[0].phase === Phase.READY) this.outdated.add(node);
      else this.replace(node, surge > 0);
    }
  }

  private replace(node: number, surges: boolean): void {
    this.outdated.delete(node);
    this.inProgress.add(node);
    if (surges) this.createOn(node);
    else for (const pod of [...this.podsOn(node)]) this.loop.delete(pod);
  }

  private createOn(node: number): void {
    this.create({ podClass: this.current!, disks: this.disksOf(), onlyNode: node, fault: this.faults.get(node) });
  }
}
