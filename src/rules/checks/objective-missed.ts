import { BUILT_IN_LOSSES, canShow, ifLost, type LossKind } from '../../inventory/losses';
import type { Objective } from '../../inventory/objectives';
import type { Workload } from '../../inventory/workload';
import type { DrillResults } from '../../simulation/results';
import { groupBy, maxOf } from '../../support/collections';
import { counted, isNear, outageInWords } from '../../support/words';
import { adviceOnCause, chainInWords, idsOfChain, rootOf } from '../chains';
import { type MissedObjective, objectiveOffer, offerAtCause } from '../edits/objectives';
import { Severity } from '../finding';
import { whyNotBack, whySoLong } from '../loss-causes';
import { lostInWords } from '../lost';
import { lossOf, missInOrder, missOf } from '../objectives';
import { ifRoom } from '../room';
import { type Advice, oddsOf, type Problem, problemsOf, type Rule, type RuleContext } from '../rule';
import { podsRunning } from '../shortfall';
import { eligibleAmong, spreadRemedy } from '../spreading';

function unshown(loss: LossKind, context: RuleContext): Advice {
  const label = loss.key === undefined ? context.topologyKey : loss.name;
  const lacking = canShow(loss, context.nodes) ? 'none of the nodes of its pods has' : 'no node has';
  const meant = BUILT_IN_LOSSES.find(({ name }) => name !== loss.name && isNear(loss.name, name, 1));
  const otherwise = loss.key === undefined ? 'name their zone label with --topology-key' : 'correct the loss';
  return {
    message: `It must survive the loss "${loss.name}", which this cluster cannot show: ${lacking} the label ${label}.`,
    remedy: meant ? `Write the loss as "${meant.name}".` : `Label the nodes, or ${otherwise}.`,
  };
}

function adviceToKeep(unit: Workload, { keep }: Objective, loss: LossKind, context: RuleContext): string {
  const key = loss.spreadKey(context.topologyKey);
  if (key === undefined) return `Keep at least ${counted(keep, 'pod')} off spot nodes.`;
  const domains = new Set(eligibleAmong(context.nodes, unit).map((node) => loss.domainOf(node)));
  if (domains.size === 1) return 'Give it nodes that it may use and that this loss does not take with the others.';
  if (keep >= unit.replicas) return ifRoom(`Run ${keep + 1} or more replicas, and spread them.`, unit, context);
  if (loss.onlyDomain !== undefined) {
    return `Keep at least ${counted(keep, 'pod')} off the nodes with ${loss.name}.`;
  }
  return spreadRemedy(unit, key);
}

function throughNeeds(unit: Workload, loss: LossKind, result: DrillResults, context: RuleContext): Advice {
  const outcome = result.downBecause === undefined ? result.losses.get(loss)!.longestThroughNeeds : undefined;
  const cause = outcome?.because ?? result.downBecause!;
  const harm = outcome
    ? `${outageInWords(outcome.outageSeconds)} ${ifLost(outcome, lostInWords(rootOf(cause).workload, outcome, context))}`
    : 'down before any loss';
  return {
    message: `${unit.set.name} is ${harm}: ${chainInWords(cause)}.`,
    remedy: adviceOnCause(cause, context),
    because: idsOfChain(cause),
    offer: () => offerAtCause(cause, loss, context),
  };
}

function ofOwnPods(unit: Workload, { objective, loss, miss, results }: MissedObjective, context: RuleContext): Advice {
  const { keep, recoverWithinSeconds } = objective;
  const { replicas } = unit;
  const running = context.results.get(unit)!.start.nodes.length;
  if (results === undefined || running < keep) {
    return {
      message: `It must keep ${counted(keep, 'pod')} through the loss "${loss.name}", and only ${podsRunning(running, replicas)} before any loss.`,
      remedy: running < replicas ? 'Get all of its pods to run first.' : adviceToKeep(unit, objective, loss, context),
      missingPods: Math.max(1, keep - running),
    };
  }
  if (miss === 'keeps-too-few') {
    const { survivors } = results.fewestSurvivors;
    return {
      message: `It must keep ${counted(keep, 'pod')}, and the loss of ${lostInWords(unit, results.fewestSurvivors, context)} leaves ${survivors} of ${replicas}.`,
      remedy: adviceToKeep(unit, objective, loss, context),
      missingPods: keep - survivors,
    };
  }
  const { recovered, recoverySeconds, heldUpBy } = results.slowest;
  const because = heldUpBy && idsOfChain(heldUpBy);
  const within = recoverWithinSeconds === undefined ? '' : ` within ${recoverWithinSeconds} s`;
  const after = `It must recover${within}, and after the loss of ${lostInWords(unit, results.slowest, context)}`;
  if (miss === 'too-slow') {
    const { cause, remedy } = whySoLong(results.slowest, context);
    return { message: `${after} that takes ${recoverySeconds} s: ${cause}.`, remedy, because };
  }
  const spread =
    'Only a person or an operator can replace them. Ask for pods to keep in place of a recovery, and spread them.';
  const { cause, remedy } = whyNotBack(unit, results, spread, context);
  return {
    message: `${after} only ${podsRunning(recovered, replicas)} until someone acts: ${cause}.`,
    remedy,
    missingPods: replicas - recovered,
    because,
  };
}

function judge(unit: Workload, objective: Objective, result: DrillResults, context: RuleContext): Advice | undefined {
  const miss = missOf(unit, objective, result, context);
  const loss = lossOf(objective, context);
  if (miss === undefined) return undefined;
  if (miss === 'unshown') return unshown(loss, context);
  const odds = oddsOf(result, (sample) => missInOrder(sample, unit, objective, loss) !== undefined);
  if (miss === 'need-down') return { ...throughNeeds(unit, loss, result, context), odds };
  const missed = { objective, loss, miss, results: result.losses.get(loss) };
  return { ...ofOwnPods(unit, missed, context), odds, offer: () => objectiveOffer(unit, context, missed) };
}

/** Several objectives for one loss come to the most pods and the shortest time. */
function strictest(objectives: readonly Objective[]): Objective {
  const times = objectives.flatMap(({ recoverWithinSeconds }) => recoverWithinSeconds ?? []);
  return {
    loss: objectives[0].loss,
    keep: maxOf(objectives, ({ keep }) => keep),
    recoverWithinSeconds: times.length > 0 ? Math.min(...times) : undefined,
  };
}

export const objectiveMissed: Rule = {
  id: 'objective-missed',
  severity: Severity.ERROR,
  summary: 'A workload does not survive a loss that it must survive.',
  needsDrills: true,
  impact: 'objective',
  check: (context) =>
    [...context.objectives.byUnit].flatMap(([unit, objectives]): Problem[] => {
      const result = context.results.get(unit);
      if (result === undefined) return [];
      const missed = objectives.filter((objective) => missOf(unit, objective, result, context) !== undefined);
      return [...groupBy(missed, ({ loss }) => loss)].flatMap(([loss, ofLoss]) =>
        problemsOf([unit], () => {
          const advice = judge(unit, strictest(ofLoss), result, context) ?? judge(unit, ofLoss[0], result, context);
          return advice && { ...advice, loss };
        }),
      );
    }),
};
