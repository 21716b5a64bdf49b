// Compares what the check reported with what a real control plane did.
import type { WorkloadResult } from '../../../src/rules/finding';
import { maxOf, sumOf } from '../../../src/support/collections';

/** What happened to one workload, in the report's words. */
export type Outcome = Partial<
  Pick<WorkloadResult, 'replicas' | 'running' | 'rollout' | 'drain' | 'recovered' | 'survivors' | 'afterScaleIn'>
>;

/** By workload. */
export type Outcomes = Record<string, Outcome>;

/**
 * - same: every field is as reported.
 * - tie: some field came out better than the reported worst, and the model reaches that too under another order.
 * - false alarm: some field came out better than under any order.
 * - false green: some field came out worse than reported, or the report lacks it.
 */
export const AGREEMENTS = ['same', 'tie', 'false alarm', 'false green'] as const;
export type Agreement = (typeof AGREEMENTS)[number];

export interface Comparison {
  readonly agreement: Agreement;

  /** The fields that differ, with both values. */
  readonly fields: string[];
}

export const disagrees = (agreement: Agreement) => agreement.startsWith('false');

const ORDERS_SEARCHED = 2000;

/** Each field as a number of which more is better. */
function fieldsOf({ running, rollout, drain, recovered = {}, survivors = {}, afterScaleIn }: Outcome = {}) {
  const fields = new Map<string, number>();
  if (running !== undefined) fields.set('running', running);
  if (rollout !== undefined) fields.set('rollout', Number(rollout === 'completes'));
  if (drain !== undefined) fields.set('drain', Number(drain === 'completes'));
  for (const [zone, pods] of Object.entries(recovered)) fields.set(`recovered ${zone}`, pods);
  for (const [zone, pods] of Object.entries(survivors)) fields.set(`survivors ${zone}`, pods);
  if (afterScaleIn !== undefined) {
    const counts = Object.values(afterScaleIn);
    fields.set('pods after scale-in', sumOf(counts, Number));
    fields.set(
      'pods outside the fullest zone after scale-in',
      sumOf(counts, Number) - Math.max(0, maxOf(counts, Number)),
    );
  }
  return fields;
}

/** The check has failed for such a workload already, and reports no drills for it. */
const isShort = ({ running, replicas }: Outcome = {}) => running < replicas;

function pairedFields(observed: Outcomes, report: Outcomes) {
  return Object.entries(observed).flatMap(([workload, outcome]) =>
    [...fieldsOf(outcome)]
      .map(([name, real]) => ({ workload, name, real, reported: fieldsOf(report[workload]).get(name) }))
      .filter(({ reported }) => reported !== undefined || !isShort(report[workload])),
  );
}

const comparison = (agreement: Agreement, differing: ReturnType<typeof pairedFields>): Comparison => ({
  agreement,
  fields: differing.map(
    ({ workload, name, real, reported = 'nothing' }) => `${workload} ${name}: real ${real}, reported ${reported}`,
  ),
});

export function falseGreenIn(observed: Outcomes, report: Outcomes): Comparison | undefined {
  const worse = pairedFields(observed, report).filter(
    ({ real, reported }) => reported === undefined || real < reported,
  );
  return worse.length > 0 ? comparison('false green', worse) : undefined;
}

/** `predict` gives the report under some orders, or else under the usual ones. */
export function compareOutcomes(observed: Outcomes, predict: (seeds?: number[]) => Outcomes): Comparison {
  const report = predict();
  const falseGreen = falseGreenIn(observed, report);
  if (falseGreen !== undefined) return falseGreen;

  const better = pairedFields(observed, report).filter(({ real, reported }) => real > reported);
  let unexplained = better;
  for (let seed = 0; seed < ORDERS_SEARCHED && unexplained.length > 0; seed++) {
    const once = predict([seed]);
    unexplained = unexplained.filter(({ workload, name, real }) => (fieldsOf(once[workload]).get(name) ?? -1) < real);
  }
  if (unexplained.length > 0) return comparison('false alarm', unexplained);
  return comparison(better.length > 0 ? 'tie' : 'same', better);
}
