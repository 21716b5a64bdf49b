import { Controller } from './controller';
import { Phase, type Pod } from '../state/pods';

/** Keeps one pod for each ordinal, and replaces it only once it is gone. */
export class StatefulSetController extends Controller {
  /** The latest pod of each ordinal that has had one. */
  private readonly members: Pod[] = [];

  /** The ordinals among those whose pod is not ready. */
  private readonly unready = new Set<number>();
  private readonly missing = new Set<number>();

  /** How many ordinals, from the highest down, a rollout has dealt with. */
  private updated = 0;

  public resume(earlier: readonly Pod[]): void {
    this.replicas = earlier.length;
    for (const { volumes, ordinal, node } of earlier) {
      this.loop.adopt((this.members[ordinal] = this.newPod(this.current, volumes, ordinal)), node);
    }
  }

  public sync(): void {
    const { members, unready, missing } = this;
    if (!this.workload.set.ordered) {
      for (const ordinal of missing) this.createMember(ordinal);
      while (members.length < this.replicas) this.createMember(members.length);
    } else if (missing.size > 0) {
      const lowest = [...unready].reduce((a, b) => Math.min(a, b));
      if (missing.has(lowest)) this.createMember(lowest);
    } else if (unready.size === 0 && members.length < this.replicas) {
      this.createMember(members.length);
    }
    if (unready.size === 0 && this.current === this.context.revisions.next && this.updated < members.length) {
      this.loop.delete(members[members.length - ++this.updated]);
    }
  }

  public phaseChanged(pod: Pod, from: Phase): void {
    super.phaseChanged(pod, from);
    if (pod.phase === Phase.READY) this.unready.delete(pod.ordinal);
    else this.unready.add(pod.ordinal);
    if (pod.phase === Phase.GONE) this.missing.add(pod.ordinal);
  }

  private createMember(ordinal: number): void {
    const { sharedVolumes } = this.context;
    const volumes =
      this.members[ordinal]?.volumes ?? (this.workload.set.volumeClaims ? [...sharedVolumes, {}] : sharedVolumes);
    this.missing.delete(ordinal);
    this.unready.add(ordinal);
    this.loop.create((this.members[ordinal] = this.newPod(this.current, volumes, ordinal)));
  }
}
