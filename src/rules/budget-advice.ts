// Words for a budget that allows no eviction, whether a drill or a reading of it showed that.
import type { Budget, BudgetStatus } from '../inventory/disruption';
import { counted } from '../support/words';

/** Completes "budget web". */
export function budgetNeeds({ needed, expected, broken }: BudgetStatus): string {
  return broken ? `allows no eviction, since ${broken}` : `needs ${needed} of ${counted(expected, 'pod')}`;
}

export function budgetRemedy({ spec, covers, unscalable }: Budget, { broken, needed, expected }: BudgetStatus): string {
  if (covers.some(({ role }) => role === 'primary')) {
    return 'Add an instance that can take over on another node, or set enablePDB: false.';
  }
  if (broken && unscalable !== undefined) {
    return `Narrow its selector to leave out ${unscalable.kind} ${unscalable.name}.`;
  }
  const instead = spec.minAvailable === undefined ? '' : ' in place of minAvailable';
  return `Set maxUnavailable: 1${instead}${typeof spec.minAvailable === 'number' && needed === expected ? ', or add a replica' : ''}.`;
}
