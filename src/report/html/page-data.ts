// What the page's script draws from. Zones, nodes, events and outcomes are written once, and then referred to by index.
import { type PageGraph, pageGraph, unitFinder } from './graph';
import type { PageRow } from './rows';
import { groupIdOf, idOfRow } from '../../analysis/identity';
import type { Row } from '../../analysis/row';
import type { Inventory } from '../../inventory';
import type { FailureDomain } from '../../inventory/losses';
import { idsOfChain } from '../../rules/chains';
import type { Outcome } from '../../simulation/outcomes';
import { cached, groupBy, inOrderOf } from '../../support/collections';
import { eventInWords, rankOfEvent, stateInWords } from '../event';
import { isDownBefore, isDownNow, isOutage, objectivesIn } from '../losses';
import type { Report } from '../model';
import type { ReportedNode } from '../report';
import { nodesOf, type Tone } from '../table';

/** What one event does to a workload, under the worst order. */
export interface PageOutcome {
  readonly survivors: number;
  readonly recovered: number;

  /** In full, and short enough for a box of the graph. */
  readonly words: string;
  readonly state: string;
  readonly isDown?: boolean;
  readonly isMissed?: boolean;

  /** The workloads on the way to the cause, by their places in the graph's `ids`. */
  readonly chain?: readonly number[];

  /** Lower is worse. */
  readonly rank: number;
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

  /** It does not serve before any loss. */
  readonly isDownNow?: boolean;

  /** The id of the group that speaks for it. */
  readonly group?: string;

  /** Each outcome, with the events that have it. No other event touches it. Absent when it was not drilled. */
  readonly outcomes?: readonly (readonly [outcome: number, events: readonly number[]])[];
}

export interface PageNode {
  readonly name: string;

  /** -1 when it has none. */
  readonly zone: number;
  readonly down?: boolean;

  /** Such as `cordoned`. */
  readonly marks: readonly string[];
}

/** The loss of one zone, node or rack, or of the spot nodes. */
export interface WrittenEvent {
  /** As users name it. */
  readonly loss: string;
  readonly domain: string;
  readonly label: string;
  readonly nodes: readonly number[];
}

export interface WrittenData {
  readonly zones: readonly string[];
  readonly nodes: readonly PageNode[];
  readonly events: readonly WrittenEvent[];
  readonly outcomes: readonly PageOutcome[];

  /** In the order of the table. */
  readonly workloads: readonly PageWorkload[];
  readonly graph?: PageGraph;

  /** By zone, the pods of the cluster's other workloads that replacements push out. */
  readonly pushedOut: Readonly<Record<string, number>>;

  /** The event that `--show` names, or -1. */
  readonly shown: number;
}

/** Each step's own outcome has the rest of a longer chain. */
const MOST_STEPS = 8;

const byName = new Intl.Collator('en', { numeric: true }).compare;

function pageOutcome(row: Row, outcome: Outcome, boxOf: (id: string) => number): PageOutcome {
  const { survivors, recovered, because, heldUpBy } = outcome;
  const cause = because ?? heldUpBy;
  return {
    survivors,
    recovered,
    words: eventInWords(row, outcome),
    state: stateInWords(row, outcome),
    rank: rankOfEvent(row, outcome),
    ...(isOutage(row, outcome) && { isDown: true }),
    ...(objectivesIn(row, outcome).some(({ met }) => met === false) && { isMissed: true }),
    ...(cause && { chain: idsOfChain(cause).slice(0, MOST_STEPS).map(boxOf) }),
  };
}

/** The losses of nodes come last, as they are many. */
function eventsOf({ nodes, losses }: Inventory, nodeIndex: ReadonlyMap<string, number>): WrittenEvent[] {
  const drawn = nodes.filter(({ name }) => nodeIndex.has(name));
  return inOrderOf(losses, ({ noun }) => [Number(noun === 'node')]).flatMap((loss) => {
    const byDomain = groupBy(drawn, (node) => loss.domainOf(node));
    const domains = [...byDomain.keys()].filter((domain) => domain !== undefined).sort(byName);
    return domains.map((domain) => ({
      loss: loss.name,
      domain,
      label: loss.describe(domain),
      nodes: byDomain.get(domain)!.map(({ name }) => nodeIndex.get(name)!),
    }));
  });
}

function pageNode({ name, down, cordoned, spot }: ReportedNode, zone: number, otherMark: string | false): PageNode {
  const marks = [down && 'down', cordoned && 'cordoned', spot && 'spot', otherMark];
  return { name, zone, down, marks: marks.filter((mark) => typeof mark === 'string') };
}

export function pageData(report: Report, rows: readonly PageRow[]): WrittenData {
  const { analysis, neighboursPreempted = {} } = report;
  const nodes = nodesOf(report);
  const zones = [...new Set(nodes.flatMap(({ zone }) => zone ?? []))].sort(byName);
  const zoneIndex = new Map<string | undefined, number>(zones.map((zone, index) => [zone, index]));
  const nodeIndex = new Map(nodes.map(({ name }, index) => [name, index]));
  const daemonSets = new Set(report.daemonSets);
  const spare = new Set(report.capacity?.remove);
  const events = eventsOf(analysis.context, nodeIndex);
  const eventIndex = new Map(events.map(({ loss, domain }, index) => [`${loss} ${domain}`, index]));
  const eventOf = ({ loss, domain }: FailureDomain): number => eventIndex.get(`${loss.name} ${domain}`) ?? -1;

  const workloads = rows.map(({ workload }) => workload);
  const graph = pageGraph(workloads);
  const boxes = new Map(graph?.ids.map((id, index) => [id, index]));
  const unitOf = unitFinder(workloads);

  // Each outcome is kept once, since most nodes of a workload, and most workloads, have the same.
  const outcomes: PageOutcome[] = [];
  const places = new Map<string, number>();
  const placeOf = (row: Row, outcome: Outcome): number => {
    const written = pageOutcome(row, outcome, (id) => boxes.get(unitOf(id)) ?? -1);
    return cached(places, JSON.stringify(written), () => outcomes.push(written) - 1);
  };
  const outcomesOf = (row: Row): PageWorkload['outcomes'] => {
    const touching = analysis.context.losses.flatMap(row.outcomes!.touching).filter((each) => eventOf(each) >= 0);
    return [...groupBy(touching, (each) => placeOf(row, each))].map(([place, alike]) => [place, alike.map(eventOf)]);
  };
  return {
    zones,
    nodes: nodes.map((node, index) => {
      const mark = index >= report.nodes.length ? 'added by a pool' : spare.has(node.name) && 'can go';
      return pageNode(node, zoneIndex.get(node.zone) ?? -1, mark);
    }),
    events,
    workloads: rows.map(({ workload, health, keys }) => ({
      id: idOfRow(workload),
      name: workload.name,
      keys,
      health,
      replicas: workload.replicas,
      running: workload.running ?? 0,
      placement: Object.entries(workload.placement ?? {}).map(([node, pods]) => [nodeIndex.get(node)!, pods] as const),
      ...(daemonSets.has(workload) && { isDaemonSet: true }),
      isPlaceholder: workload.isPlaceholder,
      ...(workload.members && { isGroup: true }),
      ...((isDownNow(workload) || workload.outcomes?.worst.some(isDownBefore)) && { isDownNow: true }),
      group: groupIdOf(workload),
      outcomes: workload.outcomes && outcomesOf(workload),
    })),
    outcomes,
    graph,
    pushedOut: neighboursPreempted,
    shown: report.event === undefined ? -1 : eventOf(report.event.failure),
  };
}
