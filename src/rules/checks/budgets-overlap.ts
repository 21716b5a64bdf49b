import { budgetsByWorkload } from '../../inventory/disruption';
import { isJudged } from '../../inventory/workload';
import { listed } from '../../support/words';
import { untangleBudgets } from '../edits/budgets';
import { Severity } from '../finding';
import { problemsOf, type Rule } from '../rule';

export const budgetsOverlap: Rule = {
  id: 'budgets-overlap',
  severity: Severity.ERROR,
  summary: 'More than one disruption budget selects the same pods.',
  check({ workloads, everyBudget }) {
    const byWorkload = budgetsByWorkload(everyBudget);
    return problemsOf(workloads.filter(isJudged), (workload) => {
      const overlapping = Object.values(byWorkload.get(workload) ?? {}).find(({ length }) => length > 1);
      if (overlapping === undefined) return undefined;
      return {
        message:
          `Budgets ${listed(overlapping.map(({ name }) => name))} select the same pods, ` +
          `and a pod under more than one can never be evicted.`,
        remedy: 'Keep one of the budgets, or narrow their selectors so that each pod has one.',
        offer: () => ({ edits: untangleBudgets(overlapping, workload) }),
      };
    });
  },
};
