import { type Filter, keepIf, type Reason, type Step } from './filter';
import type { NodeInfo } from '../../../inventory/node-info';
import { nodesAre, topologyName } from '../../../kubernetes/phrases';
import { counted, listed } from '../../../support/words';
import type { Cluster } from '../../state/cluster';
import { NO_DOMAIN } from '../../state/topology';
import type { Spread } from '../spread';

function soften({ constraint }: Spread): string {
  const also = constraint.minDomains === undefined ? '' : ' and remove its minDomains';
  return `set whenUnsatisfiable: ScheduleAnyway on the ${topologyName(constraint.topologyKey)} constraint${also}`;
}

/** A hard constraint rules out every node that lacks its key. */
export function topologyLabelFilter(spread: Spread): Filter {
  const { domainOf, key } = spread.eligibleDomains.topology;
  return {
    keep: (nodes, from, to) => keepIf(nodes, from, to, (node) => domainOf[node] !== NO_DOMAIN),
    explain: () => ({
      filter: 'topology-label',
      state: `without the label ${key}`,
      detail: 'a hard spread constraint needs it',
      remedy: `Label the nodes with ${key}, or ${soften(spread)}.`,
    }),
  };
}

function tooFewDomains({ constraint, eligibleDomains }: Spread): boolean {
  return eligibleDomains.domains < (constraint.minDomains ?? 1);
}

/** The pods in the emptiest domain. */
function minimum(spread: Spread): number {
  const {
    eligibleDomains: { domains, nodesIn },
    counter: { occupied, counts },
  } = spread;
  if (occupied < domains || tooFewDomains(spread)) return 0;
  let least = Infinity;
  for (let domain = 0; domain < counts.length; domain++) {
    if (nodesIn[domain] > 0 && counts[domain] < least) least = counts[domain];
  }
  return least;
}

export function topologySpreadFilter(spread: Spread, cluster: Cluster): Filter {
  const { counter, constraint, countsItself } = spread;
  const { domainOf } = counter.topology;
  let most = 0;
  let countedAt = -1;
  return {
    counters: [counter],
    isBeyondPreemption: ({ podClass }) => counter.group.every(({ priority }) => priority >= podClass.priority),
    keep(nodes, from, to) {
      const { counts } = counter;
      // One search asks for batch after batch, and the minimum can take a pass over all domains.
      if (cluster.writes !== countedAt) most = minimum(spread) + constraint.maxSkew - Number(countsItself);
      countedAt = cluster.writes;
      let end = from;
      for (let i = from; i < to; i++) {
        if (counts[domainOf[nodes[i]]] <= most) nodes[end++] = nodes[i];
      }
      return end;
    },
    explain: (_refused, _pod, earlier) => ({
      filter: 'topology-spread',
      state: `ruled out by its hard ${topologyName(constraint.topologyKey)} spread`,
      ...(tooFewDomains(spread) ? belowMinDomains(spread) : heldBack(spread, cluster, earlier)),
    }),
  };
}

type CauseAndRemedy = Pick<Reason, 'cause' | 'remedy'>;

function belowMinDomains({
  constraint: { topologyKey, minDomains, maxSkew },
  eligibleDomains: { domains },
}: Spread): CauseAndRemedy {
  const name = topologyName(topologyKey);
  return {
    cause: `minDomains is ${minDomains}, but it has ${counted(domains, `${name} domain`)}, so each holds at most ${counted(maxSkew, 'pod')} (maxSkew)`,
    remedy: `Lower minDomains to ${Math.max(domains, 1)}, or add nodes in more ${name} domains.`,
  };
}

/** The emptiest domain would take the pod as far as spread goes, so its nodes fail for another reason, which is the one to tell. */
function heldBack(spread: Spread, cluster: Cluster, earlier: readonly Step[]): CauseAndRemedy {
  const { constraint, eligibleDomains, counter } = spread;
  const { domainOf, values } = counter.topology;
  const least = minimum(spread);
  const inEmptiest = ({ index }: NodeInfo): boolean =>
    counter.counts[domainOf[index]] === least && eligibleDomains.includes(index, cluster.nodeStates[index]);
  // The nodes that got furthest are the nearest miss, and a policy against the others would not remove their domain.
  const step = earlier.find(({ refused }) => refused.some(inEmptiest));
  if (step === undefined) return { remedy: `Raise maxSkew, or ${soften(spread)}.` };

  const { reason } = step;
  const nodes = step.refused.filter(inEmptiest);
  const name = topologyName(constraint.topologyKey);
  const domains =
    name === 'hostname'
      ? nodes.map((node) => node.name)
      : [...new Set(nodes.map(({ index }) => values[domainOf[index]]))];
  const [article, noun] = domains.length === 1 ? [least === 0 ? 'an ' : 'a ', 'domain'] : ['', 'domains'];
  const as =
    least === 0 ? `${article}empty ${name} ${noun}` : `${article}${name} ${noun} with only ${counted(least, 'pod')}`;
  return {
    cause:
      `${nodesAre(nodes)} ${reason.state}, but ${nodes.length === 1 ? 'counts' : 'count'} as ${as}` +
      `${name === 'hostname' ? '' : ` (${listed(domains)})`}, which caps the others at ${counted(least + constraint.maxSkew, 'pod')} each`,
    remedy: remedyFor(reason, spread),
  };
}

function remedyFor({ filter }: Reason, spread: Spread): string {
  const { topologyKey, nodeTaintsPolicy } = spread.constraint;
  const name = topologyName(topologyKey);
  if (filter === 'node-affinity') return `Set nodeAffinityPolicy: Honor on the ${name} constraint.`;
  if (['taints', 'cordon', 'unreachable'].includes(filter) && nodeTaintsPolicy !== 'Honor') {
    return `Set nodeTaintsPolicy: Honor on the ${name} constraint.`;
  }
  return `Make room in that domain, or ${soften(spread)}.`;
}
