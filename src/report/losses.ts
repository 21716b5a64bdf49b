// What a loss does to a workload, in plain words.
import type { LossResult, ObjectiveResult, WorkloadResult } from '../rules/finding';

/** The worst first. */
export const HARMS = ['down-now', 'objective-missed', 'down-for-good', 'down-for-a-while', 'short-of-pods'] as const;
export type Harm = (typeof HARMS)[number];

export const START_COMES_ON_TOP = "Times are Kubernetes' own waits. The pod's own start comes on top.";

/** Lower is worse. */
export function rankOf(harm: string | undefined): number {
  return harm === undefined ? HARMS.length : HARMS.indexOf(harm as Harm);
}

/** `55 s`, `6 min`. */
export function timeInWords(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/** The pods that it needs to serve. */
export function podsNeeded({ quorum = 1 }: WorkloadResult): number {
  return quorum;
}

/** Too few pods run to serve, before any loss. */
export function isDownNow(row: WorkloadResult): boolean {
  return row.running !== undefined && row.running < Math.min(row.replicas, podsNeeded(row));
}

/** It holds room for others, and is meant to give way. Such a row is drilled, and has no losses. */
export function isPlaceholder({ drain, losses }: WorkloadResult): boolean {
  return drain !== undefined && losses === undefined;
}

export function harmOfLoss(row: WorkloadResult, { survivors, recovered, outageSeconds }: LossResult): Harm | undefined {
  if (outageSeconds === undefined) return 'down-for-good';
  if (outageSeconds > 0 || survivors < podsNeeded(row)) return 'down-for-a-while';
  return recovered < row.replicas ? 'short-of-pods' : undefined;
}

/** Of losses that do the same harm, the longest, and then the first. */
export function worstLoss(row: WorkloadResult, losses = row.losses ?? []): LossResult | undefined {
  return [...losses].sort(
    (a, b) =>
      rankOf(harmOfLoss(row, a)) - rankOf(harmOfLoss(row, b)) ||
      (b.outageSeconds ?? 0) - (a.outageSeconds ?? 0) ||
      a.recovered - b.recovered,
  )[0];
}

/** `zone a`, `the spot nodes`, `example.org/rack=r1`. */
export function lostInWords({ loss, worst }: LossResult): string {
  if (loss === 'spot') return 'the spot nodes';
  if (loss === 'zone' || loss === 'node') return `${loss} ${worst}`;
  return loss.includes('=') ? loss : `${loss}=${worst}`;
}

/** `down for about 6 min`, `down until someone acts`. */
export function outcomeInWords(row: WorkloadResult, loss: LossResult): string {
  if (isDownNow(row)) return 'down now';
  switch (harmOfLoss(row, loss)) {
    case 'down-for-good':
      return 'down until someone acts';
    case 'down-for-a-while':
      return loss.outageSeconds ? `down for about ${timeInWords(loss.outageSeconds)}` : 'down for a while';
    case 'short-of-pods':
      return 'short of pods';
    default:
      return 'stays up';
  }
}

/** Whether `worst` is only one of several that ties can make as bad. Naming it would contradict the row's placement. */
function isOneOfSeveral(
  { survivors = {}, recovered = {}, placement = {} }: WorkloadResult,
  result: LossResult,
): boolean {
  const { loss, worst } = result;
  if (loss !== 'zone') return loss === 'node' && !(worst in placement);
  const isAsBad = (zone: string): boolean =>
    survivors[zone] === survivors[worst] && recovered[zone] === recovered[worst];
  return Object.keys(recovered).filter(isAsBad).length > 1;
}

/** The outcome, and what is lost if that does any harm. */
export function lossInWords(row: WorkloadResult, loss: LossResult): string {
  const outcome = outcomeInWords(row, loss);
  if (harmOfLoss(row, loss) === undefined || isDownNow(row)) return outcome;
  const lost = isOneOfSeveral(row, loss) ? `a ${loss.loss}` : lostInWords(loss);
  return `${outcome} if ${lost} ${loss.loss === 'spot' ? 'are' : 'is'} lost`;
}

/** `zone met`, `node in 3 min missed`. */
export function objectiveInWords({ loss, recoverWithinSeconds, met }: ObjectiveResult): string {
  const time = recoverWithinSeconds === undefined ? '' : ` in ${exactTime(recoverWithinSeconds)}`;
  if (met === undefined) return `${loss}${time} not checked`;
  return `${loss}${time} ${met ? 'met' : 'missed'}`;
}

function exactTime(seconds: number): string {
  return seconds > 0 && seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}
