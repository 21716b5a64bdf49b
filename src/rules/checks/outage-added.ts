import type { LossKind } from '../../inventory/losses';
import { podsNeeded } from '../../inventory/objectives';
import type { Workload } from '../../inventory/workload';
import { IGNORE_ANNOTATION_PREFIX } from '../../kubernetes/well-known';
import { type Cause, isDownThroughNeeds, type LossOutcomes, type Outcome } from '../../simulation/outcomes';
import type { DrillResults } from '../../simulation/results';
import { counted, outageInWords } from '../../support/words';
import { adviceOnCause, chainInWords, idsOfChain, rootOf } from '../chains';
import { isUnproven } from '../doubts';
import { objectiveOffer, offerAtCause } from '../edits/objectives';
import { Severity } from '../finding';
import { lostInWords } from '../lost';
import { type Advice, eachDrilled, type Rule, type RuleContext } from '../rule';
import { eligibleAmong } from '../spreading';

/** A lone pod that may run elsewhere has only moved: the next rollout may move it back. */
function onlyMoves(unit: Workload, loss: LossKind, { nodes }: RuleContext): boolean {
  return unit.replicas === 1 && eligibleAmong(nodes, unit).some((node) => loss.domainOf(node) === undefined);
}

function remedyFor(unit: Workload, loss: LossKind): string {
  if (loss.onlyDomain !== undefined) return 'Keep enough of its pods on other nodes.';
  return unit.replicas > podsNeeded(unit) ? 'Keep its pods spread as they were.' : 'Keep the replicas that it had.';
}

function ofOwnPods(unit: Workload, results: LossOutcomes, context: RuleContext): Advice | undefined {
  const { loss, domain, outageSeconds, survivors } = results.longestOutage;
  if (loss.onlyDomain !== undefined && onlyMoves(unit, loss, context)) return undefined;
  const objective = { loss: loss.name, keep: podsNeeded(unit) };
  return {
    message: `The loss of ${lostInWords(unit, { loss, domain }, context)} leaves ${survivors} of ${counted(unit.replicas, 'pod')}, so it is ${outageInWords(outageSeconds)}.`,
    remedy: remedyFor(unit, loss),
    offer: () => objectiveOffer(unit, context, { objective, loss, miss: 'keeps-too-few', results }),
  };
}

function throughNeeds(
  { loss, domain, outageSeconds }: Outcome,
  cause: Cause,
  context: RuleContext,
): Advice | undefined {
  const { workload, isDownNow } = rootOf(cause);
  if (!isDownNow && workload && loss.onlyDomain !== undefined && onlyMoves(workload, loss, context)) return undefined;
  const down = isDownNow
    ? 'It is down even without a loss'
    : `After the loss of ${lostInWords(workload, { loss, domain }, context)} it is ${outageInWords(outageSeconds)}`;
  return {
    message: `${down}: ${chainInWords(cause)}.`,
    remedy: adviceOnCause(cause, context),
    because: idsOfChain(cause),
    offer: () => offerAtCause(cause, loss, context),
  };
}

function judge(unit: Workload, result: DrillResults, loss: LossKind, context: RuleContext): Advice | undefined {
  const isCertain = result.samples.every(({ losses }) => (losses.get(loss)?.outageSeconds ?? 0) > 0);
  if (!isCertain || isUnproven(unit, { loss: loss.name, keep: podsNeeded(unit) }, context)) return undefined;
  const results = result.losses.get(loss)!;
  const outcome = results.longestOutage;
  const advice = isDownThroughNeeds(outcome)
    ? throughNeeds(outcome, outcome.because!, context)
    : ofOwnPods(unit, results, context);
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
    context.losses.flatMap((loss) =>
      eachDrilled((unit, result) =>
        context.servedBefore?.(unit, loss) ? judge(unit, result, loss, context) : undefined,
      )(context),
    ),
};
