import type { Subject } from './catalog';
import type { Role, Workload } from './workload';
import { isPercentage, scaled } from '../kubernetes/percentages';
import type { LabelSelector, PodDisruptionBudgetSpec } from '../kubernetes/types';
import { cached, groupBy, sumOf } from '../support/collections';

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

  /** The workloads with replicas whose pods it selects, the cluster's too. Budgets with one selector share one list. */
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

/** How many replicas each workload is taken to have. */
type Count = (workload: Workload) => number;

const totals = new WeakMap<readonly Coverage[], Map<Count, { replicas: number; selected: number }>>();

function presentReplicas({ replicas }: Workload): number {
  return replicas;
}

/** The replicas of some workloads, and those among them that a budget selects. */
function totalsOf(covers: readonly Coverage[], count: Count): { replicas: number; selected: number } {
  if (!totals.has(covers)) totals.set(covers, new Map());
  return cached(totals.get(covers)!, count, () => ({
    replicas: sumOf(covers, ({ workload }) => count(workload)),
    selected: sumOf(covers, ({ workload, role }) => share(role, count(workload))),
  }));
}

/** The status while every replica is ready. */
export function budgetStatusOf(budget: Budget, count: Count = presentReplicas): BudgetStatus {
  const { spec, covers, otherPods, unscalable } = budget;
  const { replicas, selected } = totalsOf(covers, count);
  const healthy = otherPods + selected;
  const { minAvailable, maxUnavailable } = spec;
  const needsScale = maxUnavailable !== undefined || isPercentage(minAvailable);
  // With a scale to work from, the controller adds up the owners' replicas, and so passes over bare pods.
  const expected = needsScale ? replicas : healthy;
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

const NO_BUDGETS: readonly Budget[] = [];

/** The budgets that share a selector. */
export function bySelection(budgets: readonly Budget[]): Budget[][] {
  return [...groupBy(budgets, ({ covers }) => covers).values()];
}

/** For each workload, the budgets that select its pods in a role. A workload without roles has them all under both. */
export function budgetsByWorkload(budgets: readonly Budget[]): Map<Workload, Record<Role, readonly Budget[]>> {
  const found = new Map<Workload, Record<Role, readonly Budget[]>>();
  for (const alike of bySelection(budgets)) {
    // Workloads that have had the same budgets so far go on sharing one list.
    const joined = new Map<readonly Budget[], readonly Budget[]>();
    const join = (list: readonly Budget[]): readonly Budget[] => cached(joined, list, () => [...list, ...alike]);
    for (const { workload, role } of alike[0].covers) {
      const roles = cached(found, workload, () => ({ primary: NO_BUDGETS, replica: NO_BUDGETS }));
      if (role !== 'replica') roles.primary = join(roles.primary);
      if (role !== 'primary') roles.replica = join(roles.replica);
    }
  }
  return found;
}
