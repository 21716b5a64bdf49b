// What a loss does to a workload, in plain words.
import type { Row } from '../analysis/row';
import { ifLost } from '../inventory/losses';
import { chainInWords } from '../rules/chains';
import type { ObjectiveResult } from '../rules/finding';
import { missIn } from '../rules/objectives';
import { isDownThroughNeeds, type Outcome } from '../simulation/outcomes';
import { inOrderOf } from '../support/collections';
import { outageInWords } from '../support/words';

/** The worst first. */
const HARMS = ['down-now', 'objective-missed', 'down-for-good', 'down-for-a-while', 'short-of-pods'] as const;
export type Harm = (typeof HARMS)[number];

export const START_COMES_ON_TOP = "Times are Kubernetes' own waits. The pod's own start comes on top.";

/** Lower is worse. */
export function rankOf(harm: string | undefined): number {
  return harm === undefined ? HARMS.length : HARMS.indexOf(harm as Harm);
}

/** An objective that is missed while the workload still serves comes after every outage. */
export const RANK_OF_MISS_WITHOUT_OUTAGE = rankOf('down-for-a-while') + 0.5;

/** The pods that it needs to serve. */
export function podsNeeded({ quorum = 1 }: Row): number {
  return quorum;
}

/** Too few pods run to serve, before any loss. */
export function isDownNow(row: Row): boolean {
  return row.running !== undefined && row.running < Math.min(row.replicas, podsNeeded(row));
}

export function isOutage(row: Row, { survivors, outageSeconds }: Outcome): boolean {
  return outageSeconds > 0 || survivors < podsNeeded(row);
}

export function harmOfLoss(row: Row, outcome: Outcome): Harm | undefined {
  if (isOutage(row, outcome)) return outcome.outageSeconds === Infinity ? 'down-for-good' : 'down-for-a-while';
  return outcome.recovered < row.replicas ? 'short-of-pods' : undefined;
}

/** Of all losses, or of the one with that name. Of those that do the same harm, the longest, and then the first. */
export function worstLoss(row: Row, name?: string): Outcome | undefined {
  const outcomes = row.outcomes?.worst.filter(({ loss }) => name === undefined || loss.name === name) ?? [];
  return inOrderOf(outcomes, (each) => [rankOf(harmOfLoss(row, each)), -each.outageSeconds, each.recovered])[0];
}

/** Whether any case of the loss with that name takes it down. */
export function goesDown(row: Row, name: string | undefined): boolean {
  const worst = worstLoss(row, name);
  return worst !== undefined && isOutage(row, worst);
}

/** Something that it needs is down before any loss. */
export function isDownBefore(outcome: Outcome): boolean {
  return isDownThroughNeeds(outcome) && outcome.because!.isDownNow;
}

/** `down for about 6 min`, `down until someone acts`. */
export function outcomeInWords(row: Row, outcome: Outcome): string {
  if (isDownNow(row) || isDownBefore(outcome)) return 'down now';
  if (isOutage(row, outcome)) return outcome.outageSeconds ? outageInWords(outcome.outageSeconds) : 'down for a while';
  return outcome.recovered < row.replicas ? 'short of pods' : 'stays up';
}

/** Whether the domain is only one of several that ties can make as bad. Naming it would contradict the row's placement. */
export function isOneOfSeveral({ outcomes, placement = {} }: Row, worst: Outcome): boolean {
  const { loss, domain } = worst;
  if (loss.noun !== undefined && isDownThroughNeeds(worst)) {
    return outcomes!.touching(loss).filter(({ outageSeconds }) => outageSeconds === worst.outageSeconds).length > 1;
  }
  if (loss.noun !== 'zone') return loss.noun === 'node' && !(domain in placement);
  const { survivors, recovered } = outcomes!.in(worst);
  return (
    outcomes!.inEachZone().filter((each) => each.survivors === survivors && each.recovered === recovered).length > 1
  );
}

/** The outcome, what is lost if that does any harm, and the chain to another workload that is its cause. */
export function lossInWords(row: Row, outcome: Outcome): string {
  const words = outcomeInWords(row, outcome);
  if (harmOfLoss(row, outcome) === undefined || isDownNow(row)) return words;
  const cause = outcome.because ?? (outcome.outageSeconds === 0 ? outcome.heldUpBy : undefined);
  const why = cause === undefined ? '' : `: ${chainInWords(cause)}`;
  if (isDownBefore(outcome)) return `${words}${why}`;
  return `${words} ${isOneOfSeveral(row, outcome) ? `if a ${outcome.loss.noun} is lost` : ifLost(outcome)}${why}`;
}

/** The row's objectives for an outcome's loss, each with whether it is met in that outcome. */
export function objectivesIn(row: Row, outcome: Outcome): ObjectiveResult[] {
  const objectives = row.objectives?.filter(({ loss }) => loss === outcome.loss.name) ?? [];
  const worst = worstLoss(row, outcome.loss.name) ?? outcome;
  return objectives.map((objective) => {
    if (objective.met === undefined) return objective;
    const [here, atWorst] = [outcome, worst].map((each) => missIn(each, objective, podsNeeded(row)));
    // One that is missed although no outcome misses it is for a loss that the cluster cannot show.
    return { ...objective, met: objective.met || (here === undefined && atWorst !== undefined) };
  });
}
