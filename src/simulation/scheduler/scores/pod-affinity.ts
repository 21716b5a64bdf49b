import { type Groups, MAX_SCORE, type Score } from './score';
import type { AffinityState } from '../affinity';

const WEIGHT = 2;

export function podAffinityScore({ weights }: AffinityState): Score | undefined {
  const terms = [...weights].map(([counter, weight]) => ({ counter, weight }));
  const add = ({ nodes, count, totals, scratch }: Groups): void => {
    let least = Infinity;
    let most = -Infinity;
    for (let i = 0; i < count; i++) {
      let pull = 0;
      for (const { counter, weight } of terms) pull += weight * counter.counts[counter.topology.domainOf[nodes[i]]];
      scratch[i] = pull;
      least = Math.min(least, pull);
      most = Math.max(most, pull);
    }
    if (most === least) return;
    for (let i = 0; i < count; i++) {
      totals[i] += WEIGHT * Math.floor(MAX_SCORE * ((scratch[i] - least) / (most - least)));
    }
  };
  return terms.length > 0 ? { counters: [...weights.keys()], add } : undefined;
}
