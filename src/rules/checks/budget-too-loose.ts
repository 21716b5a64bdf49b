import { type Budget, budgetsByWorkload, budgetStatusOf } from '../../inventory/disruption';
import type { Group, Workload } from '../../inventory/workload';
import { sumOf } from '../../support/collections';
import { listed } from '../../support/words';
import { allowOneEviction } from '../edits/budgets';
import { Severity } from '../finding';
import { describeOutage, fewestReplicas, mostDown } from '../outage';
import { type Advice, problemsOf, type Rule } from '../rule';

/** How many pods a budget lets go at a time, while its workloads are at their fewest replicas. */
function evictionsAllowed(budget: Budget): number {
  const { healthy, needed } = budgetStatusOf(budget, fewestReplicas);
  return Math.max(0, healthy - needed);
}

function judge(budget: Budget, units: ReadonlySet<Workload>): Advice | undefined {
  const allowed = evictionsAllowed(budget);
  // A budget for one role is half of a pair, and the other half keeps a pod.
  const exposed = budget.covers.find(
    ({ role, workload }) =>
      role === undefined &&
      (workload.subject.reported ? units.has(workload) : budget.subject.reported) &&
      fewestReplicas(workload) > 1 &&
      allowed > mostDown(workload, fewestReplicas(workload)),
  )?.workload;
  if (exposed === undefined) return undefined;
  const instead = budget.spec.minAvailable === undefined ? '' : ' in place of minAvailable';
  return {
    subject: budget.subject.reported ? budget.subject : exposed.subject,
    message:
      `Budget ${budget.name} allows ${allowed} evictions at a time, so drains may take ` +
      `${describeOutage(allowed, fewestReplicas(exposed))} from ${exposed.subject.id} at once.`,
    remedy: `Set maxUnavailable: 1${instead}.`,
    offer: () => ({ edits: allowOneEviction(budget) }),
  };
}

/** Each budget counts by itself, so with one for each set, a pod of every set may go at once. */
function judgeGroup(group: Group, budgets: readonly Budget[]): Advice | undefined {
  const replicas = fewestReplicas(group);
  const ofEach = budgets.map((budget) => {
    const covered = budget.covers.map(({ workload }) => workload).filter((each) => group.members.includes(each));
    return Math.min(evictionsAllowed(budget), sumOf(covered, fewestReplicas));
  });
  const allowed = Math.min(replicas, sumOf(ofEach, Number));
  if (allowed <= mostDown(group, replicas)) return undefined;
  const names = listed(budgets.map(({ name }) => name));
  const taken = `so drains may take ${describeOutage(allowed, replicas)} at once.`;
  if (budgets.length > 1) {
    return {
      message: `Budgets ${names} each count only their own pods, ${taken}`,
      remedy: 'Replace them with one budget that selects the pods of all its sets, with maxUnavailable: 1.',
    };
  }
  return {
    message: `Budget ${names} allows ${allowed} evictions at a time, ${taken}`,
    remedy: `Set maxUnavailable: 1 on budget ${names}.`,
    offer: () => ({ edits: allowOneEviction(budgets[0]) }),
  };
}

export const budgetTooLoose: Rule = {
  id: 'budget-too-loose',
  severity: Severity.WARNING,
  takesDown: true,
  summary: "A disruption budget lets all pods, or a quorum's majority, be evicted at once.",
  check({ everyBudget, units, groups }) {
    const alone = new Set(units);
    const byWorkload = budgetsByWorkload(groups.length > 0 ? everyBudget : []);
    const budgetsOf = (group: Group): Budget[] => [
      ...new Set(group.members.flatMap((member) => byWorkload.get(member)?.replica ?? [])),
    ];
    return [
      ...problemsOf(everyBudget, (budget) => judge(budget, alone)),
      ...problemsOf(groups, (group) => judgeGroup(group, budgetsOf(group))),
    ];
  },
};
