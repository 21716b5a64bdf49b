import type { DomainCounts } from '../../state/topology';

export const MAX_SCORE = 100;

/** The nodes that passed the filters, in groups that a `Score` cannot tell apart. Every array is by group. */
export interface Groups {
  count: number;

  /** The nodes in all groups. */
  candidates: number;

  /** One node of each. */
  readonly nodes: Int32Array;

  /** Complete only for a score that `needsSizes`. */
  readonly sizes: Int32Array;
  readonly totals: Float64Array;

  /** For a score's raw values. */
  readonly scratch: Float64Array;
}

/** One of the scheduler's scores. It depends on a node only through `counters` and `values`. */
export interface Score {
  readonly counters?: readonly DomainCounts[];

  /** By node. */
  readonly values?: Float64Array;
  readonly needsSizes?: boolean;

  /** Adds the score, with its weight, to the totals. It may leave out what is the same for all. */
  add(groups: Groups): void;
}

/** A score from a fixed value per node, scaled so that the greatest among the candidates is worth `MAX_SCORE`. */
export function scaledToGreatest(values: Float64Array, weight: number): Score {
  return {
    values,
    add({ nodes, count, totals }) {
      let greatest = 0;
      for (let i = 0; i < count; i++) greatest = Math.max(greatest, values[nodes[i]]);
      if (greatest === 0) return;
      for (let i = 0; i < count; i++) totals[i] += weight * Math.floor((MAX_SCORE * values[nodes[i]]) / greatest);
    },
  };
}
