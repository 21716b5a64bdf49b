import { type Budget, type BudgetStatus, budgetStatusOf } from '../../inventory/disruption';

/** A budget, and how many of its pods are ready now. */
export class BudgetCount {
  public healthy = 0;
  private readonly whenWhole: BudgetStatus;

  constructor(public readonly budget: Budget) {
    // The drills begin between two runs of an idle CronJob.
    const unscalable = budget.unscalable?.idle ? undefined : budget.unscalable;
    this.whenWhole = budgetStatusOf({ ...budget, unscalable }, ({ replicas }) => replicas);
  }

  public get disruptionsAllowed(): number {
    return Math.max(0, this.healthy - this.whenWhole.needed);
  }

  /** Whether a pod that runs and is not ready may go without using up a disruption. */
  public get releasesUnreadyPods(): boolean {
    const { needed } = this.whenWhole;
    return this.budget.spec.unhealthyPodEvictionPolicy === 'AlwaysAllow' || (this.healthy >= needed && needed > 0);
  }

  public status(): BudgetStatus {
    return { ...this.whenWhole, healthy: this.healthy };
  }
}
