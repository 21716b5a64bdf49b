import { Controller } from './controller';
import { ReplicaSet } from './replica-set';
import { podsAtStep, type RollingLimits, rollingLimits } from '../../inventory/rolling-update';
import { sumOf } from '../../support/collections';
import { Phase, type Pod, type PodClass, type SavedPod } from '../state/pods';

/** Moves pods from older ReplicaSets to the newest. It stands for a plain ReplicaSet too. */
export class DeploymentController extends Controller {
  /** By the class of the pods that each makes. */
  private readonly sets = new Map<PodClass, ReplicaSet>();
  private limits?: RollingLimits;

  public adopt(saved: SavedPod): Pod {
    if (saved.phase < Phase.TERMINATING) this.setOf(saved.podClass).wanted++;
    return super.adopt(saved);
  }

  /** As upstream, a change of count goes to the one set that has pods, before any rollout begins. */
  public scale(replicas: number): void {
    const active = [...this.sets.values()].filter(({ wanted }) => wanted > 0);
    if (active.length === 1 && this.workload.set.update?.type !== 'Recreate') active[0].scale(replicas);
    this.limits = undefined;
    super.scale(replicas);
  }

  public sync(): void {
    if (this.current === undefined) return;
    const { replicas } = this;
    const { update } = this.workload.set;
    const newest = this.setOf(this.current);
    const old = this.sets.size === 1 ? [] : [...this.sets.values()].filter((set) => set !== newest);
    if (update === undefined) {
      newest.scale(Math.max(0, replicas - sumOf(old, ({ wanted }) => wanted)));
    } else if (old.length === 0) {
      newest.scale(replicas);
    } else if (update.type === 'Recreate') {
      for (const set of old) set.scale(0);
      if (newest.wanted > 0 || this.pods.size === 0) newest.scale(replicas);
    } else if (update.steps !== undefined) {
      this.step(newest, old, update.steps);
    } else if (this.roll(newest, old, (this.limits ??= rollingLimits(update, replicas)))) {
      this.loop.wake(this);
    }
  }

  public phaseChanged(pod: Pod, from: Phase): void {
    super.phaseChanged(pod, from);
    this.setOf(pod.podClass).phaseChanged(pod, from);
  }

  public rewind(): SavedPod[] {
    const saved = super.rewind();
    for (const set of this.sets.values()) set.wantWhatItHas();
    return saved;
  }

  protected unregister(pod: Pod, phase: Phase): void {
    const set = this.setOf(pod.podClass);
    set.active.delete(pod);
    if (phase === Phase.READY) set.ready--;
  }

  protected register(pod: Pod, phase: Phase): void {
    if (phase < Phase.TERMINATING) this.setOf(pod.podClass).active.add(pod);
  }

  /** As Argo Rollouts does where it moves traffic itself. */
  private step(newest: ReplicaSet, old: readonly ReplicaSet[], steps: readonly number[]): void {
    const { newPods, oldPods } = podsAtStep(steps, this.replicas, newest.ready);
    let left = oldPods;
    for (const set of old) {
      if (set.wanted > left) set.scale(left);
      left -= set.wanted;
    }
    const wanted = old.some((set) => set.wanted > 0) ? newPods : this.replicas;
    if (newest.wanted !== wanted) newest.scale(wanted);
  }

  /** Makes one change, as upstream: up if the surge allows, else down as far as availability allows. */
  private roll(newest: ReplicaSet, old: readonly ReplicaSet[], { maxSurge, maxUnavailable }: RollingLimits): boolean {
    const { replicas } = this;
    const oldPods = sumOf(old, ({ wanted }) => wanted);
    const up = Math.min(replicas, replicas + maxSurge - oldPods);
    if (up > newest.wanted || newest.wanted > replicas) {
      newest.scale(Math.min(Math.max(up, newest.wanted), replicas));
      return true;
    }

    let excess = oldPods - Math.max(0, replicas - maxUnavailable - newest.ready);
    // A set that has yet to delete what it was told to is waited for.
    if (excess <= 0 || old.some(({ ready, wanted }) => ready > wanted)) return false;
    const remove = (set: ReplicaSet, most: number): void => {
      const count = Math.min(most, excess);
      set.scale(set.wanted - count);
      excess -= count;
    };
    for (const set of old) remove(set, set.wanted - set.ready);
    for (const set of old) remove(set, set.wanted);
    return true;
  }

  private setOf({ template }: PodClass): ReplicaSet {
    return this.sets.get(template) ?? this.addSet(template);
  }

  private addSet(podClass: PodClass): ReplicaSet {
    const set = new ReplicaSet(this.loop, this.pods, (fault) =>
      this.create({ podClass, disks: this.disksOf(), fault }),
    );
    this.sets.set(podClass, set);
    return set;
  }
}
