// Runs the check with other nodes, within a limit on effort.
import { analyze } from '../analysis';
import type { Analysis } from '../analysis/result';
import { workLimit, workOf } from '../fixes/effort';
import { applyPlan, type Checked } from '../fixes/plan';
import type { Attempt } from '../fixes/reruns';

/** The search may do the work of this many audits. */
const AUDITS = 40;

/** A quick try has one order in this many. */
const QUICK_SHARE = 20;

/** It yields what it wants tried, and is given the analysis of that. */
export type Steps<T> = Generator<Attempt, T, Analysis>;

export class Runs {
  /** The cluster as it is, with no help from pools. */
  public readonly today: Analysis;
  public readonly orders: number;
  public readonly quickOrders: number;

  private readonly base: Checked;
  private readonly limit: number;
  private spent = 0;

  constructor(
    { input, analysis }: Checked,
    private readonly onProgress?: (done: number, total: number) => void,
    audits = AUDITS,
  ) {
    // Nor does a pool replace a node that is drained, unless the user has asked for a surge.
    const withoutPools = { ...input, poolsAddNothing: true, drain: { ...input.drain, surge: input.drain?.surge ?? 0 } };
    this.base = analysis.context.hasPools
      ? { input: withoutPools, analysis: analyze(withoutPools) }
      : { input, analysis };
    this.today = this.base.analysis;
    this.orders = this.today.context.seeds!.length;
    this.quickOrders = Math.ceil(this.orders / QUICK_SHARE);
    this.limit = workLimit(this.today, audits);
  }

  /** Whether the steps came to their end before a share of the effort was spent. */
  public take(steps: Steps<void>, share = 1): boolean {
    let step = steps.next();
    while (!step.done && this.spent < share * this.limit) {
      const { plan, orders } = step.value;
      const seeds = Array.from({ length: orders ?? this.orders }, (_, seed) => seed);
      const onProgress = (): void => this.onProgress?.(this.spent, this.limit);
      const analysis = analyze({ ...applyPlan(plan, this.base), settings: { seeds }, onProgress });
      this.spent += workOf(analysis, seeds.length);
      step = steps.next(analysis);
    }
    return step.done === true;
  }
}
