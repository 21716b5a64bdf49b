import { affinityTies } from './affinity';
import { Census } from './census';
import type { Cluster } from './cluster';
import { filtersOf, fixedFiltersOf } from './filters';
import type { Filter, FixedFilter } from './filters/filter';
import type { PodClass } from './pods';
import { type Scoring, scoringOf } from './scores';
import { spreadsOf } from './spread';
import type { Tally } from './topology';
import type { Labels } from '../kubernetes/types';
import type { MinorVersion } from '../kubernetes/version';
import { HOSTNAME_LABEL } from '../kubernetes/well-known';

/** All that can be worked out about scheduling a class before any pod is bound. */
export interface Profile {
  readonly fixedFilters: readonly FixedFilter[];

  /** The nodes that pass those. */
  readonly eligible: Int32Array;
  readonly filters: readonly Filter[];

  /** The filters' tallies. */
  readonly watched: readonly Tally[];

  /** Other pods can rule out whole zones or racks for it, or all but a few nodes. */
  readonly tiedToDomains: boolean;
  readonly scoring: Scoring;
}

export interface ProfileContext {
  readonly cluster: Cluster;

  /** Pods that are on nodes already. */
  readonly existing: readonly PodClass[];
  readonly namespaceLabels: ReadonlyMap<string, Labels>;
  readonly version?: MinorVersion;
}

export function profilesOf(scheduled: readonly PodClass[], { cluster, existing, namespaceLabels, version }: ProfileContext): Map<PodClass, Profile> {
  const all = scheduled.concat(existing);
  const census = new Census(all, namespaceLabels);
  return new Map([...affinityTies(scheduled, all, census, cluster)].map(([podClass, ties]) => {
    const spreads = spreadsOf(podClass, census, cluster);
    const fixedFilters = fixedFiltersOf(podClass.spec);
    const filters = filtersOf(podClass, ties, spreads, cluster);
    return [podClass, {
      fixedFilters,
      eligible: cluster.select(JSON.stringify(fixedFilters.map(({ reads }) => reads)), (node) => fixedFilters.every((each) => each.passes(node))),
      filters,
      watched: filters.flatMap(({ tallies }) => tallies ?? []),
      tiedToDomains: ties.needs.length > 0
        || [...ties.shuns.keys(), ...spreads.hard.map(({ tally }) => tally)].some(({ topology }) => topology.key !== HOSTNAME_LABEL),
      scoring: scoringOf(podClass, ties, spreads, cluster, version),
    }];
  }));
}
