import { type Filter, keepIf } from './filter';
import { listed } from '../../../support/words';
import type { Cluster } from '../../state/cluster';
import type { Pod } from '../../state/pods';

function zonesOf({ volumes }: Pod): string[] {
  return volumes.flatMap(({ zone }) => zone ?? []);
}

export function volumeZoneFilter(cluster: Cluster): Filter {
  return {
    keep(nodes, from, to, pod) {
      let end = to;
      for (const { zone } of pod.volumes) {
        if (zone !== undefined) end = keepIf(nodes, from, end, (node) => cluster.nodes[node].volumeZone === zone);
      }
      return end;
    },
    explain: (_, pod) => ({
      filter: 'volume-zone',
      state: 'outside the zone of its volume',
      detail: listed(zonesOf(pod)),
      remedy: `Add a node in zone ${listed(zonesOf(pod))}, or use storage that is not tied to a zone.`,
    }),
  };
}
