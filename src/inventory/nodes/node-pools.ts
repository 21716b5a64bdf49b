// The pools that a user describes in the check's own format, which grow as cluster-autoscaler's node groups do.
import { AMPLE_STORAGE, DEFAULT_MAX_PODS, mayUseGroup, type NodeGroup, nodeGroup } from './node-group';
import type { Pool } from './pool';
import type { PoolContext } from './pool-context';
import { zoneLabels } from './zone-labels';
import { CAPACITY_TYPE_LABEL } from '../../kubernetes/karpenter';
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, OS_LABEL } from '../../kubernetes/machine-labels';
import type { NodePool } from '../../kubernetes/node-pool';
import { amountOf, podRequestsOf } from '../../kubernetes/pod-requests';
import { hasLabels, labelValue } from '../../kubernetes/selectors';
import type { Labels, ResourceList } from '../../kubernetes/types';
import { ZONE_LABEL } from '../../kubernetes/well-known';
import { sumOf } from '../../support/collections';
import type { NodeFacts } from '../node-info';
import type { Workload } from '../workload';

/** The kubelet and the cloud set these, so few think of writing them into a pool. */
const MACHINE_LABELS = [
  OS_LABEL,
  ARCH_LABEL,
  INSTANCE_TYPE_LABEL,
  CAPACITY_TYPE_LABEL,
  'eks.amazonaws.com/capacityType',
];

const MARGIN = 1.5;

/** The default of cluster-autoscaler's --expendable-pods-priority-cutoff. */
const EXPENDABLE_BELOW = -10;

export interface AutoscalerPool {
  readonly pool: Pool;

  /** One for each zone. */
  readonly groups: readonly NodeGroup[];

  /** The nodes that it needs to reach its `minNodes`. */
  readonly nodes: readonly NodeFacts[];
}

/** `users` are in lists of those that choose their nodes alike. */
export function autoscalerPool(
  described: NodePool,
  users: readonly Workload[][],
  context: PoolContext,
): AutoscalerPool {
  const { given, topologyKey, maker } = context;
  const { name, cpu, memory, taints = [], minNodes = 0, maxNodes } = described;
  const members = given.filter((node) => belongsTo(described, node, topologyKey));
  const pool = {
    name,
    title: `pool ${name}`,
    limits: { nodes: maxNodes },
    minPriority: EXPENDABLE_BELOW,
    used: { nodes: Math.max(members.length, minNodes) },
  };

  const labels = {
    [OS_LABEL]: 'linux',
    [ARCH_LABEL]: 'amd64',
    ...sharedLabels(given, [ARCH_LABEL]),
    ...sharedLabels(members, MACHINE_LABELS),
    ...described.labels,
  };
  const like = members[0]?.allocatable;
  const pods = described.maxPods ?? like?.pods ?? DEFAULT_MAX_PODS;
  const allocatable = { 'ephemeral-storage': AMPLE_STORAGE, ...like, cpu, memory, pods };
  // A pool's zones are values of the topology key, unless that label says something else of its nodes.
  const namesZones = !Object.hasOwn(labels, topologyKey) && !MACHINE_LABELS.includes(topologyKey);
  const labelsIn = (zone: string | undefined): Labels =>
    zone === undefined ? labels : { ...labels, ...zoneLabels(zone, given), ...(namesZones && { [topologyKey]: zone }) };
  const zones = described.zones?.length ? described.zones : [undefined];
  const groups = zones.map(labelsIn).map((own): NodeGroup => {
    const itsUsers = users.filter(([{ spec }]) => mayUseGroup(spec, { labels: own, taints })).flat();
    // The pods have to fit with one zone lost, and beside those of a rollout.
    const demand = Math.ceil((MARGIN * nodesToHold(itsUsers, allocatable)) / Math.max(1, zones.length - 1));
    const machine = { labels: own, taints, allocatable, capacity: { nodes: 1 } };
    return nodeGroup({ pool, ...machine, users: new Set(itsUsers), demand }, topologyKey);
  });

  const nodes: NodeFacts[] = [];
  for (let count = members.length; count < minNodes; count++) nodes.push(maker.node(groups[count % groups.length]));
  return { pool, groups, nodes };
}

/** How many nodes of a size the pods fill that do not run yet. */
function nodesToHold(users: readonly Workload[], { cpu, memory, pods }: ResourceList): number {
  const size = { cpu: amountOf('cpu', cpu), memory: amountOf('memory', memory), pods: amountOf('pods', pods) };
  return sumOf(users, ({ spec, replicas, live }) => {
    const requests = podRequestsOf(spec);
    const perNode = Math.floor(Math.min(size.cpu / requests.cpu, size.memory / requests.memory, size.pods));
    return perNode > 0 ? Math.max(0, replicas - live.length) / perNode : 0;
  });
}

/** Only its labels can show that a given node is one of a pool's. */
function belongsTo({ labels = {}, zones }: NodePool, node: NodeFacts, topologyKey: string): boolean {
  return (
    Object.keys(labels).length > 0 &&
    hasLabels(node.labels, labels) &&
    (!zones?.length || [topologyKey, ZONE_LABEL].some((key) => zones.includes(node.labels[key])))
  );
}

/** Those of some labels on which all of the nodes agree. */
function sharedLabels(nodes: readonly NodeFacts[], keys: readonly string[]): Labels {
  const labels: Record<string, string> = {};
  for (const key of keys) {
    const [value, ...others] = new Set(nodes.map((node) => labelValue(node.labels, key)));
    if (value !== undefined && others.length === 0) labels[key] = value;
  }
  return labels;
}
