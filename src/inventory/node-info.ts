import type { Pool } from './nodes/pool';
import { type Provider, providerOf } from '../kubernetes/providers';
import { labelValue } from '../kubernetes/selectors';
import type { Labels, Node, Pod, ResourceList, Taint } from '../kubernetes/types';
import { HOSTNAME_LABEL, NOT_READY_TAINT, UNREACHABLE_TAINT, ZONE_LABEL } from '../kubernetes/well-known';
import { cloudZoneOf, OLDER_ZONE_LABEL, ZONE_LABELS } from '../kubernetes/zones';
import { groupBy, maxOf } from '../support/collections';

export interface NodeFacts {
  readonly name: string;
  readonly labels: Labels;
  readonly taints: readonly Taint[];
  readonly unschedulable: boolean;
  readonly allocatable: ResourceList;

  /** Set on a node that a pool may start. */
  readonly spareOf?: Pool;

  /** Set on a node that an upgrade starts: the name of the one whose place it takes. */
  readonly replaces?: string;

  /** Set on a node that comes on demand. */
  readonly provider?: Provider;

  /** It is not ready, so no pod starts or stops on it. */
  readonly down?: boolean;

  /** It is drained and deleted before the drills. */
  readonly decommissioned?: boolean;
}

export interface NodeInfo extends NodeFacts {
  /** Its place in the scheduler's list, and in every array that has an entry per node. */
  readonly index: number;

  /** Its place in the input. */
  readonly position: number;
  readonly zone?: string;

  /** The zone of a volume made for a pod on it. */
  readonly volumeZone?: string;
}

/** What a virtual node states as its size is a setting, and not that of any machine. */
const NO_LIMIT: ResourceList = { cpu: '1M', memory: '1Pi', pods: '1M' };

function isNodeFailure({ key, effect }: Taint): boolean {
  return effect === 'NoExecute' && (key === NOT_READY_TAINT || key === UNREACHABLE_TAINT);
}

/** Whether a node is in the cluster when the drills begin. */
export function isPresent({ spareOf, replaces }: NodeFacts): boolean {
  return spareOf === undefined && replaces === undefined;
}

export function nodeFacts({ metadata, spec, status }: Node): NodeFacts {
  const name = metadata?.name ?? '';
  const taints = spec?.taints ?? [];
  // The node controller taints a node that is not ready, if it has not yet done so.
  const ready = status?.conditions?.find(({ type }) => type === 'Ready')?.status ?? 'True';
  const key = ready === 'False' ? NOT_READY_TAINT : UNREACHABLE_TAINT;
  const untainted = ready !== 'True' && !taints.some((taint) => taint.key === key);
  const provider = providerOf(name, metadata?.labels ?? {}, taints);
  const allocatable = status?.allocatable ?? status?.capacity ?? {};
  return {
    name,
    // Every kubelet sets it, so only a list written by hand lacks it.
    labels: { [HOSTNAME_LABEL]: name, ...metadata?.labels },
    taints: untainted ? [...taints, { key, effect: 'NoSchedule' }, { key, effect: 'NoExecute' }] : taints,
    unschedulable: spec?.unschedulable ?? false,
    down: ready !== 'True' || taints.some(isNodeFailure),
    allocatable: provider?.supplies === 'virtual-node' ? { ...allocatable, ...NO_LIMIT } : allocatable,
    provider,
  };
}

/** Stand-ins for the nodes that pods are on, of which only the names are known. */
export function nodesNamedBy(pods: readonly Pod[]): NodeFacts[] {
  const names = new Set(pods.flatMap(({ spec }) => spec?.nodeName || []));
  return [...names].map((name) => nodeFacts({ apiVersion: 'v1', kind: 'Node', metadata: { name } }));
}

/** Where the nodes give their zones under the older label alone, pods must spread on that one. */
export function zoneKeyOf(wanted: string, nodes: readonly NodeFacts[]): string {
  const isUsed = (key: string): boolean => nodes.some(({ labels }) => key in labels);
  return wanted === ZONE_LABEL && !isUsed(ZONE_LABEL) && isUsed(OLDER_ZONE_LABEL) ? OLDER_ZONE_LABEL : wanted;
}

/** One of each group in turn. */
function interleaved<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const groups = [...groupBy(items, keyOf).values()];
  return Array.from({ length: maxOf(groups, ({ length }) => length) }, (_, round) =>
    groups.flatMap((group) => group[round] ?? []),
  ).flat();
}

/** Nodes as the scheduler lists them, one of each zone in turn. Spare nodes come last, those that would start first at their front. */
export function listNodes(facts: readonly NodeFacts[], topologyKey: string): NodeInfo[] {
  const positions = new Map(facts.map((node, position) => [node, position]));
  const absent = facts.filter((node) => !isPresent(node));
  const listed = [
    ...interleaved(facts.filter(isPresent), cloudZoneOf),
    ...interleaved(absent, (node) => `${node.spareOf?.name} ${cloudZoneOf(node)}`),
  ];
  return listed.map((node, index) => {
    const cloudZone = cloudZoneOf(node);
    const zone = labelValue(node.labels, topologyKey) ?? (ZONE_LABELS.includes(topologyKey) ? cloudZone : undefined);
    // Spelt out, so that all nodes have one shape. Spread into a literal, each gets its own, and every pass over them is slow.
    return {
      name: node.name,
      labels: node.labels,
      taints: node.taints,
      unschedulable: node.unschedulable,
      allocatable: node.allocatable,
      spareOf: node.spareOf,
      replaces: node.replaces,
      provider: node.provider,
      down: node.down,
      decommissioned: node.decommissioned,
      index,
      position: positions.get(node)!,
      zone,
      volumeZone: cloudZone ?? zone,
    };
  });
}
