/// <reference lib="dom" />
// Runs in the browser. The page gets the compiled text of the functions that `scriptSource` lists, so they can use
// each other and the browser, but no import and no constant of this file. Names reach the page as text nodes only.
import type { PageData, PageWorkload } from './page-data';

/** What the reader has chosen. It lives in the address, so that Back, a reload and a link all restore it. */
interface Choice {
  readonly find: string;

  /** The zone that has failed, or -1. */
  readonly zone: number;
}

/** A workload after the loss of one zone. `lost` and `left` follow its placement, and the rest the worst order. */
interface Loss {
  readonly workload: PageWorkload;
  readonly lost: number;
  readonly left: number;
  readonly back: number;
  readonly survivors: number;
  readonly recovered: number;
}

interface PodGroup {
  readonly workload: PageWorkload;
  readonly pods: number;
}

interface ZoneView {
  readonly zone: number;

  /** By node. */
  readonly pods: Map<number, PodGroup[]>;
}

function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

function element(tag: string, className: string, children: readonly (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) made.append(child);
  return made;
}

function button(label: string, onClick: () => void): HTMLElement {
  const made = element('button', '', [label]);
  made.addEventListener('click', onClick);
  return made;
}

function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function total<T>(items: readonly T[], of: (item: T) => number): number {
  return items.reduce((sum, item) => sum + of(item), 0);
}

/** Fills a list with its first items, and a button for the rest. In print it has them all. */
function fill<T>(list: HTMLElement, items: readonly T[], most: number, draw: (item: T) => Node): HTMLElement[] {
  const shown = document.body.classList.contains('printing') ? items : items.slice(0, most);
  for (const item of shown) list.append(draw(item));
  if (shown.length === items.length) return [];
  const more = element('p', '', []);
  more.append(
    button(`Show ${items.length - most} more`, () => {
      for (const item of items.slice(most)) list.append(draw(item));
      more.remove();
    }),
  );
  return [more];
}

function lossOf({ nodes }: PageData, workload: PageWorkload, zone: number): Loss {
  const { survivors, recovered } = workload.losses.find(({ zones }) => zones?.includes(zone) ?? true)!;
  const lost = total(workload.placement, ([node, pods]) => (nodes[node].zone === zone ? pods : 0));
  const left = workload.running - lost;
  return { workload, lost, left, back: Math.max(0, recovered - left), survivors, recovered };
}

/** Greater is worse: down for good, then down for a while, then by the share of its pods that stay away. */
function harmOf({ workload, survivors, recovered }: Loss): number {
  if (recovered === 0) return 3;
  return (survivors === 0 ? 2 : 0) + Math.max(0, 1 - recovered / workload.replicas);
}

function lossTone(loss: Loss): string {
  if (loss.survivors === 0 || loss.recovered === 0) return 'bad';
  return harmOf(loss) > 0 ? 'weak' : 'good';
}

/** The worst first. */
function lossesIn(data: PageData, workloads: readonly PageWorkload[], zone: number): Loss[] {
  return workloads
    .filter(({ losses }) => losses.length > 0)
    .map((workload) => lossOf(data, workload, zone))
    .sort((a, b) => harmOf(b) - harmOf(a) || b.lost - a.lost);
}

function harmInWords(losses: readonly Loss[]): string {
  const down = losses.filter((loss) => lossTone(loss) === 'bad').length;
  const short = losses.filter((loss) => lossTone(loss) === 'weak').length;
  const parts = [
    down > 0 ? `${plural(down, 'workload')} can go down` : '',
    short > 0 ? `${plural(short, 'workload')} can stay short` : '',
  ];
  return parts.filter(Boolean).join(', ') || 'all stay up and recover';
}

function lossRow(workload: PageWorkload, tone: string, cells: readonly string[], labels: string[]): HTMLElement {
  const results = cells.map((text, index) => {
    const cell = element('td', index === cells.length - 1 ? tone : '', [text]);
    cell.dataset.label = labels[index];
    return cell;
  });
  return element('tr', `is-${tone}`, [element('th', '', [workload.id]), ...results]);
}

