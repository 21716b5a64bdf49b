import { budgetsByWorkload } from '../../inventory/disruption';
import { formatSelector } from '../../kubernetes/selectors';
import { addBudget } from '../edits/budgets';
import { Severity } from '../finding';
import { problemsOf, type Rule } from '../rule';

export const noBudget: Rule = {
  id: 'no-budget',
  severity: Severity.WARNING,
  summary: 'No disruption budget selects the pods.',
  reportsAbsence: 'budgets',
  check(context) {
    const { judgedWorkloads, everyBudget } = context;
    const covered = budgetsByWorkload(everyBudget);
    return problemsOf(
      judgedWorkloads.filter((workload) => workload.replicas > 1 && !covered.has(workload)),
      (workload) => ({
        message: `No PodDisruptionBudget selects its ${workload.replicas} pods, so drains may evict them all at once.`,
        remedy: `Add a PodDisruptionBudget with maxUnavailable: 1 that selects ${formatSelector(workload.set.selector)}.`,
        offer: () => ({ edits: addBudget(workload, context) }),
      }),
    );
  },
};
