import type { LossKind } from '../../inventory/losses';
import { podsNeeded } from '../../inventory/objectives';
import type { Workload } from '../../inventory/workload';
import { IGNORE_ANNOTATION_PREFIX } from '../../kubernetes/well-known';
import { isDownThroughNeeds, type Outcome } from '../../simulation/outcomes';
import type { DrillResults } from '../../simulation/results';
import { counted, outageInWords } from '../../support/words';
import { adviceOnCause, chainInWords, idsOfChain, rootOf } from '../chains';
import { isUnproven } from '../doubts';
import { offerAtCause, offerToServe } from '../edits/objectives';
import { Severity } from '../finding';
import { lostInWords } from '../lost';
import { type Advice, eachDrilled, type Rule, type RuleContext } from '../rule';
import { eligibleAmong } from '../spreading';

/** A lone pod that may run elsewhere has only moved: the next rollout may move it back. */
function onlyMoves(unit: Workload, loss: LossKind, { nodes }: RuleContext): boolean {
  const isLone = loss.onlyDomain !== undefined && unit.replicas === 1;
  return isLone && eligibleAmong(nodes, unit).some((node) => loss.domainOf(node) === undefined);
}

function remedyFor(unit: Workload, loss: LossKind): string {
  if (loss.onlyDomain !== undefined) return 'Keep enough of its pods on other nodes.';
  return unit.replicas > podsNeeded(unit) ? 'Keep its pods spread as they were.' : 'Keep the replicas that it had.';
}

function ofOwnPods(unit: Workload, outcome: Outcome, context: RuleContext): Advice | undefined {
  const { loss, outageSeconds, survivors } = outcome;
  if (onlyMoves(unit, loss, context)) return undefined;
  return {
    message: `The loss of ${lostInWords(unit, outcome, context)} leaves ${survivors} of ${counted(unit.replicas, 'pod')}, so it is ${outageInWords(outageSeconds)}.`,
    remedy: remedyFor(unit, loss),
    offer: () => offerToServe(unit, loss, context),
  };
}

function throughNeeds(outcome: Outcome, context: RuleContext): Advice | undefined {
  const { loss, outageSeconds } = outcome;
  const cause = outcome.because!;
  const { workload, isDownNow } = rootOf(cause);
  if (!isDownNow && workload && onlyMoves(workload, loss, context)) return undefined;
  const down = isDownNow
    ? 'It is down even without a loss'
    : `After the loss of ${lostInWords(workload, outcome, context)} it is ${outageInWords(outageSeconds)}`;
  return {
    message: `${down}: ${chainInWords(cause)}.`,
    remedy: adviceOnCause(cause, context),
    because: idsOfChain(cause),
    offer: () => offerAtCause(cause, loss, context),
  };
}

function judge(unit: Workload, result: DrillResults, loss: LossKind, context: RuleContext): Advice | undefined {
  const isCertain = result.samples.every(({ losses }) => (losses.get(loss)?.outageSeconds ?? 0) > 0);
  if (!isCertain || !context.servedBefore?.(unit, loss)) return undefined;
  if (isUnproven(unit, { loss: loss.name, keep: podsNeeded(unit) }, context)) return undefined;
  const outcome = result.losses.get(loss)!.longestOutage;
  const advice = isDownThroughNeeds(outcome) ? throughNeeds(outcome, context) : ofOwnPods(unit, outcome, context);
  if (advice === undefined) return undefined;
  const remedy = `${advice.remedy} If the outage is acceptable, say why in the annotation ${IGNORE_ANNOTATION_PREFIX}outage-added.`;
  return {
    ...advice,
    message: `${advice.message} Before the change, it stayed up through the loss "${loss.name}".`,
    remedy,
    loss: loss.name,
    odds: 1,
    offer: () => ({ ...advice.offer!(), otherwise: remedy }),
  };
}

export const outageAdded: Rule = {
  id: 'outage-added',
  severity: Severity.ERROR,
  impact: 'loss',
  summary: 'A workload that served through a loss before the change now goes down in it.',
  needsDrills: true,
  check: (context) =>
    context.losses.flatMap((loss) => eachDrilled((unit, result) => judge(unit, result, loss, context))(context)),
};
