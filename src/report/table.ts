import {
  goesDown,
  harmOfLoss,
  isDownNow,
  lossInWords,
  podsNeeded,
  RANK_OF_MISS_WITHOUT_OUTAGE,
  rankOf,
  worstLoss,
} from './losses';
import { objectivesInWords } from './misses';
import type { Report } from './model';
import type { ReportedNode } from './report';
import { idOfRow } from '../analysis/identity';
import type { Row } from '../analysis/row';
import { groupBy, inOrderOf, maxOf, sumOf } from '../support/collections';

export type Tone = 'good' | 'weak' | 'bad';

/** One result of a workload, and how it should look. */
export interface Cell {
  readonly text: string;
  readonly tone?: Tone;
}

export interface Table {
  readonly headings: readonly string[];
  readonly rows: readonly { readonly cells: readonly Cell[] }[];
}

export interface WorkloadRow {
  readonly workload: Row;
  readonly cells: readonly Cell[];
}

interface Column {
  readonly heading: string;
  readonly cellOf: (workload: Row) => Cell;
}

type Zones = ReadonlyMap<string, string | undefined>;

const MAX_ZONES_SHOWN = 6;
const NOT_RUN: Cell = { text: '-' };
const UNCHECKED: Cell = { text: 'unchecked', tone: 'weak' };
const NOT_DRILLED: Cell = { text: 'not drilled' };

export function plainRow(values: readonly (string | number)[]): { cells: Cell[] } {
  return { cells: values.map((value) => ({ text: `${value}` })) };
}

export function rowsOf({ groups, workloads, daemonSets }: Report): Row[] {
  return [...groups, ...workloads, ...daemonSets];
}

export function nodesOf({ nodes, poolNodes = [] }: Report): ReportedNode[] {
  return [...nodes, ...poolNodes];
}

function podsByZone({ placement = {} }: Row, zoneOf: Zones): Cell {
  const byZone = groupBy(Object.keys(placement), (node) => zoneOf.get(node) ?? '(no zone)');
  const podsIn = (zone: string): number => sumOf(byZone.get(zone)!, (node) => placement[node]);
  const zones = [...byZone.keys()].sort();
  if (zones.length === 0) return NOT_RUN;
  if (zones.length > MAX_ZONES_SHOWN) return { text: `${zones.length} zones, at most ${maxOf(zones, podsIn)} in each` };
  return { text: zones.map((zone) => `${zone}=${podsIn(zone)}`).join(' ') };
}

function drill(result: string | undefined): Cell {
  if (result === UNCHECKED.text) return UNCHECKED;
  return result === undefined ? NOT_RUN : { text: result, tone: result === 'completes' ? 'good' : 'bad' };
}

/** Of equally bad zones, one that holds a pod of the row's placement. */
function worstZoneLoss(workload: Row, zoneOf: Zones): Cell {
  const { outcomes, placement = {}, replicas } = workload;
  const used = new Set(Object.keys(placement).map((node) => zoneOf.get(node)));
  const zones = outcomes?.inEachZone() ?? [];
  const [worst] = inOrderOf(zones, ({ recovered, domain }) => [recovered, used.has(domain) ? 0 : 1]);
  if (worst === undefined) return NOT_RUN;
  const { domain, recovered } = worst;
  const needed = podsNeeded(workload);
  const pods = `${recovered}/${replicas}`;
  if (recovered < replicas) return { text: `${pods} without ${domain}`, tone: recovered < needed ? 'bad' : 'weak' };
  const hasOutage = zones.some(({ survivors }) => survivors < needed);
  return hasOutage ? { text: `${pods} after an outage`, tone: 'weak' } : { text: pods, tone: 'good' };
}

function worstLossCell(workload: Row): Cell {
  if (workload.group !== undefined) return { text: `see group ${workload.group}` };
  const loss = worstLoss(workload);
  if (loss === undefined) return NOT_RUN;
  const harm = harmOfLoss(workload, loss);
  const tone = harm === 'down-for-good' ? 'bad' : 'weak';
  return { text: lossInWords(workload, loss), tone: harm === undefined ? 'good' : tone };
}

