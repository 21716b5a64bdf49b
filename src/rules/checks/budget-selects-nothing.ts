import { formatSelector } from '../../kubernetes/selectors';
import { Severity } from '../finding';
import { problemsOf, type Rule } from '../rule';
import { namespacesWithUnseenPods, perPodLabelIn } from '../unmodelled';

export const budgetSelectsNothing: Rule = {
  id: 'budget-selects-nothing',
  severity: Severity.WARNING,
  summary: 'A disruption budget selects no pod.',
  reportsAbsence: 'workloads',
  check({ budgets, catalog }) {
    // Such a budget may well select pods that the check cannot see, and the report says so.
    const unsure = namespacesWithUnseenPods(catalog);
    const idle = budgets.filter(
      ({ selectsPods, byOperator, subject, spec }) =>
        !selectsPods && !byOperator && !unsure.has(subject.namespace) && perPodLabelIn(spec.selector) === undefined,
    );
    return problemsOf(idle, ({ name, spec: { selector }, subject }) => ({
      message: `Budget ${name} ${selector ? `selects ${formatSelector(selector)}` : 'has no selector'}, and so protects no pod in namespace ${subject.namespace}.`,
      remedy: "Give it its workload's selector and namespace, or remove it.",
    }));
  },
};
