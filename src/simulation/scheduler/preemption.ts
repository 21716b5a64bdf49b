// kube-scheduler's DefaultPreemption.
import type { Random } from '../random';
import type { Scheduler } from './scheduler';
import type { BudgetCount } from '../state/budgets';
import type { Cluster } from '../state/cluster';
import type { Pod } from '../state/pods';
import { sumOf } from '../../support/collections';

/** A node on which a pod fits once these are gone. */
export interface Candidate {
  readonly node: number;

  readonly victims: readonly Pod[];
  readonly budgetViolations: number;
}

/** The scheduler stops looking at a tenth of the nodes, or at this many if that is more. */
const MIN_CANDIDATES = 100;

/** Added to each priority, so that every victim makes a node worse. */
const PRIORITY_OFFSET = 2 ** 31;

/** Lower is better, place by place. */
type Cost = readonly [violations: number, highestPriority: number, sum: number, victims: number, hasOldVictim: number];

function costOf({ victims, budgetViolations }: Candidate): Cost {
  const highest = victims.reduce((most, { podClass }) => Math.max(most, podClass.priority), -Infinity);
  const hasOldVictim = victims.some(({ podClass, young }) => podClass.priority === highest && !young);
  const sum = sumOf(victims, ({ podClass }) => podClass.priority + PRIORITY_OFFSET);
  return [budgetViolations, highest, sum, victims.length, Number(hasOldVictim)];
}

function isLower(a: Cost, b: Cost): boolean {
  return (a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[3] - b[3] || a[4] - b[4]) < 0;
}

/** Whether a pod as the only victim would cost less. No set of victims costs less than any one of them does alone. */
function isCheaperAlone({ podClass: { priority }, budgets, young }: Pod, than: Cost): boolean {
  const violations = Number(budgets.some(({ disruptionsAllowed }) => disruptionsAllowed === 0));
  return isLower([violations, priority, priority + PRIORITY_OFFSET, 1, Number(!young)], than);
}

function mayBePreempted(other: Pod, by: Pod): boolean {
  return other.podClass.priority < by.podClass.priority && other.owner !== undefined;
}

/** The pods whose eviction, in this order, would go past what their budgets allow. */
function violating(pods: readonly Pod[]): Set<Pod> {
  const allowed = new Map<BudgetCount, number>();
  const found = new Set<Pod>();
  for (const pod of pods) {
    for (const budget of pod.budgets) {
      const left = (allowed.get(budget) ?? budget.disruptionsAllowed) - 1;
      allowed.set(budget, left);
      if (left < 0) found.add(pod);
    }
  }
  return found;
}

export class Preemption {
  constructor(
    private readonly cluster: Cluster,
    private readonly scheduler: Scheduler,
    private readonly random: Random,

    /** The lowest priority of any pod. */
    private readonly lowestPriority: number,
  ) {}

  /** Where a pod that fits nowhere goes, and at whose cost. Undefined when it may not preempt, or that would not help. */
  public choose(pod: Pod): Candidate | undefined {
    const { priority, spec } = pod.podClass;
    if (priority <= this.lowestPriority || spec.preemptionPolicy === 'Never' || spec.nodeName) return undefined;
    return this.cluster.dryRun(() => this.bestCandidateFor(pod));
  }

  /**
   * The scheduler goes through the nodes from any one on, until it has enough candidates and one that breaks no budget.
   * A dry run is costly, so a node that cannot be the best is put off, and is counted only if a better one turns up.
   */
  private bestCandidateFor(pod: Pod): Candidate | undefined {
    const nodes = pod.onlyNode === undefined ? this.scheduler.preFilterStateOf(pod.podClass).eligible : [pod.onlyNode];
    const wanted = Math.max(MIN_CANDIDATES, Math.floor(nodes.length / 10));
    const offset = this.random.below(nodes.length);
    const putOff: number[] = [];
    let found = 0;
    let best: { candidate: Candidate; cost: Cost } | undefined;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[(offset + i) % nodes.length];
      if (best !== undefined && !this.mayCostLess(node, pod, best.cost)) {
        putOff.push(node);
        continue;
      }
      if (best?.candidate.budgetViolations === 0) {
        while (found < wanted && found + putOff.length >= wanted) found += Number(this.isCandidate(putOff.pop()!, pod));
        if (found >= wanted) break;
      }
      const candidate = this.victimsOn(node, pod);
      if (candidate === undefined) continue;
      found++;
      const cost = costOf(candidate);
      if (best === undefined || isLower(cost, best.cost)) best = { candidate, cost };
    }
    return best?.candidate;
  }

  private mayCostLess(node: number, pod: Pod, than: Cost): boolean {
    for (const other of this.cluster.podsOn[node]) {
      if (mayBePreempted(other, pod) && isCheaperAlone(other, than)) return true;
    }
    return false;
  }

  private isCandidate(node: number, pod: Pod): boolean {
    const lower = this.clear(node, pod);
    for (const other of lower ?? []) this.cluster.bind(other, node);
    return lower !== undefined;
  }

  /** Unbinds every pod of lower priority and gives them, if the pod then fits. */
  private clear(node: number, pod: Pod): Pod[] | undefined {
    const { cluster, scheduler } = this;
    if (!cluster.isReachable(node) || !this.couldMakeRoom(node, pod)) return undefined;
    const lower = cluster.podsOn[node].filter((other) => mayBePreempted(other, pod));
    for (const other of lower) cluster.unbind(other);
    if (scheduler.fits(pod, node)) return lower;
    for (const other of lower) cluster.bind(other, node);
    return undefined;
  }

  /** Removes every pod of lower priority, and then gives back as many as it can, those under a spent budget first. */
  private victimsOn(node: number, pod: Pod): Candidate | undefined {
    const { cluster, scheduler } = this;
    const lower = this.clear(node, pod);
    if (lower === undefined) return undefined;
    const byImportance = this.random
      .shuffled(lower)
      .sort((a, b) => b.podClass.priority - a.podClass.priority || Number(a.young) - Number(b.young));
    // A terminating pod counts against its budget too, so a second preemptor has no reason to choose the first one's victim.
    const overBudget = violating(byImportance);
    const victims: Pod[] = [];
    for (const other of [...overBudget, ...byImportance.filter((each) => !overBudget.has(each))]) {
      cluster.bind(other, node);
      if (scheduler.fits(pod, node)) continue;
      cluster.unbind(other);
      victims.push(other);
    }
    for (const victim of victims) cluster.bind(victim, node);
    if (victims.length === 0) return undefined;
    return { node, victims, budgetViolations: victims.filter((victim) => overBudget.has(victim)).length };
  }

  /** A quick look at CPU and memory, which spares most nodes the dry run. */
  private couldMakeRoom(node: number, pod: Pod): boolean {
    let cpu = this.cluster.nodeResources.freeCpu[node];
    let memory = this.cluster.nodeResources.freeMemory[node];
    let hasLower = false;
    for (const other of this.cluster.podsOn[node]) {
      if (!mayBePreempted(other, pod)) continue;
      hasLower = true;
      cpu += other.podClass.requests.cpu;
      memory += other.podClass.requests.memory;
    }
    const { requests } = pod.podClass;
    return hasLower && requests.cpu <= Math.max(cpu, 0) && requests.memory <= Math.max(memory, 0);
  }
}
