import type { Random } from './random';
import type { Cluster } from './state/cluster';
import type { Disk } from './state/disks';
import { Phase, type Pod } from './state/pods';

/** The pod's ReadWriteOnce disk that is attached to another node, if there is one. */
export function diskHeldElsewhere({ disks, node }: Pod): Disk | undefined {
  return disks.find((disk) => disk.claim.sharing === 'one-node' && disk.attachments > 0 && disk.attachedTo !== node);
}

/** The kubelets and the attach-detach controller: the pods that are about to start or to stop. */
export class Kubelets {
  private readonly starting: Pod[] = [];
  private readonly stopping: Pod[] = [];

  /** Pods that cannot start until a disk is detached, or until a pod that they preempted is gone. */
  private readonly waiting = new Map<Disk | Pod, Pod[]>();
  private readonly victims = new Map<Pod, readonly Pod[]>();

  constructor(
    private readonly cluster: Cluster,
    private readonly random: Random,
  ) {}

  public get canStart(): boolean {
    return this.starting.length > 0;
  }

  public get canStop(): boolean {
    return this.stopping.length > 0;
  }

  public askToStart(pod: Pod, victims?: readonly Pod[]): void {
    if (victims !== undefined) this.victims.set(pod, victims);
    if (this.cluster.isReachable(pod.node)) this.starting.push(pod);
  }

  /** On an unreachable node that never happens. */
  public askToStop(pod: Pod): void {
    if (this.cluster.isReachable(pod.node)) this.stopping.push(pod);
  }

  /** Tries to start one pod, and gives it if it is now ready. */
  public startOne(): Pod | undefined {
    const pod = this.random.take(this.starting);
    if (pod.phase !== Phase.STARTING) return undefined;
    const victim =
      this.victims.size === 0 ? undefined : this.victims.get(pod)?.find(({ phase }) => phase !== Phase.GONE);
    const obstacle = victim ?? (pod.disks.length === 0 ? undefined : diskHeldElsewhere(pod));
    if (obstacle !== undefined) {
      this.waiting.set(obstacle, [...(this.waiting.get(obstacle) ?? []), pod]);
      return undefined;
    }
    this.attach(pod);
    return pod.fault === undefined ? pod : undefined;
  }

  public nextToStop(): Pod {
    return this.random.take(this.stopping);
  }

  public attach(pod: Pod): void {
    if (pod.attached) return;
    pod.attached = true;
    for (const disk of pod.disks) {
      disk.attachments++;
      disk.attachedTo = pod.node;
    }
  }

  /** To be called as a pod leaves its node. */
  public release(pod: Pod): void {
    for (const disk of pod.attached ? pod.disks : []) {
      disk.attachments--;
      if (disk.attachments === 0) this.resume(disk);
    }
    pod.attached = false;
    if (this.victims.size > 0) this.victims.delete(pod);
    if (this.waiting.size > 0) this.resume(pod);
  }

  private resume(obstacle: Disk | Pod): void {
    for (const pod of this.waiting.get(obstacle) ?? []) this.starting.push(pod);
    this.waiting.delete(obstacle);
  }
}
