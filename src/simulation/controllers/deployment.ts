import { type RollingLimits, rollingLimits } from '../../inventory/rolling-update';
import { Controller } from './controller';
import { ReplicaSet } from './replica-set';
import type { Phase, Pod, PodClass } from '../state/pods';

/** Moves pods from one ReplicaSet to the next. Without a change of template it is that one ReplicaSet. */
export class DeploymentController extends Controller {
  private readonly old = this.replicaSet(this.context.revisions.first);
  private readonly fresh = this.replicaSet(this.context.revisions.next);

  public resume(earlier: readonly Pod[]): void {
    this.replicas = this.old.wanted = earlier.length;
    for (const { podClass, volumes, node } of earlier) {
      const pod = this.newPod(podClass, volumes);
      this.old.active.add(pod);
      this.loop.adopt(pod, node);
    }
  }

  public sync(): void {
    const { old, fresh, replicas } = this;
    const { update } = this.workload.set;
    if (update === undefined || this.current === this.context.revisions.first) {
      old.scale(replicas);
    } else if (update.type === 'Recreate') {
      old.scale(0);
      if (this.pods.size === 0) fresh.scale(replicas);
    } else {
      this.roll(rollingLimits(update, replicas));
    }
  }

  public phaseChanged(pod: Pod, from: Phase): void {
    super.phaseChanged(pod, from);
    (pod.podClass === this.context.revisions.first ? this.old : this.fresh).phaseChanged(pod, from);
  }

  /** One change a step, as upstream: up if the surge allows, else down as far as availability allows. */
  private roll({ maxSurge, maxUnavailable }: RollingLimits): void {
    const { old, fresh, replicas } = this;
    const up = Math.min(replicas, replicas + maxSurge - old.wanted);
    const down = Math.max(0, replicas - maxUnavailable - fresh.ready);
    if (up > fresh.wanted) fresh.scale(up);
    else if (down < old.wanted && old.ready <= old.wanted) old.scale(down);
    else return;
    this.loop.wake(this);
  }

  private replicaSet(podClass: PodClass): ReplicaSet {
    return new ReplicaSet(this.loop, this.pods, () => this.newPod(podClass, this.context.sharedVolumes));
  }
}
