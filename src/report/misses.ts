// Which part of an objective is missed. Seconds are exact, since rounding could hide the miss.
import { isOneOfSeveral, podsNeeded, worstLoss } from './losses';
import type { Row } from '../analysis/row';
import type { ObjectiveResult } from '../rules/finding';
import { missIn } from '../rules/objectives';
import type { Outcome } from '../simulation/outcomes';

function partMissed(row: Row, objective: ObjectiveResult, outcome: Outcome | undefined): string | undefined {
  if (outcome === undefined || objective.met !== false) return undefined;
  const { survivors, recovered, recoverySeconds } = outcome;
  switch (missIn(outcome, objective, podsNeeded(row))) {
    case 'keeps-too-few':
      return `keeps ${survivors}, must keep ${objective.keep}`;
    case 'need-down':
      return 'a need is down';
    case 'stays-short':
      return `ends with ${recovered} of ${row.replicas}`;
    case 'too-slow':
      return `takes ${recoverySeconds} s, ${recoverySeconds - objective.recoverWithinSeconds!} s too long`;
    default:
      return undefined;
  }
}

function exactTime(seconds: number): string {
  return seconds > 0 && seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}

/** `zone met`, `zone in 3 min missed (takes 190 s, 10 s too long)`. */
export function objectiveInWords(row: Row, objective: ObjectiveResult, outcome: Outcome | undefined): string {
  const { loss, recoverWithinSeconds, timeNotJudged, noSpotNodes, met } = objective;
  const time = recoverWithinSeconds === undefined ? '' : ` in ${exactTime(recoverWithinSeconds)}`;
  if (met === undefined) return `${loss}${time} not checked`;
  const doubt = noSpotNodes ? 'no spot node seen' : timeNotJudged && 'time not judged';
  const remarks = [doubt, partMissed(row, objective, outcome)].filter(Boolean).map((remark) => ` (${remark})`);
  return `${loss}${time} ${met ? 'met' : 'missed'}${remarks.join('')}`;
}

/** All of a row's objectives, each for the worst of its loss. Empty without any. */
export function objectivesInWords(row: Row): string {
  return (row.objectives ?? []).map((each) => objectiveInWords(row, each, worstLoss(row, each.loss))).join(', ');
}

/** How a row misses its objective for one loss: `takes 190 s, 10 s too long, after the loss of zone a`. */
export function missInWords(row: Row, loss: string | undefined): string | undefined {
  const outcome = worstLoss(row, loss);
  const objectives = row.objectives?.filter((each) => each.loss === loss) ?? [];
  const part = objectives.map((each) => partMissed(row, each, outcome)).find(Boolean);
  if (!part) return undefined;
  const { loss: kind, domain } = outcome!;
  return `${part}, after the loss of ${isOneOfSeveral(row, outcome!) ? `a ${kind.noun}` : kind.describe(domain)}`;
}
