import type { NodeFacts } from '../node-info';
import type { NodePool } from '../../kubernetes/node-pool';
import { hasLabels } from '../../kubernetes/selectors';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../kubernetes/well-known';

// A pool's description names neither, so these are the kubelet's default and more disk than a pod asks for.
const POOL_PODS = 110;
const POOL_STORAGE = '1Pi';

/**
 * The nodes that a pool adds to the given ones: those it always has, and spares.
 * Any one zone may get all of the pool's growth, so each has spares for it, but never more than `mostNeeded`.
 */
export function poolNodes(
  pool: NodePool,
  given: readonly NodeFacts[],
  topologyKey: string,
  mostNeeded: number,
): NodeFacts[] {
  const zones = pool.zones?.length ? pool.zones : [undefined];
  const taken = new Set(given.map(({ name }) => name));
  const serials = zones.map(() => 0);
  const make = (zoneIndex: number, spareOf?: NodeFacts['spareOf']): NodeFacts => {
    const zone = zones[zoneIndex];
    let name: string;
    do name = [pool.name, zone ?? [], ++serials[zoneIndex]].flat().join('-');
    while (taken.has(name));
    return {
      name,
      labels: {
        'kubernetes.io/os': 'linux',
        ...pool.labels,
        ...(zone && { [ZONE_LABEL]: zone, [topologyKey]: zone }),
        [HOSTNAME_LABEL]: name,
      },
      taints: pool.taints ?? [],
      unschedulable: false,
      allocatable: { cpu: pool.cpu, memory: pool.memory, pods: POOL_PODS, 'ephemeral-storage': POOL_STORAGE },
      spareOf,
    };
  };

  const running = given.filter((node) => belongsTo(pool, node, topologyKey)).length;
  const always = Array.from({ length: Math.max(0, (pool.minNodes ?? 0) - running) }, (_, i) =>
    make((running + i) % zones.length),
  );
  const growth = { name: pool.name, room: Math.max(0, pool.maxNodes - running - always.length) };
  return [
    ...always,
    ...zones.flatMap((_, zoneIndex) =>
      Array.from({ length: Math.min(growth.room, mostNeeded) }, () => make(zoneIndex, growth)),
    ),
  ];
}

/** Only its labels can show that a given node is one of a pool's. */
function belongsTo({ labels = {}, zones }: NodePool, node: NodeFacts, topologyKey: string): boolean {
  return (
    Object.keys(labels).length > 0 &&
    hasLabels(node.labels, labels) &&
    (!zones?.length || zones.includes(node.labels[topologyKey]))
  );
}
