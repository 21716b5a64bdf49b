import { conditionFilter, cordonFilter } from './cordon';
import type { Filter, FixedFilter } from './filter';
import { hostPortFilter } from './host-ports';
import { nodeAffinityFilter } from './node-affinity';
import { nodeNameFilter } from './node-name';
import { podAffinityFilter, podAntiAffinityFilter } from './pod-affinity';
import { resourceFilter } from './resources';
import { taintFilter } from './taints';
import { topologyLabelFilter, topologySpreadFilter } from './topology-spread';
import { volumeZoneFilter } from './volume-zone';
import type { PodSpec } from '../../kubernetes/types';
import type { AffinityTies } from '../affinity';
import type { Cluster } from '../cluster';
import type { PodClass } from '../pods';
import type { Spreads } from '../spread';

// Both lists go from the plainest reason to the subtlest, since a finding leads with the last filter that refused a node.

export function fixedFiltersOf(spec: PodSpec): FixedFilter[] {
  return [nodeNameFilter(spec), nodeAffinityFilter(spec), cordonFilter(spec), taintFilter(spec)];
}

export function filtersOf({ spec, demand, hostPorts }: PodClass, ties: AffinityTies, { hard }: Spreads, cluster: Cluster): Filter[] {
  const admission = [
    conditionFilter(spec, cluster),
    volumeZoneFilter(cluster),
    resourceFilter(demand, cluster.ledger),
    ...hostPorts.length > 0 ? [hostPortFilter(hostPorts, cluster)] : [],
  ];
  if (spec.nodeName) return admission;
  return [
    ...admission,
    ...hard.filter(({ tally }) => tally.topology.partial).map(topologyLabelFilter),
    ...ties.needs.length > 0 ? [podAffinityFilter(ties)] : [],
    ...[...ties.shuns].map(([tally, own]) => podAntiAffinityFilter(tally, own)),
    ...hard.map((spread) => topologySpreadFilter(spread, cluster)),
  ];
}
