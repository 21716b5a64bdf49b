import { MAX_SCORE, type Score } from './score';
import type { AffinityTies } from '../affinity';

const WEIGHT = 2;

export function podAffinityScore({ weights }: AffinityTies): Score | undefined {
  if (weights.size === 0) return undefined;
  const terms = [...weights].map(([tally, weight]) => ({ tally, weight }));
  return ({ nodes, count, totals, scratch }) => {
    scratch.fill(0, 0, count);
    for (const { tally: { counts, occupied, topology: { domainOf } }, weight } of terms) {
      if (occupied === 0) continue;
      for (let i = 0; i < count; i++) scratch[i] += weight * counts[domainOf[nodes[i]]];
    }
    let least = Infinity;
    let most = -Infinity;
    for (let i = 0; i < count; i++) {
      if (scratch[i] < least) least = scratch[i];
      if (scratch[i] > most) most = scratch[i];
    }
    if (most === least) return;
    for (let i = 0; i < count; i++) totals[i] += WEIGHT * Math.floor(MAX_SCORE * ((scratch[i] - least) / (most - least)));
  };
}
