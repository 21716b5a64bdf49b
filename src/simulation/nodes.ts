import { labelValue } from '../kubernetes/selectors';
import type { Labels, Node, ResourceList, Taint } from '../kubernetes/types';
import { HOSTNAME_LABEL, NOT_READY_TAINT, UNREACHABLE_TAINT, ZONE_LABEL } from '../kubernetes/well-known';
import { groupBy, maxOf } from '../support/collections';

/** What a drill can do to a node. */
export enum Condition {
  UP,
  CORDONED,
  UNREACHABLE,

  /** A pool could start it, and has not. */
  SPARE,
}

export interface NodeFacts {
  readonly name: string;
  readonly labels: Labels;
  readonly taints: readonly Taint[];
  readonly unschedulable: boolean;
  readonly allocatable: ResourceList;

  /** Set on a node that a pool may start. */
  readonly spareOf?: { readonly name: string; readonly room: number };
}

export interface SimNode extends NodeFacts {
  /** Its place in the scheduler's list, and in every array that has an entry per node. */
  readonly index: number;

  /** Its place in the input. */
  readonly position: number;
  readonly zone?: string;

  /** The zone of a volume made for a pod on it. */
  readonly volumeZone?: string;
}

export function nodeFacts({ metadata, spec, status }: Node): NodeFacts {
  const name = metadata?.name ?? '';
  const taints = spec?.taints ?? [];
  // The node controller taints a node that is not ready, if it has not yet done so.
  const ready = status?.conditions?.find(({ type }) => type === 'Ready')?.status ?? 'True';
  const key = ready === 'False' ? NOT_READY_TAINT : UNREACHABLE_TAINT;
  const untainted = ready !== 'True' && !taints.some((taint) => taint.key === key);
  return {
    name,
    // Every kubelet sets it, so only a list written by hand lacks it.
    labels: { [HOSTNAME_LABEL]: name, ...metadata?.labels },
    taints: untainted ? [...taints, { key, effect: 'NoSchedule' }, { key, effect: 'NoExecute' }] : taints,
    unschedulable: spec?.unschedulable ?? false,
    allocatable: status?.allocatable ?? status?.capacity ?? {},
  };
}

/** Nodes as the scheduler lists them, one of each zone in turn. Spare nodes come last. */
export function listNodes(facts: readonly NodeFacts[], topologyKey: string): SimNode[] {
  const placed = facts.map((node, position) => ({ node, position }));
  const zones = [...groupBy(placed.filter(({ node }) => !node.spareOf), ({ node }) => labelValue(node.labels, ZONE_LABEL)).values()];
  const rounds = Array.from({ length: maxOf(zones, (zone) => zone.length) }, (_, round) => zones.flatMap((zone) => zone[round] ?? []));
  return [...rounds.flat(), ...placed.filter(({ node }) => node.spareOf)].map(({ node, position }, index) => {
    const zone = labelValue(node.labels, topologyKey);
    return { ...node, index, position, zone, volumeZone: labelValue(node.labels, ZONE_LABEL) ?? zone };
  });
}
