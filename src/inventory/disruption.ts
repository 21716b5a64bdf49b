import type { Subject } from './catalog';
import type { Workload } from './workload';
import { isPercentage, scaled } from '../kubernetes/percentages';
import type { LabelSelector, PodDisruptionBudgetSpec } from '../kubernetes/types';
import { cached, sumOf } from '../support/collections';

export type Role = 'primary' | 'replica';

/** A workload whose pods a budget selects: all of them, or those in one role. */
export interface Coverage {
  readonly workload: Workload;
  readonly role?: Role;
}

export interface Budget {
  /** The budget itself, or the object whose operator creates it. */
  readonly subject: Subject;
  readonly byOperator: boolean;

  /**
   * Set for a budget of the cluster whose pods all belong to controllers that the check does not know.
   * They hold it to guard their pods, and lift it themselves. It names the first, as in `InstanceManager engine-1`.
   */
  readonly heldBy?: string;

  /** Whether it selects any pod at all, a Job's or an existing one too. */
  readonly selectsPods: boolean;
  readonly name: string;
  readonly spec: PodDisruptionBudgetSpec;
  /** Undefined when it selects no pod. */
  readonly selector?: LabelSelector;

  /** The workloads with replicas whose pods it selects, the cluster's too. */
  readonly covers: readonly Coverage[];

  /** The pods of DaemonSets and Jobs, and the bare pods, that it selects too. */
  readonly otherPods: number;

  /** An owner of selected pods that has no count of replicas. */
  readonly unscalable?: Unscalable;
}

export interface Unscalable {
  readonly kind: string;
  readonly name: string;

  /** It is a CronJob or its like in the cluster, and has no pod now. */
  readonly idle: boolean;
}

/** The disruption controller's reckoning. */
export interface BudgetStatus {
  readonly healthy: number;
  readonly expected: number;
  readonly needed: number;

  /** Why it allows nothing, however many pods are healthy. */
  readonly broken?: string;
}

/** The pods in a role. A primary is taken to be among them, if any is. */
function share(role: Role | undefined, pods: number): number {
  if (role === undefined) return pods;
  return role === 'primary' ? Math.min(pods, 1) : Math.max(pods - 1, 0);
}

/** The status while `readyPods` of each workload are ready. */
export function budgetStatusOf(budget: Budget, readyPods: (workload: Workload) => number): BudgetStatus {
  const { spec, covers, otherPods, unscalable } = budget;
  const healthy = otherPods + sumOf(covers, ({ workload, role }) => share(role, readyPods(workload)));
  const { minAvailable, maxUnavailable } = spec;
  const needsScale = maxUnavailable !== undefined || isPercentage(minAvailable);
  // With a scale to work from, the controller adds up the owners' replicas, and so passes over bare pods.
  const expected = needsScale
    ? sumOf(covers, ({ workload }) => workload.replicas)
    : otherPods + sumOf(covers, ({ workload, role }) => share(role, workload.replicas));
  const unusable = (broken: string): BudgetStatus => ({ healthy, expected, needed: Infinity, broken });

  if (needsScale && unscalable !== undefined) {
    return unusable(`it also selects ${unscalable.kind} ${unscalable.name}, which has no replica count to work from`);
  }
  if (needsScale && expected === 0) return unusable('none of its pods has an owner with a replica count to work from');
  if (maxUnavailable !== undefined) {
    return { healthy, expected, needed: Math.max(0, expected - scaled(maxUnavailable, expected, Math.ceil)) };
  }
  if (minAvailable === undefined) return unusable('it sets neither minAvailable nor maxUnavailable');
  return { healthy, expected, needed: scaled(minAvailable, expected, Math.ceil) };
}

export function allowsEviction({ healthy, needed }: BudgetStatus): boolean {
  return healthy > needed;
}

/** For each workload, the budgets that select its pods in a role. A workload without roles has them all under both. */
export function budgetsByWorkload(budgets: readonly Budget[]): Map<Workload, Record<Role, Budget[]>> {
  const found = new Map<Workload, Record<Role, Budget[]>>();
  for (const budget of budgets) {
    for (const { workload, role } of budget.covers) {
      const roles = cached(found, workload, () => ({ primary: [], replica: [] }));
      if (role !== 'replica') roles.primary.push(budget);
      if (role !== 'primary') roles.replica.push(budget);
    }
  }
  return found;
}
