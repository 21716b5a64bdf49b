// What the page's script draws from. Zones and nodes are named once, and then referred to by index.
import type { LossResult, ObjectiveResult, WorkloadResult } from '../../rules/finding';
import { groupBy } from '../../support/collections';
import {
  harmOfLoss,
  isPlaceholder,
  lostInWords,
  objectiveInWords,
  outcomeInWords,
  podsNeeded,
  rankOf,
  timeInWords,
} from '../losses';
import type { AvailabilityReport, ReportedNode } from '../report';
import { groupIdOf, idOf, type Tone } from '../table';
import type { PageRow } from './rows';

/** What one loss does to a workload, under the worst order. */
export interface PageLoss {
  readonly loss: string;
  readonly survivors: number;
  readonly recovered: number;
  readonly words: string;
  readonly isDown?: boolean;
  readonly isMissed?: boolean;

  /** Lower is worse. */
  readonly rank: number;

  /** The zones for which it holds. Absent in the last entry for zones, which holds for all others. */
  readonly zones?: readonly number[];

  /** Of a loss that takes nodes or values in turn, the one that hurts most. */
  readonly worst?: string;
}

export interface PageWorkload {
  readonly id: string;
  readonly name: string;
  readonly keys: readonly string[];
  readonly health: Tone;
  readonly replicas: number;
  readonly running: number;
  readonly placement: readonly (readonly [node: number, pods: number])[];
  readonly isDaemonSet?: boolean;
  readonly isPlaceholder?: boolean;
  readonly isGroup?: boolean;

  /** The id of the group that speaks for it. */
  readonly group?: string;

  /** Empty when it was not drilled. */
  readonly losses: readonly PageLoss[];
}

export interface PageNode {
  readonly name: string;

  /** -1 when it has none. */
  readonly zone: number;
  readonly down?: boolean;

  /** Such as `cordoned`. */
  readonly marks?: readonly string[];

  /** The losses that take it, in the words of `worst`, but for that of its zone and its own. */
  readonly lostWith?: readonly string[];
}

/** A loss other than a zone's, that the reader can choose. */
export interface PageChoice {
  readonly loss: string;
  readonly label: string;

  /** What is lost, where that is the same for every workload. */
  readonly lost?: string;
}

export type WrittenNode = readonly [name: string, zone: number, rest?: Omit<PageNode, 'name' | 'zone'>];

export interface PageData<Node = PageNode> {
  readonly zones: readonly string[];
  readonly choices: readonly PageChoice[];

  /** Most have only a name and a zone, and are written as that pair. */
  readonly nodes: readonly Node[];

  /** In the order of the table. */
  readonly workloads: readonly PageWorkload[];

  /** By zone, the pods of the cluster's other workloads that replacements push out. */
  readonly pushedOut: Readonly<Record<string, number>>;
}

function takesTurns(loss: string): boolean {
  return loss !== 'spot' && !loss.includes('=');
}

function recoveryInWords(row: WorkloadResult, { survivors, recoverySeconds }: LossResult): string {
  return recoverySeconds === undefined || survivors >= row.running!
    ? ''
    : `all back in about ${timeInWords(recoverySeconds)}`;
}

function needsRecovery({ keep, recoverWithinSeconds }: ObjectiveResult): boolean {
  return keep === 0 || recoverWithinSeconds !== undefined;
}

function pageLoss(row: WorkloadResult, result: LossResult, isWorst = true): PageLoss {
  const { loss, survivors, recovered } = result;
  const harm = harmOfLoss(row, result);
  const objectives = (row.objectives ?? []).filter((each) => each.loss === loss);
  const failed = objectives.filter(({ met }) => met === false);
  const missed = failed.filter(({ keep }) => isWorst || survivors < keep);
  // Another zone may be quicker than the worst, and the report does not say.
  const atRisk = failed.filter((each) => !missed.includes(each) && survivors < row.running! && needsRecovery(each));
  const isMissed = missed.length + atRisk.length > 0;
  const words = [
    outcomeInWords(row, result),
    recoveryInWords(row, result),
    ...objectives
      .filter((each) => each.met || missed.includes(each))
      .map((each) => `objective ${objectiveInWords(each)}`),
    atRisk.length > 0 && 'can miss its objective',
  ].filter(Boolean);
  return {
    loss,
    survivors,
    recovered,
    words: isWorst ? words.join('; ') : words.join('; ').replaceAll('about', 'at most about'),
    rank: rankOf(isMissed ? 'objective-missed' : harm),
    ...(harm?.startsWith('down') && { isDown: true }),
    ...(isMissed && { isMissed }),
  };
}

