// kube-scheduler's DefaultPreemption.
import type { Random } from '../random';
import { type Cost, costOf, isLower, LeastCosts, mayBePreempted } from './preemption-cost';
import type { Scheduler } from './scheduler';
import { firstAtLeast } from '../../support/collections';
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
  public readonly leastCosts: LeastCosts;

  constructor(
    private readonly cluster: Cluster,
    private readonly scheduler: Scheduler,
    private readonly random: Random,

    /** The lowest priority of any pod. */
    private readonly lowestPriority: number,
  ) {
    this.leastCosts = new LeastCosts(cluster);
  }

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
    const { eligible } = this.scheduler.preFilterStateOf(pod.podClass);
    const all = pod.onlyNode === undefined ? eligible : Int32Array.of(pod.onlyNode);
    const wanted = Math.max(MIN_CANDIDATES, Math.floor(all.length / 10));
    const nodes = this.scheduler.openToPreemption(pod, all);
    const offset = firstAtLeast(nodes, all[this.random.below(all.length)]);
    const putOff: number[] = [];
    let found = 0;
    let best: { candidate: Candidate; cost: Cost } | undefined;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[(offset + i) % nodes.length];
      const least = this.leastCosts.on(node, pod);
      if (least === undefined) continue;
      if (best !== undefined && !isLower(least, best.cost)) {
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
      const cost = costOf(candidate.victims, candidate.budgetViolations);
      if (best === undefined || isLower(cost, best.cost)) best = { candidate, cost };
    }
    return best?.candidate;
  }

  private isCandidate(node: number, pod: Pod): boolean {
    const lower = this.clear(node, pod);
    for (const other of lower ?? []) this.cluster.bind(other, node);
    return lower !== undefined;
  }

  /** Unbinds every pod of lower priority and gives them, if the pod then fits. */
  private clear(node: number, pod: Pod): Pod[] | undefined {
    const { cluster, scheduler } = this;
    if (!cluster.isReachable(node)) return undefined;
    const lower = cluster.podsOn[node].filter((other) => mayBePreempted(other, pod.podClass.priority));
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
}
