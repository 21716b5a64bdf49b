import { type Filter, keepIf } from './filter';
import type { HostPort } from '../../../kubernetes/host-ports';
import { listed } from '../../../support/words';
import type { Cluster } from '../../state/cluster';

function clash(a: HostPort, b: HostPort): boolean {
  return (
    a.port === b.port &&
    a.protocol === b.protocol &&
    (a.address === undefined || b.address === undefined || a.address === b.address)
  );
}

export function hostPortFilter(wanted: readonly HostPort[], { podsOn }: Cluster): Filter {
  const taken = (port: HostPort, node: number): boolean =>
    podsOn[node].some((pod) => pod.podClass.hostPorts.some((other) => clash(port, other)));
  return {
    keep: (nodes, from, to) => keepIf(nodes, from, to, (node) => !wanted.some((port) => taken(port, node))),
    explain(refused) {
      const ports = wanted
        .filter((port) => refused.some(({ index }) => taken(port, index)))
        .map(({ port, protocol }) => `${port}/${protocol}`);
      return {
        filter: 'host-ports',
        state: `already using host port ${listed(ports)}`,
        remedy: 'Reach the pods through a Service instead of a host port, or add nodes.',
      };
    },
  };
}