function drawLosses(losses: readonly Loss[], undrilled: readonly PageWorkload[]): Node[] {
  const labels = ['Lost', 'Left', 'Come back', 'At worst'];
  const rows = [
    ...losses
      .filter((loss) => harmOf(loss) > 0 || loss.survivors < loss.workload.running || losses.length === 1)
      .map((loss) => {
        const { workload, lost, left, back, survivors, recovered } = loss;
        const worst = `${survivors} left, then ${recovered} of ${workload.replicas}`;
        return { workload, harm: harmOf(loss), tone: lossTone(loss), cells: [`${lost}`, `${left}`, `${back}`, worst] };
      }),
    ...undrilled.map((workload) => ({
      workload,
      harm: 4 * (1 - workload.running / workload.replicas),
      tone: 'bad',
      cells: ['-', '-', '-', 'Not drilled'],
    })),
  ];
  if (rows.length === 0) return [];
  rows.sort((a, b) => b.harm - a.harm);
  const body = element('tbody', '', []);
  const more = fill(body, rows, 10, ({ workload, tone, cells }) => lossRow(workload, tone, cells, labels));
  const headings = ['Workload', ...labels].map((label) => element('th', '', [label]));
  const legend =
    'Lost and left count the pods as they are placed in the table above. Ties can place them otherwise: ' +
    '"at worst" has the fewest left, and the fewest that run in the end, of all orders tried. ' +
    'Only pods that come back in every order are counted as coming back.';
  return [
    element('table', '', [element('thead', '', [element('tr', '', headings)]), body]),
    ...more,
    element('p', 'legend faint', [legend]),
  ];
}

function showStatus(tone: string, sentences: readonly string[]): void {
  byId('status').className = tone;
  byId('status').textContent = sentences.filter(Boolean).join(' ');
}

function showAllUp(workloads: readonly PageWorkload[]): void {
  const short = workloads.filter(({ running, replicas }) => running < replicas);
  const running = total(workloads, (workload) => workload.running);
  const wanted = total(workloads, (workload) => workload.replicas);
  const names = short.slice(0, 5).map((workload) => `${workload.id} (${workload.running} of ${workload.replicas})`);
  const more = short.length > names.length ? ` and ${short.length - names.length} more` : '';
  showStatus(short.length > 0 ? 'bad' : '', [
    `With every zone up, ${running} of ${plural(wanted, 'pod')} ${running === 1 ? 'runs' : 'run'}.`,
    short.length > 0 ? `Short: ${names.join(', ')}${more}.` : '',
  ]);
  byId('losses').replaceChildren();
}

function showLoss(data: PageData, workloads: readonly PageWorkload[], zone: number): void {
  const losses = lossesIn(data, workloads, zone);
  const undrilled = workloads.filter((workload) => workload.losses.length === 0 && !workload.isDaemonSet);
  const lost = total(losses, (loss) => loss.lost);
  const left = total(losses, (loss) => loss.left);
  const back = total(losses, (loss) => loss.back);
  const counts = `${plural(lost, 'pod')} lost, ${left} left, ${back} ${back === 1 ? 'comes' : 'come'} back`;
  const tone = losses.length > 0 ? lossTone(losses[0]) : '';
  showStatus(undrilled.length > 0 ? 'bad' : tone, [
    `Without ${data.zones[zone]}:`,
    losses.length > 0 ? `${counts}; ${harmInWords(losses)}.` : '',
    undrilled.length > 0
      ? `Not drilled, and not counted: ${plural(undrilled.length, 'workload')} that did not deploy whole.`
      : '',
    workloads.some(({ isDaemonSet }) => isDaemonSet) ? 'DaemonSets stay with their nodes, and are not counted.' : '',
  ]);
  byId('losses').replaceChildren(...drawLosses(losses, undrilled));
}

/** Each zone's nodes with the pods of these workloads. */
function zoneViews({ nodes, zones }: PageData, workloads: readonly PageWorkload[], withEmpty: boolean): ZoneView[] {
  const views = [...zones.keys(), -1].map((zone) => ({ zone, pods: new Map<number, PodGroup[]>() }));
  const byNode = nodes.map((): PodGroup[] => []);
  for (const workload of workloads) {
    for (const [node, pods] of workload.placement) byNode[node].push({ workload, pods });
  }
  nodes.forEach(({ zone }, node) => {
    if (withEmpty || byNode[node].length > 0) views.at(zone)!.pods.set(node, byNode[node]);
  });
  return views.filter(({ pods }) => pods.size > 0);
}

