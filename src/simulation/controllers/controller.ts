import type { Workload } from '../../inventory/workload';
import type { Actor, EventLoop } from '../event-loop';
import { Phase, Pod, type PodClass, type PodOwner, type Volume } from '../state/pods';

/** A workload's pods before and after a change of its template. */
export interface Revisions {
  readonly first: PodClass;
  readonly next: PodClass;
}

export interface ControllerContext {
  readonly loop: EventLoop;
  readonly workload: Workload;
  readonly revisions: Revisions;
  readonly sharedVolumes: readonly Volume[];

  /** Called whenever one of its pods changes. */
  readonly onChange: () => void;
}

/** What the controllers have in common. Each starts with no replicas. */
export abstract class Controller implements Actor, PodOwner {
  /** All that are not gone. */
  public readonly pods = new Set<Pod>();
  public ready = 0;
  public replicas = 0;

  /** The ordinal of the primary, where the workload has one. */
  public primary = 0;

  public readonly workload: Workload;
  protected readonly loop: EventLoop;

  /** The class of the pods that it wants. */
  protected current: PodClass;

  constructor(protected readonly context: ControllerContext) {
    this.workload = context.workload;
    this.loop = context.loop;
    this.current = context.revisions.first;
  }

  public abstract sync(): void;

  /** Takes on ready pods where an earlier controller had its own. */
  public abstract resume(earlier: readonly Pod[]): void;

  public scaleUp(replicas: number): void {
    this.replicas = replicas;
    this.loop.wake(this);
  }

  public changeTemplate(): void {
    this.current = this.context.revisions.next;
    this.loop.wake(this);
  }

  public runningPods(): Pod[] {
    return [...this.pods].filter((pod) => this.loop.isRunning(pod));
  }

  /** Its running pods that have the present template. */
  public upToDate(): number {
    return this.runningPods().filter(({ podClass }) => podClass === this.current).length;
  }

  public phaseChanged(pod: Pod, from: Phase): void {
    this.ready += Number(pod.phase === Phase.READY) - Number(from === Phase.READY);
    if (pod.phase === Phase.GONE) this.pods.delete(pod);
    this.context.onChange();
    this.loop.wake(this);
  }

  protected newPod(podClass: PodClass, volumes: readonly Volume[], ordinal?: number): Pod {
    const pod = new Pod(podClass, this, volumes, ordinal);
    this.pods.add(pod);
    this.context.onChange();
    return pod;
  }
}
