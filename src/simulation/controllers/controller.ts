import type { Role, Workload } from '../../inventory/workload';
import type { Actor, EventLoop } from '../event-loop';
import type { BudgetCount } from '../state/budgets';
import type { Disks } from '../state/disks';
import { Phase, Pod, type PodClass, type PodOwner, type PodProps, type SavedPod } from '../state/pods';

/** The classes of a workload's new pods, before and after the rollout drill changes its template. */
export interface Templates {
  readonly first: PodClass;
  readonly next: PodClass;
}

export interface ControllerContext {
  readonly loop: EventLoop;
  readonly disks: Disks;
  readonly workload: Workload;
  readonly templates: Templates;

  /** For a workload with a primary, the budgets of each role. */
  readonly budgetsByRole?: Readonly<Record<Role, readonly BudgetCount[]>>;

  /** Called when it or one of its pods begins to differ from the starting state. */
  readonly onChange: () => void;
}

/** What the controllers have in common. One takes on the pods that there are, and leaves them so until `apply`. */
export abstract class Controller implements Actor, PodOwner {
  /** All that are not gone. */
  public readonly pods = new Set<Pod>();
  public readonly workload: Workload;
  public isAwake = false;

  /** The pods that were made or have changed since `markSaved`, those that are gone too. */
  public touched: Pod[] = [];

  /** Its count or its template has changed since then. */
  protected retargeted = false;
  protected readonly loop: EventLoop;
  protected replicas = 0;

  /** The class of the pods that it wants. Undefined until `apply`. */
  protected current?: PodClass;

  constructor(protected readonly context: ControllerContext) {
    this.workload = context.workload;
    this.loop = context.loop;
  }

  public abstract sync(): void;

  /** Takes on a pod of the dump, or of the starting state. */
  public adopt(saved: SavedPod): Pod {
    const pod = this.newPod(saved);
    this.register(pod, saved.phase);
    this.loop.adopt(pod, saved);
    return pod;
  }

  /** Starts to work towards the workload's template and count. */
  public apply(): void {
    this.current = this.context.templates.first;
    this.scale(this.workload.replicas);
  }

  public scale(replicas: number): void {
    this.replicas = replicas;
    this.retargeted = true;
    this.context.onChange();
    this.loop.wake(this);
  }

  public changeTemplate(): void {
    this.current = this.context.templates.next;
    this.retargeted = true;
    this.context.onChange();
    this.loop.wake(this);
  }

  public runningPods(): Pod[] {
    return [...this.pods].filter((pod) => this.loop.isRunning(pod));
  }

  public isUpToDate({ podClass }: Pod): boolean {
    return podClass.template === this.current;
  }

  /** Hands the primary's role to another pod, if this one has it. */
  public switchOverFrom(_pod: Pod): void {}

  public phaseChanged(pod: Pod, _from: Phase): void {
    if (pod.phase === Phase.GONE) this.pods.delete(pod);
    this.touch(pod);
    this.loop.wake(this);
  }

  /** Takes what it has now for the starting state. */
  public markSaved(): void {
    for (const pod of this.touched) pod.touched = false;
    this.touched = [];
    this.retargeted = false;
  }

  /** Whether it is as it was once `touched` are put back. Otherwise it takes a new controller. */
  public canRewind(): boolean {
    return !this.retargeted;
  }

  /** Takes the `touched` pods away, and gives what they were in the starting state. */
  public rewind(): SavedPod[] {
    const saved: SavedPod[] = [];
    for (const pod of this.touched) {
      if (pod.saved !== undefined) saved.push(pod.saved);
      const { phase } = pod;
      if (this.pods.delete(pod)) this.loop.discard(pod);
      this.unregister(pod, phase);
    }
    return saved;
  }

  /** Takes a pod that was in a phase out of its books. */
  protected unregister(_pod: Pod, _phase: Phase): void {}

  /** Books a pod, new or adopted, that is about to be in a phase. */
  protected abstract register(pod: Pod, phase: Phase): void;

  protected create(props: PodProps): void {
    const pod = this.newPod(props);
    this.register(pod, Phase.PENDING);
    this.loop.create(pod);
  }

  /** The disks of a new pod. */
  protected disksOf(ordinal?: number): PodProps['disks'] {
    const { sharedClaims } = this.workload;
    const claims = ordinal === undefined ? sharedClaims : [...sharedClaims, ...this.workload.memberClaims(ordinal)];
    return claims.length === 0 ? undefined : claims.map((claim) => this.context.disks.forNewPod(claim));
  }

  private newPod(props: PodProps): Pod {
    const pod = new Pod(props, this);
    this.pods.add(pod);
    this.touch(pod);
    return pod;
  }

  private touch(pod: Pod): void {
    if (pod.touched) return;
    pod.touched = true;
    if (this.touched.push(pod) === 1) this.context.onChange();
  }
}
