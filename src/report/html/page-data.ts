// What the page's script draws from. Zones and nodes are named once, and then referred to by index.
import type { WorkloadResult } from '../../rules/finding';
import { groupBy } from '../../support/collections';
import type { AvailabilityReport } from '../report';
import { idOf, type Tone } from '../table';
import type { PageRow } from './rows';

/** What the loss of any one of some zones does to a workload, under the worst order. */
export interface PageLoss {
  readonly survivors: number;
  readonly recovered: number;

  /** Absent in the last entry, which holds for all other zones. */
  readonly zones?: readonly number[];
}

export interface PageWorkload {
  readonly id: string;
  readonly name: string;
  readonly health: Tone;
  readonly replicas: number;
  readonly running: number;
  readonly placement: readonly (readonly [node: number, pods: number])[];
  readonly isDaemonSet?: boolean;

  /** Empty when no zone was made to fail for it. */
  readonly losses: readonly PageLoss[];
}

export interface PageNode {
  readonly name: string;

  /** -1 when it has none. */
  readonly zone: number;
  readonly fromPool?: boolean;
}

export interface PageData {
  readonly zones: readonly string[];
  readonly nodes: readonly PageNode[];

  /** In the order of the table. */
  readonly workloads: readonly PageWorkload[];
}

/** Of hundreds of racks most have the same outcome, so the commonest one lists no zones. */
function lossesOf({ recovered = {}, survivors = {} }: WorkloadResult, zoneIndex: Map<string, number>): PageLoss[] {
  const byOutcome = groupBy(Object.keys(recovered), (zone) => `${survivors[zone]} ${recovered[zone]}`);
  return [...byOutcome.values()]
    .sort((a, b) => a.length - b.length)
    .map((zones, index) => ({
      survivors: survivors[zones[0]],
      recovered: recovered[zones[0]],
      ...(index < byOutcome.size - 1 && { zones: zones.map((zone) => zoneIndex.get(zone) ?? -1) }),
    }));
}

export function pageData(report: AvailabilityReport, rows: readonly PageRow[]): PageData {
  const { nodes: present = [], poolNodes = [] } = report;
  const nodes = [...present, ...poolNodes];
  const zones = [...new Set(nodes.flatMap(({ zone }) => zone ?? []))];
  zones.sort(new Intl.Collator('en', { numeric: true }).compare);
  const zoneIndex = new Map(zones.map((zone, index) => [zone, index]));
  const nodeIndex = new Map(nodes.map(({ name }, index) => [name, index]));
  const daemonSets = new Set(report.daemonSets);
  return {
    zones,
    nodes: nodes.map(({ name, zone }, index) => ({
      name,
      zone: zone === undefined ? -1 : zoneIndex.get(zone)!,
      ...(index >= present.length && { fromPool: true }),
    })),
    workloads: rows.map(({ workload, health }) => ({
      id: idOf(workload),
      name: workload.name,
      health,
      replicas: workload.replicas,
      running: workload.running ?? 0,
      placement: Object.entries(workload.placement ?? {}).map(([node, pods]) => [nodeIndex.get(node)!, pods] as const),
      ...(daemonSets.has(workload) && { isDaemonSet: true }),
      losses: lossesOf(workload, zoneIndex),
    })),
  };
}
