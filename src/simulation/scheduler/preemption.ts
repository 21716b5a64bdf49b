// kube-scheduler's DefaultPreemption.
import type { Random } from '../random';
import type { Scheduler } from './scheduler';
import type { BudgetCount } from '../state/budgets';
import type { Cluster } from '../state/cluster';
import type { Pod } from '../state/pods';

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
function costOf({ victims, budgetViolations }: Candidate): number[] {
  const priorities = victims.map(({ podClass }) => podClass.priority);
  const highest = Math.max(...priorities);
  const hasOldVictim = victims.some(({ podClass, young }) => podClass.priority === highest && !young);
  const sum = priorities.reduce((total, priority) => total + priority + PRIORITY_OFFSET, 0);
  return [budgetViolations, highest, sum, victims.length, Number(hasOldVictim)];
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
    let best: { candidate: Candidate; cost: number[] } | undefined;
    for (const candidate of this.random.shuffled(this.cluster.dryRun(() => this.candidatesFor(pod)))) {
      const cost = costOf(candidate);
      const difference = best && cost.map((value, i) => value - best!.cost[i]).find((each) => each !== 0);
      if (best === undefined || (difference ?? 0) < 0) best = { candidate, cost };
    }
    return best?.candidate;
  }

  private candidatesFor(pod: Pod): Candidate[] {
    const nodes = pod.onlyNode === undefined ? this.scheduler.preFilterStateOf(pod.podClass).eligible : [pod.onlyNode];
    const wanted = Math.max(MIN_CANDIDATES, Math.floor(nodes.length / 10));
    const offset = this.random.below(nodes.length);
    const candidates: Candidate[] = [];
    let anyWithinBudgets = false;
    for (let i = 0; i < nodes.length && !(anyWithinBudgets && candidates.length >= wanted); i++) {
      const candidate = this.victimsOn(nodes[(offset + i) % nodes.length], pod);
      if (candidate === undefined) continue;
      candidates.push(candidate);
      anyWithinBudgets ||= candidate.budgetViolations === 0;
    }
    return candidates;
  }

  /** Removes every pod of lower priority, and then gives back as many as it can, those under a spent budget first. */
  private victimsOn(node: number, pod: Pod): Candidate | undefined {
    const { cluster, scheduler } = this;
    const { priority, requests } = pod.podClass;
    if (!cluster.isReachable(node) || requests.cpu > cluster.nodeResources.cpu[node]) return undefined;
    const lower = cluster.podsOn[node].filter(
      (other) => other.podClass.priority < priority && other.owner !== undefined,
    );
    if (lower.length === 0 || !this.couldMakeRoom(node, pod, lower)) return undefined;

    for (const other of lower) cluster.unbind(other);
    if (!scheduler.fits(pod, node)) {
      for (const other of lower) cluster.bind(other, node);
      return undefined;
    }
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
  private couldMakeRoom(node: number, { podClass }: Pod, lower: readonly Pod[]): boolean {
    let cpu = this.cluster.nodeResources.freeCpu[node];
    let memory = this.cluster.nodeResources.freeMemory[node];
    for (const { podClass: other } of lower) {
      cpu += other.requests.cpu;
      memory += other.requests.memory;
    }
    return podClass.requests.cpu <= Math.max(cpu, 0) && podClass.requests.memory <= Math.max(memory, 0);
  }
}
