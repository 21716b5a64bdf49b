import type { Budget } from '../../inventory/disruption';
import { drainLimitOf } from '../../inventory/upgraders';
import { hasReplicas, type Workload } from '../../inventory/workload';
import type { BlockedDrain } from '../../simulation/results';
import type { Diagnosis } from '../../simulation/scheduler/diagnosis';
import { counted, listed } from '../../support/words';
import { budgetNeeds, budgetRemedy, heldAdvice } from '../budget-advice';
import { atTheLimit } from '../drain-limits';
import { type Offer, offerToPlace, withEdits } from '../edits';
import { releaseUnreadyPods, unblockBudget, untangleBudgets } from '../edits/budgets';
import { Severity } from '../finding';
import { type Advice, oddsOf, problemsOf, type Rule, type RuleContext } from '../rule';

/** The pods that find no node may be those of any workload under the budget. */
function offerForRoom(workload: Workload, { covers }: Budget, diagnosis: Diagnosis, context: RuleContext): Offer {
  const others = covers.map((each) => each.workload).filter((each) => each !== workload);
  const edits = others.flatMap((each) => offerToPlace(each, context, diagnosis).edits);
  return withEdits(offerToPlace(workload, context, diagnosis), edits);
}

function explain(workload: Workload, blockedDrain: BlockedDrain, context: RuleContext): Advice {
  const { node, budgets, status, diagnosis, unready } = blockedDrain;
  const [budget] = budgets;
  const cannot = `Node ${node.name} cannot be drained`;
  if (budgets.length > 1) {
    return {
      message: `${cannot}: budgets ${listed(budgets.map(({ name }) => name))} select the same pod, which forbids its eviction.`,
      remedy: 'Keep one of the budgets, or narrow their selectors so that each pod has one.',
      cause: 'budget',
      offer: () => ({ edits: untangleBudgets(budgets, workload) }),
    };
  }
  const blocked = `${cannot}: budget ${budget.name} ${budgetNeeds(status)}`;
  if (status.needed >= status.expected) {
    const remedy = budgetRemedy(budget, status, context);
    // The pods that are not ready hold up the drain even then, so no edit of the budget can be proven.
    const otherwise = unready > 0 ? `${remedy} Then mend the pods that are not ready.` : undefined;
    const offer = (): Offer => ({ edits: unblockBudget(budget, context), otherwise });
    return { message: `${blocked}.`, remedy, cause: 'budget', offer };
  }

  const short = `${blocked}, and only ${counted(status.healthy, 'pod')} ${status.healthy === 1 ? 'runs' : 'run'}`;
  if (diagnosis !== undefined) {
    return {
      message: `${short}. The evicted pods find no other node: ${diagnosis.cause}.`,
      remedy: diagnosis.remedy,
      cause: 'no-room',
      offer: () => offerForRoom(workload, budget, diagnosis, context),
    };
  }
  if (unready > 0) {
    return {
      message: `${short}: ${counted(unready, 'pod')} in the cluster ${unready === 1 ? 'is' : 'are'} not ready.`,
      remedy: 'Mend the pods that are not ready, or let the budget allow more disruptions than those.',
      cause: 'unready-pods',
      offer: () => ({ edits: releaseUnreadyPods(budget, context) }),
    };
  }
  return {
    message: `${short}: it also selects pods that stay Pending, or that nothing replaces.`,
    remedy: 'Get those pods to run, or give each workload its own budget.',
    cause: 'no-room',
    offer: () => ({ edits: [] }),
  };
}

/** What the service that upgrades the node does about it. */
function withLimit(advice: Advice, { node, status, stuck }: BlockedDrain, { drain }: RuleContext): Advice {
  const limit = drainLimitOf(node, drain);
  if (limit?.by === undefined) return advice;
  const left = `${counted(Math.max(0, status.healthy - stuck), 'ready pod')} of ${status.expected}`;
  const outage = limit.forces ? `. That is an outage, which leaves ${left}` : '';
  return { ...advice, message: `${advice.message} ${atTheLimit(limit)}${outage}.` };
}

/** Whether a rule that reads the budgets tells of the same cause. */
function isToldElsewhere({ subject }: Workload, { budgets, status }: BlockedDrain): boolean {
  if (budgets.length > 1) return subject.reported;
  const { unscalable, subject: ofBudget } = budgets[0];
  return (
    ofBudget.reported && status.broken !== undefined && unscalable !== undefined && unscalable.kind !== 'DaemonSet'
  );
}

export const drainBlocked: Rule = {
  id: 'drain-blocked',
  severity: Severity.ERROR,
  summary: 'A disruption budget keeps a node from being drained.',
  needsDrills: true,
  causes: ['unready-pods', 'no-room', 'budget'],
  check: (context) =>
    problemsOf([...context.results.keys()], (workload) => {
      const result = context.results.get(workload)!;
      const { blockedDrain, fullyScheduled } = result;
      const { reported } = workload.subject;
      if (blockedDrain === undefined || (reported && !fullyScheduled) || isToldElsewhere(workload, blockedDrain)) {
        return undefined;
      }
      const odds = oddsOf(result, ({ drainBlocked: blocked }) => blocked);
      const [budget, other] = blockedDrain.budgets;
      if (budget.heldBy !== undefined && other === undefined) {
        const waits = `A drain of node ${blockedDrain.node.name} waits: budget ${budget.name} ${budgetNeeds(blockedDrain.status)}.`;
        return { ...heldAdvice(budget, waits), odds };
      }
      // A Job ends by itself. Another team's budget is theirs to mend.
      const isOurs = reported ? hasReplicas(workload) : blockedDrain.budgets.some(({ subject }) => subject.reported);
      return {
        ...withLimit(explain(workload, blockedDrain, context), blockedDrain, context),
        severity: isOurs ? Severity.ERROR : Severity.WARNING,
        odds,
      };
    }),
};

/** The budgets of which this rule tells. */
export function budgetsThatBlocked({ results }: RuleContext): Set<Budget> {
  const told = [...results].filter(
    ([workload, { fullyScheduled, blockedDrain }]) =>
      fullyScheduled && blockedDrain?.budgets.length === 1 && !isToldElsewhere(workload, blockedDrain),
  );
  return new Set(told.map(([, { blockedDrain }]) => blockedDrain!.budgets[0]));
}
