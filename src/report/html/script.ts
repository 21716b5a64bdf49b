/// <reference lib="dom" />
// Runs in the browser. The page gets the compiled text of the functions that `scriptSource` lists, so they can use
// each other and the browser, but no import and no constant of this file. Names reach the page as text nodes only.
import type { PageData, PageLoss, PageNode, PageWorkload, WrittenNode } from './page-data';

/** What the reader has chosen. It lives in the address, so that Back, a reload and a link all restore it. */
interface Choice {
  readonly find: string;

  /** The zone that has failed, or -1. */
  readonly zone: number;

  /** Another loss, by its place in `choices`, or -1. */
  readonly other: number;
}

/** A workload after a loss, under its worst order. */
interface Outcome extends PageLoss {
  readonly workload: PageWorkload;
  readonly lost: number;
  readonly back: number;
  readonly pushedOut: number;
}

/** What a loss does to some workloads. */
interface Account {
  /** The worst first. */
  readonly outcomes: readonly Outcome[];
  readonly unknown: readonly PageWorkload[];

  /** The pods that are pushed out of workloads that the page does not have. */
  readonly neighbours: number;
}

interface Found {
  readonly workloads: readonly PageWorkload[];

  /** Where the search is for nodes. */
  readonly nodes?: readonly PageNode[];
}

interface PodGroup {
  readonly workload: PageWorkload;
  readonly pods: number;
}

interface NodeView {
  readonly node: PageNode;
  readonly groups: PodGroup[];
  readonly lost: boolean;

  /** It stands for whichever nodes ties pick. */
  readonly isAny?: boolean;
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
      const first = list.children[most] as HTMLElement;
      first.tabIndex = -1;
      first.focus();
      more.remove();
    }),
  );
  return [more];
}

function named(workloads: readonly PageWorkload[], nameOf: (workload: PageWorkload) => string): string {
  const names = workloads.slice(0, 5).map(nameOf).join(', ');
  return workloads.length > 5 ? `${names} and ${workloads.length - 5} more` : names;
}

/** A group speaks for its members. A DaemonSet's pods stay with their nodes, and placeholders are meant to go. */
function accountOf(data: PageData, workloads: readonly PageWorkload[], loss: string, zone: number): Account {
  const outcomes: Outcome[] = [];
  const unknown: PageWorkload[] = [];
  for (const workload of workloads.filter((each) => !each.group && !each.isDaemonSet && !each.isPlaceholder)) {
    const result = workload.losses.find((each) => each.loss === loss && (each.zones?.includes(zone) ?? true));
    if (result === undefined) {
      unknown.push(workload);
    } else {
      const gain = result.recovered - result.survivors;
      const lost = workload.running - result.survivors;
      outcomes.push({ ...result, workload, lost, back: Math.max(0, gain), pushedOut: Math.max(0, -gain) });
    }
  }
  outcomes.sort((a, b) => a.rank - b.rank || a.recovered / a.workload.replicas - b.recovered / b.workload.replicas);
  const isAll = workloads.length === data.workloads.length;
  return { outcomes, unknown, neighbours: (isAll && Number(data.pushedOut[data.zones[zone]])) || 0 };
}

function isShort({ workload, recovered, isDown }: Outcome): boolean {
  return !isDown && recovered < workload.replicas;
}

function outcomeTone(outcome: Outcome): string {
  if (outcome.isDown || outcome.isMissed) return 'bad';
  return isShort(outcome) ? 'weak' : 'good';
}

function accountTone({ outcomes, unknown, neighbours }: Account): string {
  const tones = outcomes.map(outcomeTone);
  if (tones.includes('bad') || unknown.length > 0) return 'bad';
  return tones.includes('weak') || neighbours > 0 ? 'weak' : 'good';
}

function harmInWords({ outcomes, unknown, neighbours }: Account): string {
  const counts: [number, string][] = [
    [outcomes.filter(({ isMissed }) => isMissed).length, 'can miss an objective'],
    [outcomes.filter(({ isDown }) => isDown).length, 'can go down'],
    [outcomes.filter(isShort).length, 'can stay short'],
  ];
  const parts = counts.filter(([count]) => count > 0).map(([count, words]) => `${plural(count, 'workload')} ${words}`);
  if (neighbours > 0) parts.push('other workloads of the cluster can stay short');
  if (unknown.length > 0) parts.push(`unknown for ${named(unknown, ({ name }) => name)}`);
  return parts.join(', ') || 'all stay up and recover';
}

