import { type Budget, budgetStatusOf } from '../../inventory/disruption';
import { allowOneEviction } from '../edits/budgets';
import { Severity } from '../finding';
import { describeOutage, fewestReplicas, mostDown } from '../outage';
import type { Problem, Rule } from '../rule';

function judge(budget: Budget): Problem[] {
  const atFewest = budget.covers.map((each) => ({
    ...each,
    workload: { ...each.workload, replicas: fewestReplicas(each.workload) },
  }));
  const { healthy, needed } = budgetStatusOf({ ...budget, covers: atFewest }, ({ replicas }) => replicas);
  const allowed = healthy - needed;
  // A budget for one role is half of a pair, and the other half keeps a pod.
  const exposed = atFewest.find(
    ({ role, workload }) =>
      role === undefined &&
      (budget.subject.reported || workload.subject.reported) &&
      workload.replicas > 1 &&
      allowed > mostDown(workload, workload.replicas),
  )?.workload;
  if (exposed === undefined) return [];
  const instead = budget.spec.minAvailable === undefined ? '' : ' in place of minAvailable';
  return [
    {
      subject: budget.subject.reported ? budget.subject : exposed.subject,
      message:
        `Budget ${budget.name} allows ${allowed} evictions at a time, so drains may take ` +
        `${describeOutage(allowed, exposed.replicas)} from ${exposed.subject.id} at once.`,
      remedy: `Set maxUnavailable: 1${instead}.`,
      offer: () => ({ edits: allowOneEviction(budget) }),
    },
  ];
}

export const budgetTooLoose: Rule = {
  id: 'budget-too-loose',
  severity: Severity.WARNING,
  summary: "A disruption budget lets all pods, or a quorum's majority, be evicted at once.",
  check: ({ everyBudget }) => everyBudget.flatMap(judge),
};
