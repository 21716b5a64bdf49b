import { budgetsByWorkload } from '../../inventory/disruption';
import { formatSelector, labelValue } from '../../kubernetes/selectors';
import { addBudget } from '../edits/budgets';
import { Severity } from '../finding';
import { problemsOf, type Rule } from '../rule';
import { membersOf, type Workload } from '../../inventory/workload';
import type { LabelSelector } from '../../kubernetes/types';
import { sumOf } from '../../support/collections';
import { listed } from '../../support/words';

/** A selector for the pods of all of some workloads, from the labels that they share. */
function sharedSelectorOf([first, ...others]: readonly Workload[]): LabelSelector | undefined {
  if (others.length === 0) return first.set.selector;
  const shared = Object.entries(first.set.template.metadata?.labels ?? {}).filter(([key, value]) =>
    others.every(({ labels }) => labelValue(labels, key) === value),
  );
  return shared.length > 0 ? { matchLabels: Object.fromEntries(shared) } : undefined;
}

export const noBudget: Rule = {
  id: 'no-budget',
  severity: Severity.WARNING,
  summary: 'No disruption budget selects the pods.',
  reportsAbsence: 'budgets',
  check(context) {
    const covered = budgetsByWorkload(context.everyBudget);
    return problemsOf(context.units, (unit) => {
      const bare = membersOf(unit).filter((member) => !covered.has(member));
      const pods = sumOf(bare, ({ replicas }) => replicas);
      if (unit.replicas < 2 || bare.length === 0) return undefined;
      const selector = sharedSelectorOf(bare);
      const whose =
        pods === unit.replicas ? `its ${pods} pods` : `the pods of ${listed(bare.map(({ set }) => set.name))}`;
      return {
        message: `No PodDisruptionBudget selects ${whose}, so drains may evict them all at once.`,
        remedy: `Add a PodDisruptionBudget with maxUnavailable: 1 that selects ${selector ? formatSelector(selector) : 'the pods of all its sets'}.`,
        offer: () => ({ edits: selector ? addBudget({ ...unit, set: { ...unit.set, selector } }, context) : [] }),
      };
    });
  },
};
