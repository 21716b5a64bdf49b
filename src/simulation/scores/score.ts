export const MAX_SCORE = 100;

/** The nodes that passed the filters. All three arrays are by position among them. */
export interface Candidates {
  readonly nodes: Int32Array;
  count: number;
  readonly totals: Float64Array;

  /** For a score's raw values. */
  readonly scratch: Float64Array;
}

/** Adds one of the scheduler's scores, with its weight, to the totals. It may skip a score that is the same for all. */
export type Score = (candidates: Candidates) => void;

/** A score from a fixed value per node, scaled so that the greatest among the candidates is worth `MAX_SCORE`. */
export function scaledToGreatest(values: Float64Array, weight: number): Score {
  return ({ nodes, count, totals }) => {
    let greatest = 0;
    for (let i = 0; i < count; i++) greatest = Math.max(greatest, values[nodes[i]]);
    if (greatest === 0) return;
    for (let i = 0; i < count; i++) totals[i] += weight * Math.floor(MAX_SCORE * values[nodes[i]] / greatest);
  };
}
