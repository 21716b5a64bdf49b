import { Controller } from './controller';
import { scaled } from '../../kubernetes/percentages';
import { hasLabels } from '../../kubernetes/selectors';
import { Phase, type Pod } from '../state/pods';

/** Keeps one pod for each ordinal, and replaces it only once it is gone. */
export class StatefulSetController extends Controller {
  /** The latest pod of each ordinal that has had one. */
  private readonly members: (Pod | undefined)[] = [];

  /** The ordinals below the count that have no ready pod, and those among them that have no pod at all. */
  private readonly unready = new Set<number>();
  private readonly missing = new Set<number>();

  /** Every ordinal below this one is ready. */
  private readyBelow = 0;

  /** Every ordinal from here up has the present template, or is about to get it. */
  private updatedFrom = 0;
  private primary = 0;

  /** Every pod of the starting state has the present template. */
  private wasUpdated?: boolean;

  public scale(replicas: number): void {
    super.scale(replicas);
    this.unready.clear();
    this.missing.clear();
    for (let ordinal = 0; ordinal < replicas; ordinal++) this.track(ordinal);
    this.updatedFrom = replicas;
  }

  public changeTemplate(): void {
    super.changeTemplate();
    this.updatedFrom = this.replicas;
  }

  public sync(): void {
    if (this.current === undefined) return;
    const { ordered } = this.workload.set;
    if (ordered && this.unready.size > 0) {
      const lowest = this.lowestUnready();
      if (this.missing.has(lowest)) this.createMember(lowest);
      return;
    }
    for (const ordinal of this.missing) this.createMember(ordinal);
    if (this.removeExtraMembers() && ordered) return;
    this.update();
  }

  public phaseChanged(pod: Pod, from: Phase): void {
    super.phaseChanged(pod, from);
    if (pod.ordinal < this.replicas) this.track(pod.ordinal);
  }

  /** An operator makes a ready pod on another node the primary. */
  public switchOverFrom(pod: Pod): void {
    if (this.context.budgetsByRole === undefined || pod.ordinal !== this.primary) return;
    const successor = this.runningPods().find(({ node }) => node !== pod.node);
    if (successor !== undefined) this.promote(successor.ordinal);
  }

  /** A switchover changes the budgets of pods that stay, and an update moves on with each pod. */
  public canRewind(): boolean {
    const { roles, update } = this.workload.set;
    return super.canRewind() && roles === undefined && (update === undefined || this.wasUpdated === true);
  }

  public markSaved(): void {
    super.markSaved();
    this.wasUpdated ??= [...this.pods].every((pod) => this.isUpToDate(pod));
  }

  protected unregister(pod: Pod): void {
    if (pod.ordinal < this.replicas) this.track(pod.ordinal);
  }

  protected register(pod: Pod): void {
    this.members[pod.ordinal] = pod;
    this.missing.delete(pod.ordinal);
    const { roles } = this.workload.set;
    if (roles === undefined) return;
    if (hasLabels(pod.podClass.labels, roles.primary)) this.promote(pod.ordinal);
    this.assignBudgets(pod);
  }

  private track(ordinal: number): void {
    const phase = this.members[ordinal]?.phase ?? Phase.GONE;
    if (phase === Phase.READY) this.unready.delete(ordinal);
    else this.unready.add(ordinal);
    if (phase !== Phase.READY) this.readyBelow = Math.min(this.readyBelow, ordinal);
    if (phase === Phase.GONE) this.missing.add(ordinal);
  }

  private lowestUnready(): number {
    while (!this.unready.has(this.readyBelow)) this.readyBelow++;
    return this.readyBelow;
  }

  private createMember(ordinal: number): void {
    const before = this.members[ordinal];
    const fault = before && this.isUpToDate(before) ? before.fault : undefined;
    this.missing.delete(ordinal);
    this.create({ podClass: this.current!, disks: this.disksOf(ordinal), ordinal, fault });
  }

  /** Deletes the members past the count, the highest first. Says whether any is still there. */
  private removeExtraMembers(): boolean {
    const { members } = this;
    while (members.length > this.replicas && (members.at(-1)?.phase ?? Phase.GONE) === Phase.GONE) members.pop();
    const extra = members.slice(
      this.workload.set.ordered ? Math.max(this.replicas, members.length - 1) : this.replicas,
    );
    for (const pod of extra) {
      if (pod !== undefined) this.loop.delete(pod);
    }
    return extra.length > 0;
  }

  /** Deletes old pods from the highest ordinal down, for as long as few enough are unavailable. */
  private update(): void {
    const { update } = this.workload.set;
    if (update?.type !== 'RollingUpdate') return;
    const maxUnavailable = Math.max(1, scaled(update.maxUnavailable, this.replicas, Math.floor));
    while (this.updatedFrom > 0) {
      const pod = this.members[this.updatedFrom - 1]!;
      const isDone = this.isUpToDate(pod) && pod.phase === Phase.READY;
      if (maxUnavailable > 1 && this.unready.size >= maxUnavailable) return;
      if (!this.isUpToDate(pod)) this.loop.delete(pod);
      // One at a time, it waits for this ordinal, whatever becomes of the lower ones.
      if (maxUnavailable === 1 && !isDone) return;
      this.updatedFrom--;
    }
  }

  private promote(ordinal: number): void {
    const former = this.members[this.primary];
    this.primary = ordinal;
    for (const pod of [former, this.members[ordinal]]) {
      if (pod !== undefined) this.assignBudgets(pod);
    }
  }

  private assignBudgets(pod: Pod): void {
    const budgets = this.context.budgetsByRole?.[pod.ordinal === this.primary ? 'primary' : 'replica'] ?? [];
    if (pod.phase === Phase.READY) {
      for (const budget of pod.budgets) budget.healthy--;
      for (const budget of budgets) budget.healthy++;
    }
    pod.budgets = budgets;
  }
}
