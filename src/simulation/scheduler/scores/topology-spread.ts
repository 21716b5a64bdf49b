import { type Groups, MAX_SCORE, type Score } from './score';
import { HOSTNAME_LABEL } from '../../../kubernetes/well-known';
import { NO_DOMAIN } from '../../state/topology';
import type { Spread, Spreads } from '../spread';

const WEIGHT = 2;

/** The penalty of a node that lacks the key of some soft constraint. It stays so whatever is added, and scores 0. */
const IGNORED = -Infinity;

export function topologySpreadScore({ soft, builtIn }: Spreads): Score | undefined {
  const counters = soft.map(({ counter }) => counter);
  const partial = builtIn ? [] : counters.map(({ topology }) => topology).filter((topology) => topology.partial);
  const add = (groups: Groups): void => {
    const { nodes, sizes, count, totals, scratch: penalties } = groups;
    let scoredNodes = groups.candidates;
    for (let i = 0; i < count; i++) {
      penalties[i] = 0;
      for (const { domainOf } of partial) {
        if (domainOf[nodes[i]] === NO_DOMAIN) penalties[i] = IGNORED;
      }
      if (penalties[i] === IGNORED) scoredNodes -= sizes[i];
    }
    for (const spread of soft) addPenalties(spread, groups, scoredNodes);

    let least = Infinity;
    let most = 0;
    for (let i = 0; i < count; i++) {
      const penalty = (penalties[i] = Math.floor(penalties[i] + 0.5));
      if (penalty < least && penalty !== IGNORED) least = penalty;
      if (penalty > most) most = penalty;
    }
    for (let i = 0; i < count; i++) {
      if (penalties[i] !== IGNORED) {
        totals[i] += WEIGHT * (most === 0 ? MAX_SCORE : Math.floor((MAX_SCORE * (most + least - penalties[i])) / most));
      }
    }
  };
  return soft.length > 0 ? { counters, needsSizes: partial.length > 0, add } : undefined;
}

/** A pod weighs more in a topology of many domains, so that the many pods of a zone do not drown out the few of a node. */
function addPenalties({ constraint, counter }: Spread, groups: Groups, scoredNodes: number): void {
  const { nodes, count, scratch: penalties } = groups;
  const {
    counts,
    topology: { key, domainOf },
  } = counter;
  const perPod = Math.log(2 + (key === HOSTNAME_LABEL ? scoredNodes : domainsAmong(groups, domainOf, counts.length)));
  const slack = constraint.maxSkew - 1;
  for (let i = 0; i < count; i++) {
    const domain = domainOf[nodes[i]];
    if (domain !== NO_DOMAIN) penalties[i] += counts[domain] * perPod + slack;
  }
}

function domainsAmong({ nodes, count, scratch: penalties }: Groups, domainOf: Int32Array, allDomains: number): number {
  const seen = new Array<boolean>(allDomains);
  let domains = 0;
  for (let i = 0; i < count; i++) {
    const domain = domainOf[nodes[i]];
    if (seen[domain] || penalties[i] === IGNORED) continue;
    seen[domain] = true;
    domains++;
  }
  return domains;
}