/** The row has the times of its worst zone only, which no other zone's exceed. */
function inZone(row: WorkloadResult, zone: string): PageLoss {
  const worst = row.losses?.find(({ loss }) => loss === 'zone');
  const [survivors, recovered] = [row.survivors![zone], row.recovered![zone]];
  const needed = podsNeeded(row);
  if (worst?.worst === zone && worst.survivors === survivors && worst.recovered === recovered) {
    return pageLoss(row, worst);
  }
  const outageSeconds = survivors >= needed ? 0 : (worst?.outageSeconds ?? 0);
  const result = {
    loss: 'zone',
    worst: zone,
    survivors,
    recovered,
    ...(Math.max(survivors, recovered) >= needed && { outageSeconds }),
    ...(recovered >= row.replicas && { recoverySeconds: worst?.recoverySeconds }),
  };
  return pageLoss(row, result, false);
}

/** Of hundreds of racks most have the same outcome, so the commonest one lists no zones. */
function zoneLosses(row: WorkloadResult, zoneIndex: Map<string, number>): PageLoss[] {
  const losses = Object.keys(row.recovered ?? {}).map((zone) => ({ zone, loss: inZone(row, zone) }));
  const byOutcome = groupBy(losses, ({ loss }) => `${loss.survivors} ${loss.recovered} ${loss.words}`);
  return [...byOutcome.values()]
    .sort((a, b) => a.length - b.length)
    .map((alike, index) => ({
      ...alike[0].loss,
      ...(index < byOutcome.size - 1 && { zones: alike.map(({ zone }) => zoneIndex.get(zone) ?? -1) }),
    }));
}

function otherLosses(row: WorkloadResult): PageLoss[] {
  return (row.losses ?? [])
    .filter(({ loss }) => loss !== 'zone')
    .map((result) => ({ ...pageLoss(row, result), worst: lostInWords(result) }));
}

function choicesIn(rows: readonly PageRow[]): PageChoice[] {
  const results = rows.flatMap(({ workload }) => workload.losses ?? []).filter(({ loss }) => loss !== 'zone');
  return [...groupBy(results, ({ loss }) => loss)].map(([loss, [result]]) =>
    takesTurns(loss)
      ? { loss, label: `each workload's worst ${loss}` }
      : { loss, label: lostInWords(result), lost: lostInWords(result) },
  );
}

function pageNode(node: ReportedNode, zone: number, isAdded: boolean): WrittenNode {
  const { name, down, cordoned, spot, labels = {} } = node;
  const marks = [down && 'down', cordoned && 'cordoned', spot && 'spot', isAdded && 'added by a pool'].filter(
    (mark) => typeof mark === 'string',
  );
  const lostWith = [...(spot ? ['the spot nodes'] : []), ...Object.entries(labels).map((label) => label.join('='))];
  const rest = { down, ...(marks.length > 0 && { marks }), ...(lostWith.length > 0 && { lostWith }) };
  return marks.length + lostWith.length > 0 ? [name, zone, rest] : [name, zone];
}

export function pageData(report: AvailabilityReport, rows: readonly PageRow[]): PageData<WrittenNode> {
  const { nodes: present = [], poolNodes = [], neighboursPreempted = {} } = report;
  const nodes = [...present, ...poolNodes];
  const zones = [...new Set(nodes.flatMap(({ zone }) => zone ?? []))];
  zones.sort(new Intl.Collator('en', { numeric: true }).compare);
  const zoneIndex = new Map(zones.map((zone, index) => [zone, index]));
  const nodeIndex = new Map(nodes.map(({ name }, index) => [name, index]));
  const daemonSets = new Set(report.daemonSets);
  return {
    zones,
    choices: choicesIn(rows),
    nodes: nodes.map((node, index) =>
      pageNode(node, node.zone === undefined ? -1 : zoneIndex.get(node.zone)!, index >= present.length),
    ),
    workloads: rows.map(({ workload, health, keys }) => ({
      id: idOf(workload),
      name: workload.name,
      keys,
      health,
      replicas: workload.replicas,
      running: workload.running ?? 0,
      placement: Object.entries(workload.placement ?? {}).map(([node, pods]) => [nodeIndex.get(node)!, pods] as const),
      ...(daemonSets.has(workload) && { isDaemonSet: true }),
      ...(isPlaceholder(workload) && { isPlaceholder: true }),
      ...(workload.members && { isGroup: true }),
      group: groupIdOf(workload),
      losses: [...zoneLosses(workload, zoneIndex), ...otherLosses(workload)],
    })),
    pushedOut: neighboursPreempted,
  };
}
