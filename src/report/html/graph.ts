// Who needs whom, laid out for the page. A large graph is shown as the part around one workload.
import type * as Dagre from '@dagrejs/dagre' with { 'resolution-mode': 'import' };
import { groupIdOf, idOfRow } from '../../analysis/identity';
import type { Row } from '../../analysis/row';
import { idOfCause } from '../../rules/chains';
import type { Cause } from '../../simulation/outcomes';
import { cached, groupBy } from '../../support/collections';

/** `wait` is a webhook or a node autoscaler, for which new pods wait. */
export type LinkKind = 'need' | 'call' | 'wait';

/** Boxes and arrows, without names. Parts of the same shape share one. */
interface Drawing {
  readonly width: number;
  readonly height: number;
  readonly centres: readonly (readonly [x: number, y: number])[];
  readonly arrows: readonly (readonly [from: number, to: number, kind: LinkKind, points: string])[];
}

export interface GraphView {
  /** The workload in each box, by its place in `ids`. */
  readonly boxes: readonly number[];
  readonly drawing: number;
}

export interface PageGraph {
  readonly box: typeof BOX;

  /** The workloads with a link, also those of other teams. */
  readonly ids: readonly string[];
  readonly drawings: readonly Drawing[];

  /** Where all fit in one. */
  readonly all?: GraphView;

  /** Otherwise the view around each of `ids`. Past a limit, only those that share a drawing have one. */
  readonly around: readonly (GraphView | undefined)[];
}

interface Link {
  readonly from: string;
  readonly to: string;
  readonly kind: LinkKind;

  /** Some loss passes along it. */
  readonly spreadsHarm?: boolean;
}

const BOX = { width: 148, height: 40 };
const MOST_BOXES = { all: 30, around: 14 };

/** A layout takes some 10 ms. */
const MOST_DRAWINGS = 500;

/** A group stands for its members. */
export function unitFinder(rows: readonly Row[]): (id: string) => string {
  const groups = new Map(rows.map((row) => [idOfRow(row), groupIdOf(row)]));
  return (id) => groups.get(id) ?? id;
}

/** The rows' needs and calls, and every step of a chain, which may lead through DNS, webhooks and other teams. */
function linksOf(rows: readonly Row[]): Link[] {
  const unitOf = unitFinder(rows);
  const links = new Map<string, Link>();
  const add = (link: Link): void => {
    const [from, to] = [link.from, link.to].map(unitOf);
    const key = `${from} ${to}`;
    if (from !== to) links.set(key, { ...link, from, to, kind: links.get(key)?.kind ?? link.kind });
  };
  for (const row of rows) {
    for (const to of row.needs ?? []) add({ from: idOfRow(row), to, kind: 'need' });
    for (const to of row.calls ?? []) add({ from: idOfRow(row), to, kind: 'call' });
  }
  const followed = new Set<Cause>();
  const follow = (start: string, first: Cause | undefined): void => {
    let from = start;
    for (let step = first; step !== undefined; step = step.next) {
      add({ from, to: idOfCause(step), kind: step.link === 'need' ? 'need' : 'wait', spreadsHarm: true });
      if (followed.has(step)) return;
      followed.add(step);
      from = idOfCause(step);
    }
  };
  for (const row of rows) {
    const outcomes = row.outcomes?.worst.flatMap((worst) => [worst, ...row.outcomes!.touching(worst.loss)]) ?? [];
    for (const { because, heldUpBy } of outcomes) follow(idOfRow(row), because ?? heldUpBy);
  }
  return [...links.values()];
}

function draw(boxes: number, links: readonly (readonly [number, number, LinkKind])[]): Drawing {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- its types are only those of an ES module
  const { Graph, layout } = require('@dagrejs/dagre') as typeof Dagre;
  const graph = new Graph().setGraph({ nodesep: 14, edgesep: 8, ranksep: 44, marginx: 4, marginy: 4 });
  for (let box = 0; box < boxes; box++) graph.setNode(`${box}`, { ...BOX });
  for (const [from, to] of links) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);
  const rounded = ({ x, y }: { x: number; y: number }): [number, number] => [Math.round(x), Math.round(y)];
  return {
    width: Math.ceil(graph.graph().width),
    height: Math.ceil(graph.graph().height),
    centres: Array.from({ length: boxes }, (_, box) => rounded(graph.node(`${box}`))),
    arrows: links.map(([from, to, kind]) => [
      from,
      to,
      kind,
      graph.edge(`${from}`, `${to}`).points.map(rounded).join(' '),
    ]),
  };
}

/** The nearest first, and no more than fit in a view. */
function reachable(start: string, links: ReadonlyMap<unknown, readonly Link[]>, end: 'from' | 'to'): string[] {
  const found = new Set([start]);
  for (const id of found) {
    if (found.size >= MOST_BOXES.around) break;
    for (const link of links.get(id)?.slice(0, MOST_BOXES.around) ?? []) found.add(link[end]);
  }
  return [...found];
}

/** Undefined where no workload has a link. `rows` come the worst first, and get their views in that order. */
export function pageGraph(rows: readonly Row[]): PageGraph | undefined {
  const links = linksOf(rows);
  if (links.length === 0) return undefined;
  const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
  const ids = [...new Set([...rows.map(idOfRow).filter((id) => linked.has(id)), ...linked])];
  const indexOf = new Map(ids.map((id, index) => [id, index]));
  const [outgoing, incoming] = [groupBy(links, ({ from }) => from), groupBy(links, ({ to }) => to)];

  const drawings: Drawing[] = [];
  const byShape = new Map<string, number>();
  const viewOf = (members: readonly string[]): GraphView | undefined => {
    const arrows = members.flatMap((id, from) =>
      (outgoing.get(id) ?? []).flatMap(({ to, kind }) =>
        members.includes(to) ? [[from, members.indexOf(to), kind] as const] : [],
      ),
    );
    const shape = arrows.join(' ');
    if (drawings.length === MOST_DRAWINGS && !byShape.has(shape)) return undefined;
    const drawing = cached(byShape, shape, () => drawings.push(draw(members.length, arrows)) - 1);
    return { boxes: members.map((id) => indexOf.get(id)!), drawing };
  };
  if (ids.length <= MOST_BOXES.all) return { box: BOX, ids, all: viewOf(ids), around: [], drawings };

  const harmful = groupBy(links, ({ from, spreadsHarm }) => spreadsHarm && from);
  const around = ids.map((id) => {
    const causes = reachable(id, harmful, 'to');
    const below = reachable(id, outgoing, 'to');
    const above = reachable(id, incoming, 'from');
    const inTurn = Array.from({ length: MOST_BOXES.around }, (_, at) => [below[at] ?? id, above[at] ?? id]).flat();
    return viewOf([...new Set([...causes.slice(0, MOST_BOXES.around / 2), ...inTurn])].slice(0, MOST_BOXES.around));
  });
  return { box: BOX, ids, around, drawings };
}
