import { cordonFilter, nodeStateFilter } from './cordon';
import type { Filter, FixedFilter } from './filter';
import { hostPortFilter } from './host-ports';
import { nodeAffinityFilter } from './node-affinity';
import { nodeNameFilter } from './node-name';
import { podAffinityFilter, podAntiAffinityFilter } from './pod-affinity';
import { resourceFilter } from './resources';
import { taintFilter } from './taints';
import { topologyLabelFilter, topologySpreadFilter } from './topology-spread';
import { volumeFilter } from './volumes';
import type { PodSpec } from '../../../kubernetes/types';
import type { Cluster } from '../../state/cluster';
import type { PodClass } from '../../state/pods';
import type { AffinityState } from '../affinity';
import type { Spreads } from '../spread';

// Both lists go from the plainest reason to the subtlest, since a finding leads with the last filter that refused a node.

export function fixedFiltersOf(spec: PodSpec): FixedFilter[] {
  return [nodeNameFilter(spec), nodeAffinityFilter(spec), cordonFilter(spec), taintFilter(spec)];
}

export function filtersOf(
  { spec, requests, hostPorts }: PodClass,
  affinityState: AffinityState,
  { hard }: Spreads,
  cluster: Cluster,
): Filter[] {
  const admission = [
    nodeStateFilter(spec, cluster),
    volumeFilter(cluster),
    resourceFilter(requests, cluster.nodeResources),
    ...(hostPorts.length > 0 ? [hostPortFilter(hostPorts, cluster)] : []),
  ];
  if (spec.nodeName) return admission;
  return [
    ...admission,
    ...hard.filter(({ counter }) => counter.topology.partial).map(topologyLabelFilter),
    ...(affinityState.needs.length > 0 ? [podAffinityFilter(affinityState)] : []),
    ...[...affinityState.antiAffinity].map(([counter, own]) => podAntiAffinityFilter(counter, own)),
    ...hard.map((spread) => topologySpreadFilter(spread, cluster)),
  ];
}
