import { Controller } from './controller';
import { isBarePod } from '../../inventory/workload';
import { Phase, type Pod } from '../state/pods';

/** Replaces each pod by its like. It stands for a Job, and for any owner of which the input has no template. */
export class SamePodsController extends Controller {
  /** Those that have no replacement yet. */
  private readonly replaceable = new Set<Pod>();
  private lost: Pod[] = [];

  /** A pod on a node that is down is replaced once its toleration runs out, unless the dump has its successor. */
  public apply(): void {
    super.apply();
    if (this.workload.set.controller === 'Job') return;
    const due = [...this.pods].filter((pod) => !pod.isActive && !this.waitsForEnd(pod));
    this.lost.push(...due.slice(0, Math.max(0, this.workload.replicas - this.replaceable.size)));
  }

  public sync(): void {
    const { lost } = this;
    this.lost = [];
    for (const { podClass, disks, ordinal, onlyNode, fault } of lost) {
      this.create({ podClass: podClass.template, disks, ordinal, onlyNode, fault });
    }
  }

  public isUpToDate(): boolean {
    return true;
  }

  public phaseChanged(pod: Pod, from: Phase): void {
    super.phaseChanged(pod, from);
    if (isBarePod(this.workload) || !this.replaceable.has(pod)) return;
    if (pod.phase < (this.waitsForEnd(pod) ? Phase.GONE : Phase.TERMINATING)) return;
    this.replaceable.delete(pod);
    this.lost.push(pod);
  }

  protected unregister(pod: Pod): void {
    this.replaceable.delete(pod);
  }

  /** A Deployment's pod that was found terminating has been replaced already. */
  protected register(pod: Pod, phase: Phase): void {
    if (phase < Phase.TERMINATING || this.workload.set.controller === 'StatefulSet') this.replaceable.add(pod);
  }

  /** A pod with an identity, or with a disk of its own, is replaced only once it is gone. */
  private waitsForEnd({ disks }: Pod): boolean {
    const { controller } = this.workload.set;
    return controller === 'StatefulSet' || (controller === 'ReplicaSet' && disks.length > 0);
  }
}
