import { MIN_CANDIDATES } from '../../kubernetes/node-sampling';
import { cached } from '../../support/collections';
import type { Random } from '../random';
import type { Scheduler } from './scheduler';
import { Phase, type Pod, type PodClass } from '../state/pods';

/** Pods of one class that fit nowhere, and the scheduler's `prospects` for them at the time. */
interface Unschedulable {
  readonly pods: Pod[];
  readonly prospects: number;
}

/** On a large cluster, a class that has failed this often in a row is tried again only once all else has settled. */
const RETRIES_BEFORE_BACKOFF = 3;

/** The pods that wait for the scheduler: the highest priority first, and in any order among equals. */
export class SchedulingQueue {
  public size = 0;

  /** By falling priority. */
  private readonly levels: { readonly priority: number; readonly pods: Pod[] }[] = [];
  private readonly unschedulable = new Map<PodClass, Unschedulable>();
  private readonly failures = new Map<PodClass, number>();

  /** The classes that may not preempt, of which a pod has been refused. */
  private readonly patient = new Set<PodClass>();
  private readonly backsOff: boolean;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly random: Random,
    nodes: number,
  ) {
    this.backsOff = nodes > MIN_CANDIDATES;
  }

  public get unschedulableClasses(): number {
    return this.unschedulable.size;
  }

  public add(pod: Pod): void {
    const { priority } = pod.podClass;
    let level = this.levels.find((each) => each.priority === priority);
    if (level === undefined) {
      level = { priority, pods: [] };
      this.levels.push(level);
      this.levels.sort((a, b) => b.priority - a.priority);
    }
    level.pods.push(pod);
    this.size++;
  }

  public take(): Pod {
    this.size--;
    return this.random.take(this.levels.find(({ pods }) => pods.length > 0)!.pods);
  }

  /** Whether a pod of its class was just refused, and nothing sets this one apart. */
  public isHopeless({ podClass, disks, onlyNode }: Pod): boolean {
    const refused = this.unschedulable.get(podClass);
    if (refused === undefined || disks.length > 0 || onlyNode !== undefined) return false;
    return refused.prospects === this.scheduler.prospects(podClass);
  }

  public markUnschedulable(pod: Pod): void {
    const { podClass } = pod;
    const entry = cached(this.unschedulable, podClass, () => {
      if (this.backsOff) this.failures.set(podClass, (this.failures.get(podClass) ?? 0) + 1);
      return { pods: [], prospects: this.scheduler.prospects(podClass) };
    });
    entry.pods.push(pod);
    if (podClass.spec.preemptionPolicy === 'Never') this.patient.add(podClass);
  }

  /** The refused pods of a higher priority that may not preempt. */
  public patientAbove(priority: number): Pod[] {
    return [...this.patient]
      .filter((podClass) => podClass.priority > priority)
      .flatMap((podClass) => this.unschedulable.get(podClass)?.pods ?? [])
      .filter(({ phase }) => phase === Phase.PENDING);
  }

  public markScheduled({ podClass }: Pod): void {
    if (this.failures.size > 0) this.failures.delete(podClass);
  }

  public unschedulablePods(): Pod[] {
    return [...this.unschedulable.values()].flatMap(({ pods }) => pods.filter(({ phase }) => phase === Phase.PENDING));
  }

  /** Queues the pods for which something has changed since they were refused. */
  public retry(allElseSettled: boolean): void {
    for (const [podClass, { pods, prospects }] of this.unschedulable) {
      if (!allElseSettled && (this.failures.get(podClass) ?? 0) >= RETRIES_BEFORE_BACKOFF) continue;
      if (prospects === this.scheduler.prospects(podClass)) continue;
      this.unschedulable.delete(podClass);
      for (const pod of pods) {
        if (pod.phase === Phase.PENDING) this.add(pod);
      }
    }
  }
}
