import { type Groups, MAX_SCORE, type Score } from './score';
import type { AffinityTies } from '../affinity';

const WEIGHT = 2;

export function podAffinityScore({ weights }: AffinityTies): Score | undefined {
  const terms = [...weights].map(([tally, weight]) => ({ tally, weight }));
  const add = ({ nodes, count, totals, scratch }: Groups): void => {
    let least = Infinity;
    let most = -Infinity;
    for (let i = 0; i < count; i++) {
      let pull = 0;
      for (const { tally, weight } of terms) pull += weight * tally.counts[tally.topology.domainOf[nodes[i]]];
      scratch[i] = pull;
      least = Math.min(least, pull);
      most = Math.max(most, pull);
    }
    if (most === least) return;
    for (let i = 0; i < count; i++) totals[i] += WEIGHT * Math.floor(MAX_SCORE * ((scratch[i] - least) / (most - least)));
  };
  return terms.length > 0 ? { tallies: [...weights.keys()], add } : undefined;
}