function drawPods({ workload, pods }: PodGroup): HTMLElement {
  const link = element('a', `pod is-${workload.health}`, [pods > 1 ? `${pods} × ${workload.name}` : workload.name]);
  link.setAttribute('href', `#${new URLSearchParams({ find: workload.id })}`);
  return link;
}

function drawNodes({ nodes }: PageData, { pods }: ZoneView): HTMLElement[] {
  const list = element('div', 'nodes', []);
  const more = fill(list, [...pods], 60, ([node, groups]) =>
    element('div', 'node', [
      element('b', '', [nodes[node].name]),
      ...(nodes[node].fromPool ? [element('span', 'faint', ['added by a pool'])] : []),
      ...groups.map(drawPods),
    ]),
  );
  return [list, ...more];
}

function healthBar(groups: readonly PodGroup[]): HTMLElement {
  const parts = ['bad', 'weak', 'good'].map((tone) => {
    const part = element('span', `is-${tone}`, []);
    part.style.flexGrow = String(total(groups, ({ workload, pods }) => (workload.health === tone ? pods : 0)));
    return part;
  });
  return element('span', 'bar', parts);
}

function drawZone(data: PageData, view: ZoneView, losses: readonly Loss[], lost: boolean, open: boolean): HTMLElement {
  const groups = [...view.pods.values()].flat();
  const podCount = total(groups, ({ pods }) => pods);
  const outcome =
    losses.length > 0 ? [element('small', lossTone(losses[0]), [`Without it, ${harmInWords(losses)}`])] : [];
  const card = element('details', lost ? 'zone lost' : 'zone', [
    element('summary', '', [
      element('b', '', [data.zones[view.zone] ?? 'No zone']),
      element('span', 'faint', [
        ` ${plural(view.pods.size, 'node')}, ${plural(podCount, 'pod')}${lost ? ', lost' : ''}`,
      ]),
      healthBar(groups),
      ...outcome,
    ]),
    ...(open ? drawNodes(data, view) : []),
  ]);
  card.toggleAttribute('open', open);
  if (!open) card.addEventListener('toggle', () => card.append(...drawNodes(data, view)), { once: true });
  return card;
}

/** Many zones are listed the worst first, and many nodes are folded into their zones. */
function showZones(data: PageData, workloads: readonly PageWorkload[], lostZone: number): void {
  const mostZones = 12;
  const isAll = workloads.length === data.workloads.length;
  const zones = zoneViews(data, workloads, isAll).map((view) => {
    const losses = view.zone < 0 ? [] : lossesIn(data, workloads, view.zone);
    return { view, losses, lost: view.zone >= 0 && view.zone === lostZone, harm: total(losses, harmOf) };
  });
  if (zones.length > mostZones) zones.sort((a, b) => Number(b.lost) - Number(a.lost) || b.harm - a.harm);
  const isSmall =
    total(zones, ({ view }) => view.pods.size) <= 60 && total(workloads, ({ placement }) => placement.length) <= 300;
  const open = isSmall || workloads.length === 1 || document.body.classList.contains('printing');
  const list = element('div', 'zones', []);
  const more = fill(list, zones, mostZones, ({ view, losses, lost }) => drawZone(data, view, losses, lost, open));
  byId('zones').replaceChildren(list, ...more);
}

/** A whole id picks that object, with the findings on its namesakes, such as its budget. Other text finds parts of ids. */
function isFound(id: string, find: string, isWholeId: boolean): boolean {
  if (isWholeId) return id.slice(id.indexOf('/')) === find.slice(find.indexOf('/'));
  return id.toLowerCase().includes(find.trim().toLowerCase());
}

/** An operator's object can have several rows, named after it: `Kafka/x/events` has `Kafka/x/events-kafka`. */
function isPartOf({ workloads }: PageData, row: string, object: string): boolean {
  return row.startsWith(`${object}-`) && !workloads.some(({ id }) => id === object);
}

