import { isSidecar } from './pod-requests';
import type { PodSpec } from './types';

export interface HostPort {
  readonly port: number;
  readonly protocol: string;

  /** Undefined for all of the node's addresses. */
  readonly address?: string;
}

export function hostPortsOf({ containers = [], initContainers = [], hostNetwork }: PodSpec): HostPort[] {
  const found: HostPort[] = [];
  for (const { ports = [] } of initContainers.filter(isSidecar).concat(containers)) {
    for (const { hostPort, containerPort, protocol, hostIP } of ports) {
      const port = hostPort || (hostNetwork ? containerPort : undefined);
      if (port) {
        found.push({
          port,
          protocol: protocol || 'TCP',
          address: !hostIP || hostIP === '0.0.0.0' ? undefined : hostIP,
        });
      }
    }
  }
  return found;
}
