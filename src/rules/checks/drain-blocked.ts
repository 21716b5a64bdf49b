import { counted } from '../../support/words';
import { budgetNeeds, budgetRemedy } from '../budget-advice';
import { Severity } from '../finding';
import { drillProblems, type Rule } from '../rule';

export const drainBlocked: Rule = {
  id: 'drain-blocked',
  severity: Severity.ERROR,
  summary: 'A disruption budget keeps a node from being drained.',
  check: (context) =>
    drillProblems(context, (_, { blockedDrain }) => {
      // budgets-overlap tells of more than one.
      if (blockedDrain?.budgets.length !== 1) return undefined;
      const {
        node,
        budgets: [budget],
        status,
        diagnosis,
      } = blockedDrain;
      const blocked = `Node ${node.name} cannot be drained: budget ${budget.name} ${budgetNeeds(status)}`;
      if (status.needed >= status.expected) return { message: `${blocked}.`, remedy: budgetRemedy(budget, status) };
      const short = `${blocked}, and only ${counted(status.healthy, 'pod')} ${status.healthy === 1 ? 'runs' : 'run'}`;
      return diagnosis === undefined
        ? {
            message: `${short}: it also selects a workload whose pods stay Pending.`,
            remedy: 'Mend that workload, or give each its own budget.',
          }
        : { message: `${short}. The evicted pods find no other node: ${diagnosis.cause}.`, remedy: diagnosis.remedy };
    }),
};