function showFound(data: PageData, find: string): PageWorkload[] {
  const cards = Array.from(document.querySelectorAll<HTMLElement>('.finding'));
  const isWorkload = data.workloads.some(({ id }) => id === find);
  const isWholeId = isWorkload || cards.some(({ dataset }) => dataset.object === find);
  const found = data.workloads.map(({ id }) =>
    isWorkload ? id === find : isFound(id, find, isWholeId) || isPartOf(data, id, find),
  );
  document.querySelectorAll<HTMLElement>('#workloads tbody tr').forEach((row, index) => {
    row.hidden = !found[index];
  });
  for (const card of cards) {
    const object = card.dataset.object!;
    card.hidden = !isFound(object, find, isWholeId) && !isPartOf(data, find, object);
  }
  document.querySelectorAll<HTMLDetailsElement>('#findings .fold').forEach((fold) => {
    fold.hidden = fold.querySelector('.finding:not([hidden])') === null;
    if (find !== '' || fold.dataset.openedBy === 'find') fold.open = find !== '';
    fold.dataset.openedBy = find === '' ? '' : 'find';
  });
  const workloads = data.workloads.filter((_, index) => found[index]);
  const findings = cards.filter(({ hidden }) => !hidden).length;
  const counts = `${workloads.length} of ${plural(found.length, 'workload')}, ${findings} of ${plural(cards.length, 'finding')}`;
  byId('found').textContent = find === '' ? '' : counts;
  byId('findings').classList.toggle('narrowed', find !== '');
  byId('show-all').hidden = find === '';
  return workloads;
}

function show(data: PageData, { find, zone }: Choice): void {
  byId<HTMLInputElement>('find').value = find;
  const workloads = showFound(data, find);
  if (byId('cluster') === null) return;
  byId('cluster').hidden = workloads.length === 0;
  byId<HTMLSelectElement>('zone').selectedIndex = zone + 1;
  if (zone < 0) showAllUp(workloads);
  else showLoss(data, workloads, zone);
  showZones(data, workloads, zone);
}

function choiceInAddress({ zones }: PageData): Choice {
  const values = new URLSearchParams(location.hash.slice(1));
  return { find: values.get('find') ?? '', zone: zones.findIndex((zone) => zone === values.get('zone')) };
}

function choose(data: PageData, find: string): void {
  const zone = (byId<HTMLSelectElement>('zone')?.selectedIndex ?? 0) - 1;
  show(data, { find, zone });
  const values = new URLSearchParams({ ...(find !== '' && { find }), ...(zone >= 0 && { zone: data.zones[zone] }) });
  history.replaceState(null, '', `#${values}`);
}

/** Paper has the whole report, whatever is chosen on the screen. */
function preparePrinting(data: PageData): void {
  let opened: Element[] = [];
  addEventListener('beforeprint', () => {
    document.body.classList.add('printing');
    show(data, { find: '', zone: choiceInAddress(data).zone });
    opened = Array.from(document.querySelectorAll('.fold:not([open])'));
    for (const fold of opened) fold.setAttribute('open', '');
  });
  addEventListener('afterprint', () => {
    document.body.classList.remove('printing');
    for (const fold of opened) fold.removeAttribute('open');
    show(data, choiceInAddress(data));
  });
}

function start(): void {
  const data: PageData = JSON.parse(byId('data').textContent!);
  const find = byId<HTMLInputElement>('find');
  const zone = byId<HTMLSelectElement>('zone');
  byId('finder').hidden = false;
  find.addEventListener('input', () => choose(data, find.value));
  byId('show-all').addEventListener('click', () => choose(data, ''));
  if (zone !== null) {
    for (const label of ['None: every zone is up', ...data.zones]) zone.add(new Option(label));
    zone.addEventListener('change', () => choose(data, find.value));
    byId('zone-picker').hidden = data.zones.length === 0;
  }
  addEventListener('hashchange', () => {
    show(data, choiceInAddress(data));
    if (find.value !== '') scrollTo(0, 0);
  });
  preparePrinting(data);
  show(data, choiceInAddress(data));
}

/** The text of the page's script. */
export function scriptSource(): string {
  const functions = [
    [byId, element, button, plural, total, fill],
    [lossOf, harmOf, lossTone, lossesIn, harmInWords, lossRow, drawLosses, showStatus, showAllUp, showLoss],
    [zoneViews, drawPods, drawNodes, healthBar, drawZone, showZones],
    [isFound, isPartOf, showFound, show, choiceInAddress, choose, preparePrinting],
  ];
  return `'use strict';\n${functions.flat().join('\n')}\n(${start})();`;
}
