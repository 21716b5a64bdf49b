import { type Filter, keepIf } from './filter';
import { listed } from '../../support/words';
import type { AffinityTies } from '../affinity';
import { topologyName } from '../phrases';
import { NO_DOMAIN, type Tally } from '../topology';

export function podAffinityFilter({ needs, founder }: AffinityTies): Filter {
  return {
    tallies: needs,
    keep(nodes, from, to) {
      const first = founder && needs.every(({ occupied }) => occupied === 0);
      let end = to;
      for (const { counts, topology: { domainOf } } of needs) {
        end = keepIf(nodes, from, end, (node) => first ? domainOf[node] !== NO_DOMAIN : counts[domainOf[node]] > 0);
      }
      return end;
    },
    explain: () => ({
      filter: 'pod-affinity',
      state: 'ruled out by its required pod affinity',
      detail: `no pod that it needs runs in the same ${listed(needs.map(({ topology }) => topologyName(topology.key)))} domain`,
      remedy: 'Make the pod affinity preferred. If the pods that it needs are deployed apart, pass them with --pods.',
    }),
  };
}

export function podAntiAffinityFilter(tally: Tally, own: boolean): Filter {
  const { domainOf, key } = tally.topology;
  return {
    keep(nodes, from, to) {
      const { counts } = tally;
      let end = from;
      for (let i = from; i < to; i++) {
        if (counts[domainOf[nodes[i]]] === 0) nodes[end++] = nodes[i];
      }
      return end;
    },
    explain: () => ({
      filter: 'pod-anti-affinity',
      state: `ruled out by ${own ? 'its' : "another workload's"} required anti-affinity on ${topologyName(key)}`,
      detail: `${tally.occupied} of ${tally.topology.values.length - 1} domains ${tally.occupied === 1 ? 'is' : 'are'} taken`,
      remedy: `Make ${own ? 'the' : "the other workload's"} anti-affinity on ${topologyName(key)} preferred, or add nodes in more ${topologyName(key)} domains.`,
    }),
  };
}
