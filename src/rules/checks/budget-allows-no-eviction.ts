import { budgetsThatBlocked } from './drain-blocked';
import { allowsEviction, budgetStatusOf } from '../../inventory/disruption';
import { budgetNeeds, budgetRemedy, heldAdvice } from '../budget-advice';
import { unblockBudget } from '../edits/budgets';
import { Severity } from '../finding';
import { problemsOf, type Rule } from '../rule';

export const budgetAllowsNoEviction: Rule = {
  id: 'budget-allows-no-eviction',
  severity: Severity.ERROR,
  summary: 'A disruption budget allows no eviction even when every pod is healthy.',
  check(context) {
    const blockers = budgetsThatBlocked(context);
    return problemsOf(context.budgets, (budget) => {
      if (budget.covers.length === 0 || blockers.has(budget)) return undefined;
      // A primary's budget is meant to: the operator moves the role away first, where it has a replica to move it to.
      if (budget.covers.every(({ role, workload }) => role === 'primary' && workload.replicas > 1)) return undefined;
      const status = budgetStatusOf(budget);
      if (allowsEviction(status)) return undefined;
      if (budget.heldBy !== undefined) {
        return heldAdvice(budget, `Budget ${budget.name} ${budgetNeeds(status)}, so every drain waits.`);
      }
      const isOfAJob = budget.unscalable !== undefined && budget.unscalable.kind !== 'DaemonSet';
      const when = isOfAJob ? ' while such a pod exists, finished or not' : '';
      return {
        message: `Budget ${budget.name} ${budgetNeeds(status)}, so it blocks every drain${when}.`,
        remedy: budgetRemedy(budget, status, context),
        offer: () => ({ edits: unblockBudget(budget, context) }),
      };
    });
  },
};
