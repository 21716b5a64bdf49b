import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../src/kubernetes/well-known';

export interface NodeOptions {
  readonly zone?: string;
  readonly labels?: Record<string, string>;
  readonly taints?: object[];
  readonly unschedulable?: boolean;
  readonly cpu?: string;
  readonly memory?: string;
  readonly pods?: string;
  readonly resources?: Record<string, string>;
}

/** A ready Linux node. */
export function node(name: string, { zone, labels, taints, unschedulable, resources, ...sizes }: NodeOptions = {}) {
  const { cpu = '16', memory = '64Gi', pods = '110' } = sizes;
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name,
      labels: { [HOSTNAME_LABEL]: name, 'kubernetes.io/os': 'linux', ...(zone && { [ZONE_LABEL]: zone }), ...labels },
    },
    spec: { ...(taints && { taints }), ...(unschedulable && { unschedulable }) },
    status: { allocatable: { cpu, memory, pods, ...resources }, conditions: [{ type: 'Ready', status: 'True' }] },
  };
}

/** `zonedNodes({ a: 2, b: 1 })` gives a1, a2 and b1. */
export function zonedNodes(sizes: Record<string, number>, options: NodeOptions = {}) {
  return Object.entries(sizes).flatMap(([zone, size]) =>
    Array.from({ length: size }, (_, i) => node(`${zone}${i + 1}`, { ...options, zone })),
  );
}
