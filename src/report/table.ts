import type { AvailabilityReport } from './report';
import { objectId } from '../kubernetes/objects';
import type { WorkloadResult } from '../rules/finding';
import { maxOf } from '../support/collections';

export type Tone = 'good' | 'weak' | 'bad';

/** One result of a workload, and how it should look. */
export interface Cell {
  readonly text: string;
  readonly tone?: Tone;
}

export interface Row {
  readonly workload: WorkloadResult;
  readonly cells: readonly Cell[];
}

export interface Table {
  readonly headings: readonly string[];
  readonly rows: readonly Row[];
}

type Zones = ReadonlyMap<string, string | undefined>;

const MAX_ZONES_SHOWN = 6;
const NOT_RUN: Cell = { text: '-' };
const NOT_DRILLED: Cell = { text: 'not drilled' };

export function idOf({ kind, namespace, name }: WorkloadResult): string {
  return objectId(kind, namespace, name);
}

function zonesByNode({ nodes = [], poolNodes = [] }: AvailabilityReport): Zones {
  return new Map([...nodes, ...poolNodes].map(({ name, zone }) => [name, zone]));
}

function podsByZone({ placement = {} }: WorkloadResult, zoneOf: Zones): Cell {
  const counts = new Map<string, number>();
  for (const [node, pods] of Object.entries(placement)) {
    const zone = zoneOf.get(node) ?? '(no zone)';
    counts.set(zone, (counts.get(zone) ?? 0) + pods);
  }
  if (counts.size === 0) return NOT_RUN;
  if (counts.size > MAX_ZONES_SHOWN) {
    return { text: `${counts.size} zones, at most ${maxOf(counts.values(), Number)} in each` };
  }
  const zones = [...counts.keys()].sort();
  return { text: zones.map((zone) => `${zone}=${counts.get(zone)}`).join(' ') };
}

function drill(result: string | undefined): Cell {
  return result === undefined ? NOT_RUN : { text: result, tone: result === 'completes' ? 'good' : 'bad' };
}

/** Of equally bad zones, one that holds a pod of the row's placement. */
function worstZoneLoss(
  { recovered = {}, survivors = {}, placement = {}, replicas }: WorkloadResult,
  zoneOf: Zones,
): Cell {
  const used = new Set(Object.keys(placement).map((node) => zoneOf.get(node)));
  const [worst] = Object.entries(recovered).sort(
    ([x, a], [y, b]) => a - b || Number(used.has(y)) - Number(used.has(x)),
  );
  if (worst === undefined) return NOT_RUN;
  const [zone, pods] = worst;
  if (pods < replicas) return { text: `${pods}/${replicas} without ${zone}`, tone: pods > 0 ? 'weak' : 'bad' };
  const goesDown = Object.values(survivors).includes(0);
  return goesDown
    ? { text: `${pods}/${replicas} after an outage`, tone: 'weak' }
    : { text: `${pods}/${replicas}`, tone: 'good' };
}

/** A row for each workload and DaemonSet, as every format shows it. */
export function workloadTable(report: AvailabilityReport): Table {
  const { workloads } = report;
  const daemonSets = new Set(report.daemonSets);
  const nameOf = (workload: WorkloadResult): Cell => ({ text: idOf(workload) });
  if (!report.drilled) {
    const count = (workload: WorkloadResult): Cell =>
      daemonSets.has(workload) ? NOT_RUN : { text: `${workload.replicas}` };
    const rows = [...workloads, ...daemonSets].map((workload) => ({
      workload,
      cells: [nameOf(workload), count(workload)],
    }));
    return { headings: ['Workload', 'Replicas'], rows };
  }
  const zoneOf = zonesByNode(report);
  const cellsOf = (workload: WorkloadResult): Cell[] => {
    const { running = 0, replicas, rollout, drain } = workload;
    const isShort = drain === undefined && !daemonSets.has(workload);
    return [
      nameOf(workload),
      { text: `${running}/${replicas}`, tone: running >= replicas ? 'good' : 'bad' },
      podsByZone(workload, zoneOf),
      isShort && rollout === undefined ? NOT_DRILLED : drill(rollout),
      isShort ? NOT_DRILLED : drill(drain),
      isShort ? NOT_DRILLED : worstZoneLoss(workload, zoneOf),
    ];
  };
  return {
    headings: ['Workload', 'Running', 'Pods by zone', 'Rollout', 'Drain', 'After zone loss'],
    rows: [...workloads, ...daemonSets].map((workload) => ({ workload, cells: cellsOf(workload) })),
  };
}

/** The share of its pods that do not run with every zone up. */
export function shareMissing({ running, replicas }: WorkloadResult): number {
  return running === undefined || replicas === 0 ? 0 : Math.max(0, 1 - running / replicas);
}

/** Greater is worse: down, then short, then by its bad and weak results, then by the share that a zone takes. */
function troubleOf({ workload, cells }: Row): number {
  const missing = shareMissing(workload);
  const withTone = (tone: Tone): number => cells.filter((cell) => cell.tone === tone).length;
  const lostForGood = maxOf(Object.values(workload.recovered ?? {}), (pods) => 1 - pods / workload.replicas);
  return (missing > 0 ? 100 + 10_000 * missing : 0) + 10 * withTone('bad') + withTone('weak') + lostForGood;
}

export function worstRowsFirst({ headings, rows }: Table): Table {
  const ranked = rows.map((row) => ({ row, trouble: troubleOf(row) })).sort((a, b) => b.trouble - a.trouble);
  return { headings, rows: ranked.map(({ row }) => row) };
}