function lossRow({ id }: PageWorkload, tone: string, cells: readonly string[], labels: readonly string[]): HTMLElement {
  const results = cells.map((text, index) => {
    const cell = element('td', index === cells.length - 1 ? tone : '', [text]);
    cell.dataset.label = labels[index];
    return cell;
  });
  const parts = id
    .split(/(?<=\/)/)
    .flatMap((part) => [element('span', part.length > 28 ? 'long' : '', [part]), element('wbr', '', [])]);
  return element('tr', `is-${tone}`, [element('th', '', [element('span', '', parts)]), ...results]);
}

function drawOutcomes({ outcomes, unknown }: Account, inTurn: boolean): Node[] {
  const labels = ['Lost', 'Left', 'Come back', 'In the end', 'At worst'];
  const rows = [
    ...unknown.map((workload) => ({ workload, tone: 'bad', cells: ['-', '-', '-', '-', 'unknown: not drilled'] })),
    ...outcomes
      .filter((outcome) => outcome.lost > 0 || outcomeTone(outcome) !== 'good' || outcomes.length === 1)
      .map((outcome) => {
        const { workload, lost, survivors, back, recovered, pushedOut, words, worst } = outcome;
        const end = `${recovered} of ${workload.replicas}${pushedOut > 0 ? `, ${pushedOut} pushed out` : ''}`;
        const cells = [`${lost}`, `${survivors}`, `${back}`, end, inTurn ? `without ${worst}: ${words}` : words];
        return { workload, tone: outcomeTone(outcome), cells };
      }),
  ];
  if (rows.length === 0) return [];
  const body = element('tbody', '', []);
  const more = fill(body, rows, 10, ({ workload, tone, cells }) => lossRow(workload, tone, cells, labels));
  const headings = ['Workload', ...labels].map((label) => element('th', '', [label]));
  const legend = 'Ties between nodes can place pods in several ways. Each row has the worst of them for this loss.';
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

function nodesInWords(nodes: readonly PageNode[]): string {
  const counts = ['down', 'cordoned'].flatMap((mark) => {
    const count = nodes.filter(({ marks }) => marks?.includes(mark)).length;
    return count > 0 ? `, ${count} ${mark}` : [];
  });
  return plural(nodes.length, 'node') + counts.join('');
}

function showAllUp({ nodes }: PageData, found: readonly PageWorkload[]): void {
  const workloads = found.filter(({ isGroup }) => !isGroup);
  const short = workloads.filter(({ running, replicas }) => running < replicas);
  const running = total(workloads, (workload) => workload.running);
  const wanted = total(workloads, (workload) => workload.replicas);
  showStatus(short.length > 0 ? 'bad' : '', [
    `Before any loss, ${running} of ${plural(wanted, 'pod')} ${running === 1 ? 'runs' : 'run'}.`,
    short.length > 0 ? `Short: ${named(short, (each) => `${each.id} (${each.running} of ${each.replicas})`)}.` : '',
    `The cluster has ${nodesInWords(nodes)}.`,
  ]);
  byId('losses').replaceChildren();
}

/** Where each workload has its own worst node or value, their pods add up to nothing. */
function showAccount(account: Account, label: string, inTurn: boolean, hasDaemonSets: boolean): void {
  const { outcomes, neighbours } = account;
  const back = total(outcomes, (each) => each.back);
  const pushedOut = total(outcomes, (each) => each.pushedOut) + neighbours;
  const counts = [
    `${plural(
      total(outcomes, ({ lost }) => lost),
      'pod',
    )} lost`,
    `${total(outcomes, ({ survivors }) => survivors)} left`,
    `${back} ${back === 1 ? 'comes' : 'come'} back`,
    ...(pushedOut > 0 ? [`${plural(pushedOut, 'pod')} pushed out`] : []),
  ];
  showStatus(accountTone(account), [
    `Without ${label}:`,
    inTurn || outcomes.length === 0 ? '' : `${counts.join(', ')};`,
    `${harmInWords(account)}.`,
    hasDaemonSets ? 'DaemonSets stay with their nodes, and are not counted.' : '',
  ]);
  byId('losses').replaceChildren(...drawOutcomes(account, inTurn));
}

/**
 * The nodes with the pods of these workloads. Where another order than the one that is drawn is worse for this loss,
 * the workload's pods are drawn as that order has them, on no node in particular.
 */
function nodeViews(
  { nodes }: PageData,
  workloads: readonly PageWorkload[],
  outcomes: readonly Outcome[],
  isLost: (node: PageNode) => boolean,
  lostZone: number,
): NodeView[] {
  const views = nodes.map((node): NodeView => ({ node, groups: [], lost: isLost(node) }));
  const moved = outcomes.filter(
    ({ workload, lost }) => total(workload.placement, ([node, pods]) => (views[node].lost ? pods : 0)) !== lost,
  );
  const movedIds = new Set(moved.map(({ workload }) => workload.id));
  for (const workload of workloads.filter(({ id, group, isGroup }) => !isGroup && !movedIds.has(group ?? id))) {
    for (const [node, pods] of workload.placement) views[node].groups.push({ workload, pods });
  }
  const byTies = [true, false].map((lost): NodeView => ({
    node: lost ? { name: 'Any lost node', zone: lostZone < 0 ? -2 : lostZone } : { name: 'Any other node', zone: -2 },
    groups: moved
      .map((each) => ({ workload: each.workload, pods: lost ? each.lost : each.survivors }))
      .filter(({ pods }) => pods > 0),
    lost,
    isAny: true,
  }));
  return [...views, ...byTies.filter(({ groups }) => groups.length > 0)];
}

function drawPods({ workload, pods }: PodGroup): HTMLElement {
  const link = element('a', `pod is-${workload.health}`, [pods > 1 ? `${pods} × ${workload.name}` : workload.name]);
  link.setAttribute('href', `#${new URLSearchParams({ find: workload.id })}`);
  return link;
}

/** Those that are lost, down or cordoned come first, so that no button hides them. */
function drawNodes(views: readonly NodeView[]): HTMLElement[] {
  const list = element('div', 'nodes', []);
  const marked = views.filter(({ node, lost }) => lost || node.down || node.marks?.includes('cordoned'));
  const more = fill(list, [...new Set([...marked, ...views])], 60, ({ node, groups, lost }) =>
    element('div', `node${lost ? ' lost' : ''}${node.down ? ' down' : ''}`, [
      element('b', '', [node.name]),
      ...(node.marks ?? []).map((mark) =>
        element('span', `tag ${{ down: 'bad', cordoned: 'weak' }[mark] ?? 'faint'}`, [mark]),
      ),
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

function drawZone(
  title: string,
  views: readonly NodeView[],
  account: Account,
  lost: boolean,
  open: boolean,
): HTMLElement {
  const groups = views.flatMap((view) => view.groups);
  const nodes = views.filter(({ isAny }) => !isAny).map(({ node }) => node);
  const counts = [
    nodes.length > 0 && nodesInWords(nodes),
    plural(
      total(groups, ({ pods }) => pods),
      'pod',
    ),
    lost && 'lost',
  ];
  const hasAccount = account.outcomes.length + account.unknown.length > 0;
  const card = element('details', lost ? 'zone lost' : 'zone', [
    element('summary', '', [
      element('b', '', [title]),
      element('span', 'faint', [` ${counts.filter(Boolean).join(', ')}`]),
      healthBar(groups),
      ...(hasAccount ? [element('small', accountTone(account), [`Without it, ${harmInWords(account)}`])] : []),
    ]),
    ...(open ? drawNodes(views) : []),
  ]);
  card.toggleAttribute('open', open);
  if (!open) card.addEventListener('toggle', () => card.append(...drawNodes(views)), { once: true });
  return card;
}

/** Many zones are listed the worst first, and many nodes are folded into their zones. */
function showZones(data: PageData, { workloads, nodes }: Found, all: readonly NodeView[], lostZone: number): void {
  const mostZones = 12;
  const isAll = workloads.length === data.workloads.length;
  const views = all.filter(
    ({ node, groups, isAny }) => isAny || (nodes?.includes(node) ?? (isAll || groups.length > 0)),
  );
  const byZone = new Map([...data.zones.keys(), -1, -2].map((zone): [number, NodeView[]] => [zone, []]));
  for (const view of views) byZone.get(view.node.zone)!.push(view);
  const zones = [...byZone]
    .filter(([, inZone]) => inZone.length > 0)
    .map(([zone, inZone]) => {
      const account = accountOf(data, zone < 0 ? [] : workloads, 'zone', zone);
      const lost = zone >= 0 && zone === lostZone;
      const harm = total(account.outcomes, (each) => 5 - each.rank) + inZone.filter(({ node }) => node.down).length;
      const title = data.zones[zone] ?? (zone === -1 ? 'No zone' : 'Placed by ties');
      return { title, inZone, account, lost, isFirst: lost || zone === -2, harm };
    });
  if (zones.length > mostZones) zones.sort((a, b) => Number(b.isFirst) - Number(a.isFirst) || b.harm - a.harm);
  const isSmall = views.length <= 60 && total(views, ({ groups }) => groups.length) <= 300;
  const open = isSmall || workloads.length === 1 || document.body.classList.contains('printing');
  const list = element('div', 'zones', []);
  const more = fill(list, zones, mostZones, (each) => drawZone(each.title, each.inZone, each.account, each.lost, open));
  byId('zones').replaceChildren(list, ...more);
}

function showCluster(data: PageData, found: Found, { zone, other }: Choice): void {
  const { workloads } = found;
  const choice = zone >= 0 ? { loss: 'zone', label: data.zones[zone], lost: '' } : data.choices[other];
  byId('cluster').hidden = workloads.length === 0 && found.nodes === undefined;
  byId<HTMLSelectElement>('zone').selectedIndex = zone + 1;
  byId<HTMLSelectElement>('loss').selectedIndex = zone >= 0 ? 0 : other + 1;
  if (choice === undefined) {
    showAllUp(data, workloads);
    showZones(
      data,
      found,
      nodeViews(data, workloads, [], () => false, zone),
      zone,
    );
    return;
  }
  const account = accountOf(data, workloads, choice.loss, zone);
  showAccount(
    account,
    choice.label,
    choice.lost === undefined,
    workloads.some(({ isDaemonSet }) => isDaemonSet),
  );
  // Of a loss that takes nodes in turn, only one workload's worst can be drawn.
  const lost = choice.lost ?? (account.outcomes.length === 1 ? account.outcomes[0].worst : undefined);
  const views = nodeViews(
    data,
    workloads,
    lost === undefined ? [] : account.outcomes,
    (node) => (zone >= 0 ? node.zone === zone : [`node ${node.name}`, ...(node.lostWith ?? [])].includes(lost!)),
    zone,
  );
  showZones(data, { workloads }, views, zone);
}

/** A whole key finds itself. Other text finds parts of ids and whole facets, or failing those, parts of facets. */
function keysFound(keys: readonly string[], find: string): Set<string> {
  const text = find.trim().toLowerCase();
  const values = keys.map((key) => {
    const facet = /^(?:rule|namespace|owner|node):(.*)/s.exec(key);
    return { key, isId: facet === null, value: (facet?.[1] ?? key).toLowerCase() };
  });
  const tries = [
    values.filter(({ key }) => key === find.trim()),
    values.filter(({ isId, value }) => (isId ? value.includes(text) : value === text)),
    values.filter(({ value }) => value.includes(text)),
  ];
  return new Set(tries.find(({ length }) => length > 0)?.map(({ key }) => key));
}

function showFolds(isNarrowed: boolean): void {
  document.querySelectorAll<HTMLDetailsElement>('#findings .fold').forEach((fold) => {
    const { length } = fold.querySelectorAll('.finding:not([hidden])');
    fold.hidden = length === 0;
    fold.querySelector('summary span')!.textContent = `${length}`;
    if (isNarrowed || fold.dataset.openedBy === 'find') fold.open = isNarrowed;
    fold.dataset.openedBy = isNarrowed ? 'find' : '';
  });
  byId('findings').classList.toggle('narrowed', isNarrowed);
}

function showFound(data: PageData, find: string): Found {
  const isNarrowed = find.trim() !== '';
  const cards = Array.from(document.querySelectorAll<HTMLElement>('.finding'), (card) => ({
    card,
    keys: JSON.parse(card.dataset.keys!) as string[],
  }));
  const nodeKeys = data.nodes.map(({ name }) => `node:${name}`);
  const wanted = keysFound([...[...data.workloads, ...cards].flatMap(({ keys }) => keys), ...nodeKeys], find);
  const nodes = isNarrowed ? data.nodes.filter((_, node) => wanted.has(nodeKeys[node])) : [];
  const hosted = data.workloads.filter(
    ({ placement, isGroup }) => !isGroup && placement.some(([node]) => wanted.has(nodeKeys[node])),
  );
  for (const { id } of isNarrowed ? hosted : []) wanted.add(id);

  const found = data.workloads.map(({ keys }) => !isNarrowed || keys.some((key) => wanted.has(key)));
  document.querySelectorAll<HTMLElement>('#workloads tbody tr').forEach((row, index) => {
    row.hidden = !found[index];
  });
  const workloads = data.workloads.filter((_, index) => found[index]);
  // A member's findings are its group's, and a group's its members'.
  for (const { id, group } of data.workloads.filter((each) => each.group !== undefined)) {
    if (wanted.has(id) || wanted.has(group!)) wanted.add(id).add(group!);
  }
  for (const { card, keys } of cards) card.hidden = isNarrowed && !keys.some((key) => wanted.has(key));
  showFolds(isNarrowed);

  const counts = [
    `${workloads.length} of ${plural(found.length, 'workload')}`,
    `${cards.filter(({ card }) => !card.hidden).length} of ${plural(cards.length, 'finding')}`,
    ...(nodes.length > 0 ? [`${nodes.length} of ${plural(data.nodes.length, 'node')}`] : []),
  ];
  byId('found').textContent = isNarrowed ? counts.join(', ') : '';
  byId('show-all').hidden = !isNarrowed;
  return { workloads, ...(nodes.length > 0 && { nodes }) };
}

function show(data: PageData, choice: Choice): void {
  byId<HTMLInputElement>('find').value = choice.find;
  const found = showFound(data, choice.find);
  if (byId('cluster') !== null) showCluster(data, found, choice);
}

function choiceInAddress({ zones, choices }: PageData): Choice {
  const values = new URLSearchParams(location.hash.slice(1));
  return {
    find: values.get('find') ?? '',
    zone: zones.findIndex((zone) => zone === values.get('zone')),
    other: choices.findIndex(({ loss }) => loss === values.get('loss')),
  };
}

function choose(data: PageData, change: Partial<Choice>): void {
  const choice = { ...choiceInAddress(data), ...change };
  const { find, zone, other } = choice;
  show(data, choice);
  const values = new URLSearchParams({
    ...(find !== '' && { find }),
    ...(zone >= 0 && { zone: data.zones[zone] }),
    ...(other >= 0 && { loss: data.choices[other].loss }),
  });
  history.replaceState(null, '', `#${values}`);
}

/** Paper has the whole report, whatever is chosen on the screen. */
function preparePrinting(data: PageData): void {
  let opened: Element[] = [];
  addEventListener('beforeprint', () => {
    document.body.classList.add('printing');
    show(data, { ...choiceInAddress(data), find: '' });
    opened = Array.from(document.querySelectorAll('.fold:not([open])'));
    for (const fold of opened) fold.setAttribute('open', '');
  });
  addEventListener('afterprint', () => {
    document.body.classList.remove('printing');
    for (const fold of opened) fold.removeAttribute('open');
    show(data, choiceInAddress(data));
  });
}

function preparePickers(data: PageData): void {
  const zone = byId<HTMLSelectElement>('zone');
  const other = byId<HTMLSelectElement>('loss');
  for (const label of ['None: every zone is up', ...data.zones]) zone.add(new Option(label));
  for (const { label } of [{ label: 'nothing else' }, ...data.choices]) other.add(new Option(label));
  zone.addEventListener('change', () => choose(data, { zone: zone.selectedIndex - 1, other: -1 }));
  other.addEventListener('change', () => choose(data, { zone: -1, other: other.selectedIndex - 1 }));
  other.parentElement!.hidden = data.choices.length === 0;
  byId('zone-picker').hidden = data.zones.length + data.choices.length === 0;
}

function start(): void {
  const written: PageData<WrittenNode> = JSON.parse(byId('data').textContent!);
  const data = {
    ...written,
    nodes: written.nodes.map(([nodeName, zone, rest]) => ({ name: nodeName, zone, ...rest })),
  };
  const find = byId<HTMLInputElement>('find');
  byId('finder').hidden = false;
  find.addEventListener('input', () => choose(data, { find: find.value }));
  // What had the focus is hidden or drawn anew after either of these.
  byId('show-all').addEventListener('click', () => {
    choose(data, { find: '' });
    find.focus();
  });
  addEventListener('hashchange', () => {
    show(data, choiceInAddress(data));
    if (find.value === '') return;
    scrollTo(0, 0);
    byId('show-all').focus();
  });
  if (byId('cluster') !== null) preparePickers(data);
  preparePrinting(data);
  show(data, choiceInAddress(data));
}

/** The text of the page's script. */
export function scriptSource(): string {
  const functions = [
    [byId, element, button, plural, total, fill, named],
    [accountOf, isShort, outcomeTone, accountTone, harmInWords, lossRow, drawOutcomes],
    [showStatus, nodesInWords, showAllUp, showAccount],
    [nodeViews, drawPods, drawNodes, healthBar, drawZone, showZones, showCluster],
    [keysFound, showFolds, showFound, show, choiceInAddress, choose, preparePrinting, preparePickers],
  ];
  return `'use strict';\n${functions.flat().join('\n')}\n(${start})();`.replace(/\n\s+/g, '\n');
}
