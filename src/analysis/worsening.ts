// A finding on a loss speaks for all that the loss does. This finds what has got worse while its words stayed the same.
import { lossNamed, ZONE_LOSS } from '../inventory/losses';
import { ruleWithId } from '../rules/checks';
import type { Finding, LossResult, WorkloadResult } from '../rules/finding';
import { maxOf, sumOf } from '../support/collections';
import { counted } from '../support/words';

export interface Worsening {
  readonly loss?: string;
  readonly sentence: string;
}

/** One of a row's losses. */
interface RowLoss extends LossResult {
  readonly row: WorkloadResult;
}

type PodsBack = Omit<RowLoss, 'survivors'>;

/** Where ties place the pods, the worst domain need not be one in which the row has any. */
function lostIn({ row, loss: name, worst }: PodsBack): string {
  const { replicas, survivors = {}, placement = {} } = row;
  const loss = lossNamed(name);
  const isUpToTies =
    loss === ZONE_LOSS
      ? sumOf(Object.values(survivors), (pods) => replicas - pods) > replicas
      : loss.noun === 'node' && !(worst in placement);
  return isUpToTies ? `a ${loss.noun}` : loss.describe(worst);
}

/** A change of the count alone moves one of the two figures, and is no harm. */
function inRecovered(now: PodsBack, then: PodsBack): string | undefined {
  const [missing, missingThen] = [now, then].map(({ row, recovered }) => row.replicas - recovered);
  if (now.recovered >= then.recovered || (now.recovered > 0 && missing <= missingThen)) return undefined;
  return `The loss of ${lostIn(now)} now leaves it with ${now.recovered} of ${counted(now.row.replicas, 'pod')}, down from ${then.recovered} of ${then.row.replicas}.`;
}

/**
 * Pods that only move make one zone worse and another better. Each zone's figure is that of its worst order, so a pod
 * that may land anywhere is missing from all of them, and counts once.
 */
function inZones(now: WorkloadResult, then: WorkloadResult): string | undefined {
  const zones = Object.keys(now.recovered ?? {}).filter((zone) => zone in (then.recovered ?? {}));
  const inZone = (row: WorkloadResult, zone: string): PodsBack => ({
    row,
    loss: ZONE_LOSS.name,
    worst: zone,
    recovered: row.recovered![zone],
  });
  const [missing, missingThen] = [now, then].map(({ replicas, recovered }) => {
    const inAll = sumOf(zones, (zone) => replicas - recovered![zone]);
    return Math.min(replicas, inAll);
  });
  if (missing <= missingThen) return undefined;
  return zones.map((zone) => inRecovered(inZone(now, zone), inZone(then, zone))).find(Boolean);
}

function inOutage(now: RowLoss, then: RowLoss): string | undefined {
  const [seconds = Infinity, earlier = Infinity] = [now.outageSeconds, then.outageSeconds];
  if (seconds <= earlier) return undefined;
  const lasts = seconds === Infinity ? 'until someone acts' : `for ${seconds} s`;
  const before = earlier === 0 ? 'it stayed up' : `it was down for ${earlier} s`;
  return `The loss of ${lostIn(now)} now takes it down ${lasts}. Before, ${before}.`;
}

/** By how many pods and seconds the objectives on a loss are missed. */
function missOf({ row, loss, survivors, recoverySeconds = Infinity }: RowLoss): { pods: number; seconds: number } {
  const objectives = row.objectives?.filter((objective) => objective.loss === loss) ?? [];
  return {
    pods: maxOf(objectives, ({ keep }) => keep - survivors),
    seconds: maxOf(objectives, ({ recoverWithinSeconds: limit }) =>
      limit === undefined ? 0 : recoverySeconds - limit,
    ),
  };
}

function inObjectives(now: RowLoss, then: RowLoss): string | undefined {
  const [miss, earlier] = [missOf(now), missOf(then)];
  if (miss.pods > earlier.pods) {
    return `It now misses the objective by ${counted(miss.pods, 'pod')}, up from ${earlier.pods}.`;
  }
  if (miss.seconds <= earlier.seconds) return undefined;
  return miss.seconds === Infinity
    ? 'Some of its pods no longer come back.'
    : `It now misses the objective by ${miss.seconds} s, up from ${earlier.seconds} s.`;
}

/** What has got worse among the results that a finding speaks for. */
export function worseningOf(finding: Finding, now: WorkloadResult, then: WorkloadResult): Worsening | undefined {
  const impact = ruleWithId(finding.rule)?.impact;
  if (impact !== 'loss' && impact !== 'objective') return undefined;
  const isOfFinding = (loss: string): boolean => impact === 'loss' || loss === finding.loss;
  const measures = [...(impact === 'objective' ? [inObjectives] : []), inRecovered, inOutage];
  for (const result of now.losses ?? []) {
    const { loss } = result;
    const earlier = isOfFinding(loss) ? then.losses?.find((each) => each.loss === loss) : undefined;
    if (earlier === undefined) continue;
    const sentence = measures
      .map((measure) => measure({ ...result, row: now }, { ...earlier, row: then }))
      .find(Boolean);
    if (sentence !== undefined) return { loss, sentence };
  }
  const sentence = isOfFinding(ZONE_LOSS.name) ? inZones(now, then) : undefined;
  return sentence === undefined ? undefined : { loss: ZONE_LOSS.name, sentence };
}
