// What one event does to one workload, in exact seconds. `--show` and the page both say it in these words.
import { harmOfLoss, isOutage, objectivesIn, outcomeInWords, RANK_OF_MISS_WITHOUT_OUTAGE, rankOf } from './losses';
import { objectiveInWords } from './misses';
import type { ShownEvent } from './model';
import { idOfRow } from '../analysis/identity';
import type { Row } from '../analysis/row';
import { ifLost } from '../inventory/losses';
import { chainInWords } from '../rules/chains';
import type { Outcome } from '../simulation/outcomes';
import { listed } from '../support/words';

/** `down for 355 s`, `stays up`. */
export function stateInWords(row: Row, outcome: Outcome): string {
  const { outageSeconds } = outcome;
  return outageSeconds > 0 && outageSeconds < Infinity ? `down for ${outageSeconds} s` : outcomeInWords(row, outcome);
}

/** `down for 355 s: it needs cache; all back after 355 s; objective zone missed (a need is down)`. */
export function eventInWords(row: Row, outcome: Outcome): string {
  const { survivors, recoverySeconds, because, heldUpBy } = outcome;
  const cause = because ?? heldUpBy;
  return [
    `${stateInWords(row, outcome)}${cause === undefined ? '' : `: ${chainInWords(cause)}`}`,
    ...(recoverySeconds < Infinity && survivors < row.running! ? [`all pods back after ${recoverySeconds} s`] : []),
    ...objectivesIn(row, outcome).map((objective) => `objective ${objectiveInWords(row, objective, outcome)}`),
  ].join('; ');
}

/** Lower is worse. */
export function rankOfEvent(row: Row, outcome: Outcome): number {
  if (objectivesIn(row, outcome).every(({ met }) => met !== false)) return rankOf(harmOfLoss(row, outcome));
  return isOutage(row, outcome) ? rankOf('objective-missed') : RANK_OF_MISS_WITHOUT_OUTAGE;
}

/** The answer to `--show`. A group speaks for its members. */
export function shownInWords({ failure, touched, undrilled }: ShownEvent): { title: string; lines: string[] } {
  const lines = touched
    .filter(({ row }) => row.group === undefined)
    .map(({ row, outcome }) => {
      const pods = `${outcome.survivors} of ${row.replicas} pods left, ${outcome.recovered} in the end`;
      return `${idOfRow(row)} (${pods}): ${eventInWords(row, outcome)}.`;
    });
  const unknown = `Not known for ${listed(undrilled.map(idOfRow))}, which must have all pods running to be drilled.`;
  if (undrilled.length > 0) lines.push(unknown);
  return {
    title: `What happens ${ifLost(failure)}`,
    lines: lines.length > 0 ? lines : ['No workload of the report is touched.'],
  };
}