function objectivesCell(row: Row): Cell {
  const { objectives = [] } = row;
  if (objectives.length === 0) return NOT_RUN;
  const text = objectivesInWords(row);
  if (objectives.some(({ met }) => met === false)) return { text, tone: 'bad' };
  return { text, tone: objectives.every(({ met }) => met) ? 'good' : 'weak' };
}

function resultColumns(report: Report): Column[] {
  const daemonSets = new Set(report.daemonSets);
  if (!report.drilled) {
    return [{ heading: 'Replicas', cellOf: (row) => (daemonSets.has(row) ? NOT_RUN : { text: `${row.replicas}` }) }];
  }
  const zoneOf = new Map(nodesOf(report).map(({ name, zone }) => [name, zone]));
  const isShort = (row: Row): boolean => row.drain === undefined && !daemonSets.has(row);
  const ifDrilled =
    (cellOf: Column['cellOf']): Column['cellOf'] =>
    (row) =>
      isShort(row) ? NOT_DRILLED : cellOf(row);
  return [
    {
      heading: 'Running',
      cellOf: ({ running, replicas }) =>
        running === undefined
          ? UNCHECKED
          : { text: `${running}/${replicas}`, tone: running >= replicas ? 'good' : 'bad' },
    },
    { heading: 'Pods by zone', cellOf: (row) => podsByZone(row, zoneOf) },
    { heading: 'Rollout', cellOf: (row) => (isShort(row) && !row.rollout ? NOT_DRILLED : drill(row.rollout)) },
    { heading: 'Drain', cellOf: ifDrilled((row) => drill(row.drain)) },
    // A member is meant to go down with its zone.
    { heading: 'After zone loss', cellOf: ifDrilled((row) => (row.group ? NOT_RUN : worstZoneLoss(row, zoneOf))) },
    { heading: 'Worst loss', cellOf: ifDrilled(worstLossCell) },
  ];
}

/** The share of its pods that do not run with every zone up. */
export function shareMissing({ running, replicas }: Row): number {
  return running === undefined || replicas === 0 ? 0 : Math.max(0, 1 - running / replicas);
}

/** Of the worst that happens to a row. A member can only lack pods, and its group tells the rest. */
function rankOfRow(row: Row): number {
  const { objectives = [], group } = row;
  if (isDownNow(row) && group === undefined) return rankOf('down-now');
  const loss = group === undefined ? worstLoss(row) : undefined;
  const harm = shareMissing(row) > 0 ? 'short-of-pods' : loss && harmOfLoss(row, loss);
  const missed = objectives.filter(({ met }) => met === false);
  if (missed.some((objective) => goesDown(row, objective.loss))) return rankOf('objective-missed');
  return Math.min(rankOf(harm), missed.length > 0 ? RANK_OF_MISS_WITHOUT_OUTAGE : Infinity);
}

/** In the order of the findings: by harm, then by failed results, then those behind a Service. */
function ranksOf({ workload, cells }: WorkloadRow): number[] {
  const zones = workload.group ? [] : (workload.outcomes?.inEachZone() ?? []);
  return [
    rankOfRow(workload),
    -shareMissing(workload),
    -cells.filter(({ tone }) => tone === 'bad').length,
    workload.services ? 0 : 1,
    -maxOf(zones, ({ recovered }) => 1 - recovered / workload.replicas),
  ];
}

/** A row for each group, workload and DaemonSet, as every format shows it: the worst first. */
export function workloadTable(report: Report): { headings: string[]; rows: WorkloadRow[] } {
  const rows = rowsOf(report);
  const hasObjectives = rows.some(({ objectives = [] }) => objectives.length > 0);
  const columns: Column[] = [
    { heading: 'Workload', cellOf: (row) => ({ text: idOfRow(row) }) },
    ...resultColumns(report),
    ...(hasObjectives ? [{ heading: 'Objectives', cellOf: objectivesCell }] : []),
  ];
  const filled = rows.map((workload) => ({ workload, cells: columns.map(({ cellOf }) => cellOf(workload)) }));
  return { headings: columns.map(({ heading }) => heading), rows: inOrderOf(filled, ranksOf) };
}
