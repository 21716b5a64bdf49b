import { type Candidates, MAX_SCORE, type Score } from './score';
import { HOSTNAME_LABEL } from '../../kubernetes/well-known';
import type { Spread, Spreads } from '../spread';
import { NO_DOMAIN } from '../topology';

const WEIGHT = 2;

/** The penalty of a node that lacks the key of some soft constraint. It stays so whatever is added, and scores 0. */
const IGNORED = -Infinity;

export function topologySpreadScore({ soft, builtIn }: Spreads): Score | undefined {
  if (soft.length === 0) return undefined;
  const partial = builtIn ? [] : soft.map(({ tally }) => tally.topology).filter((topology) => topology.partial);
  return (candidates) => {
    const { nodes, count, totals, scratch: penalties } = candidates;
    penalties.fill(0, 0, count);
    let scored = count;
    for (const { domainOf } of partial) {
      for (let i = 0; i < count; i++) {
        if (domainOf[nodes[i]] !== NO_DOMAIN || penalties[i] === IGNORED) continue;
        penalties[i] = IGNORED;
        scored--;
      }
    }
    for (const spread of soft) addPenalties(spread, candidates, scored);

    let least = Infinity;
    let most = 0;
    for (let i = 0; i < count; i++) {
      const penalty = penalties[i] = Math.floor(penalties[i] + 0.5);
      if (penalty < least && penalty !== IGNORED) least = penalty;
      if (penalty > most) most = penalty;
    }
    for (let i = 0; i < count; i++) {
      if (penalties[i] !== IGNORED) totals[i] += WEIGHT * (most === 0 ? MAX_SCORE : Math.floor(MAX_SCORE * (most + least - penalties[i]) / most));
    }
  };
}

/** A pod weighs more in a topology of many domains, so that the many pods of a zone do not drown out the few of a node. */
function addPenalties({ constraint, tally }: Spread, candidates: Candidates, scored: number): void {
  const { nodes, count, scratch: penalties } = candidates;
  const { counts, topology: { key, domainOf } } = tally;
  const perPod = Math.log(2 + (key === HOSTNAME_LABEL ? scored : domainsAmong(candidates, domainOf, counts.length)));
  const slack = constraint.maxSkew - 1;
  for (let i = 0; i < count; i++) {
    const domain = domainOf[nodes[i]];
    if (domain !== NO_DOMAIN) penalties[i] += counts[domain] * perPod + slack;
  }
}

function domainsAmong({ nodes, count, scratch: penalties }: Candidates, domainOf: Int32Array, allDomains: number): number {
  const seen = new Uint8Array(allDomains);
  let domains = 0;
  for (let i = 0; i < count; i++) {
    const domain = domainOf[nodes[i]];
    if (seen[domain] === 1 || penalties[i] === IGNORED) continue;
    seen[domain] = 1;
    domains++;
  }
  return domains;
}
