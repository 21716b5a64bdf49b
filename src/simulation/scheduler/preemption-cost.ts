// What the scheduler weighs when it chooses the node on which to preempt.
import { cached, maxOf, sumOf } from '../../support/collections';
import type { Cluster } from '../state/cluster';
import type { Pod } from '../state/pods';

/** Added to each priority, so that every victim makes a node worse. */
const PRIORITY_OFFSET = 2 ** 31;

/** Lower is better, place by place. */
export type Cost = readonly [violations: number, highestPriority: number, sum: number, victims: number, hasOld: number];

export function costOf(victims: readonly Pod[], budgetViolations: number): Cost {
  const highest = victims.reduce((most, { podClass }) => Math.max(most, podClass.priority), -Infinity);
  const hasOldVictim = victims.some(({ podClass, young }) => podClass.priority === highest && !young);
  const sum = sumOf(victims, ({ podClass }) => podClass.priority + PRIORITY_OFFSET);
  return [budgetViolations, highest, sum, victims.length, Number(hasOldVictim)];
}

export function isLower(a: Cost, b: Cost): boolean {
  return (a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[3] - b[3] || a[4] - b[4]) < 0;
}

export function mayBePreempted(other: Pod, priority: number): boolean {
  return other.podClass.priority < priority && other.owner !== undefined;
}

function isOverBudget({ budgets }: Pod): boolean {
  return budgets.some(({ disruptionsAllowed }) => disruptionsAllowed === 0);
}

/** How many pods of a size must go before a node has what a pod needs. A pod that needs none fits anyway. */
function podsToFree(needed: number, free: number, size: number): number {
  return needed === 0 || needed <= free ? 0 : Math.ceil((needed - free) / size);
}

/** The pods of one node that are below some priority. */
interface LowerPods {
  /** The node's count of changes when they were looked at. */
  readonly asOf: number;
  readonly largestCpu: number;
  readonly largestMemory: number;

  /** Of the cheapest one, of the cheapest two, and so on. */
  readonly costs: Cost[];
}

/** The least that each node can cost, which takes no dry run. */
export class LeastCosts {
  private readonly byPriority = new Map<number, (LowerPods | undefined)[]>();

  constructor(private readonly cluster: Cluster) {}

  /** To be called when a budget may have come to allow more. One that allows less only makes nodes cost more. */
  public forget(): void {
    if (this.byPriority.size > 0) this.byPriority.clear();
  }

  /** The cost of a node's cheapest pods, if each were as large as its largest. Undefined if even all would not do. */
  public on(node: number, { podClass: { priority, requests } }: Pod): Cost | undefined {
    const { freeCpu, freeMemory, changes } = this.cluster.nodeResources;
    const known = cached(this.byPriority, priority, () => new Array<LowerPods | undefined>(changes.length));
    if (known[node]?.asOf !== changes[node]) known[node] = this.lowerPodsOn(node, priority);
    const { largestCpu, largestMemory, costs } = known[node]!;
    const count = Math.max(
      1,
      podsToFree(requests.cpu, freeCpu[node], largestCpu),
      podsToFree(requests.memory, freeMemory[node], largestMemory),
    );
    return costs[count - 1];
  }

  private lowerPodsOn(node: number, priority: number): LowerPods {
    const lower = this.cluster.podsOn[node].filter((other) => mayBePreempted(other, priority));
    lower.sort(
      (a, b) =>
        Number(isOverBudget(a)) - Number(isOverBudget(b)) ||
        a.podClass.priority - b.podClass.priority ||
        Number(b.young) - Number(a.young),
    );
    const withinBudgets = lower.filter((other) => !isOverBudget(other)).length;
    return {
      asOf: this.cluster.nodeResources.changes[node],
      largestCpu: maxOf(lower, ({ podClass }) => podClass.requests.cpu),
      largestMemory: maxOf(lower, ({ podClass }) => podClass.requests.memory),
      costs: lower.map((_, last) => costOf(lower.slice(0, last + 1), Math.max(0, last + 1 - withinBudgets))),
    };
  }
}
