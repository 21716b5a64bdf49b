/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
// Runs in the browser. The page gets the compiled text of the functions that `scriptSource` lists, so they can use
// each other and the browser, but no import and no constant of this file. Names reach the page as text nodes only.
import { graphScriptSource, type GraphState, type ShowGraph } from './graph-script';
import type { PageNode, PageOutcome, PageWorkload, WrittenData, WrittenEvent } from './page-data';

interface PageEvent extends WrittenEvent {
  /** Its name in the address. */
  readonly key: string;

  /** For the workloads that it touches. */
  readonly outcomes: Map<PageWorkload, PageOutcome>;
}

interface PageData extends Omit<WrittenData, 'events'> {
  readonly events: ReadonlyMap<string, PageEvent>;
  readonly showGraph: ShowGraph;
}

/** What the reader has chosen. It lives in the address, so that Back, a reload and a link all restore it. */
interface Choice {
  readonly find: string;

  /** The key of an event, or empty. */
  readonly lose: string;
}

/** A workload after a loss, under its worst order. */
interface Outcome extends PageOutcome {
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
  const button = element('button', '', [`Show ${items.length - most} more`]);
  const more = element('p', '', [button]);
  button.addEventListener('click', () => {
    for (const item of items.slice(most)) list.append(draw(item));
    const first = list.children[most] as HTMLElement;
    first.tabIndex = -1;
    first.focus();
    more.remove();
  });
  return [more];
}

function named(workloads: readonly PageWorkload[], nameOf: (workload: PageWorkload) => string): string {
  const names = workloads.slice(0, 5).map(nameOf).join(', ');
  return workloads.length > 5 ? `${names} and ${workloads.length - 5} more` : names;
}

function eventKey(loss: string, domain: string): string {
  return `${loss}:${domain}`;
}

function untouched({ running, isDownNow }: PageWorkload): PageOutcome {
  const state = isDownNow ? 'down now' : 'not touched';
  return { survivors: running, recovered: running, words: state, state, isDown: isDownNow, rank: isDownNow ? 0 : 5 };
}

/** A group speaks for its members. A DaemonSet's pods stay with their nodes, and placeholders are meant to go. */
function accountOf(data: PageData, workloads: readonly PageWorkload[], event: PageEvent): Account {
  const judged = workloads.filter((each) => !each.group && !each.isDaemonSet && !each.isPlaceholder);
  const outcomes = judged
    .filter((workload) => workload.outcomes !== undefined)
    .map((workload): Outcome => {
      const result = event.outcomes.get(workload) ?? untouched(workload);
      const gain = result.recovered - result.survivors;
      const lost = workload.running - result.survivors;
      return { ...result, workload, lost, back: Math.max(0, gain), pushedOut: Math.max(0, -gain) };
    });
  outcomes.sort((a, b) => a.rank - b.rank || a.recovered / a.workload.replicas - b.recovered / b.workload.replicas);
  const hasNeighbours = workloads.length === data.workloads.length && event.loss === 'zone';
  return {
    outcomes,
    unknown: judged.filter((workload) => workload.outcomes === undefined),
    neighbours: (hasNeighbours && Number(data.pushedOut[event.domain])) || 0,
  };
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

function drawOutcomes({ outcomes, unknown }: Account): Node[] {
  const labels = ['Lost', 'Left', 'Come back', 'In the end', 'At worst'];
  const rows = [
    ...unknown.map((workload) => ({ workload, tone: 'bad', cells: ['-', '-', '-', '-', 'unknown: not drilled'] })),
    ...outcomes
      .filter((outcome) => outcome.lost > 0 || outcomeTone(outcome) !== 'good' || outcomes.length === 1)
      .map((outcome) => {
        const { workload, lost, survivors, back, recovered, pushedOut, words } = outcome;
        const end = `${recovered} of ${workload.replicas}${pushedOut > 0 ? `, ${pushedOut} pushed out` : ''}`;
        const cells = [`${lost}`, `${survivors}`, `${back}`, end, words];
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
  const counts = ['down', 'cordoned', 'can go'].flatMap((mark) => {
    const count = nodes.filter(({ marks }) => marks.includes(mark)).length;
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

function showAccount(account: Account, label: string, hasDaemonSets: boolean): void {
  const { outcomes, neighbours } = account;
  const back = total(outcomes, (each) => each.back);
  const pushedOut = total(outcomes, (each) => each.pushedOut) + neighbours;
  const lost = total(outcomes, (each) => each.lost);
  const counts = [
    `${plural(lost, 'pod')} lost`,
    `${total(outcomes, ({ survivors }) => survivors)} left`,
    `${back} ${back === 1 ? 'comes' : 'come'} back`,
    ...(pushedOut > 0 ? [`${plural(pushedOut, 'pod')} pushed out`] : []),
  ];
  showStatus(accountTone(account), [
    `Without ${label}:`,
    outcomes.length === 0 ? '' : `${counts.join(', ')};`,
    `${harmInWords(account)}.`,
    hasDaemonSets ? 'DaemonSets stay with their nodes, and are not counted.' : '',
  ]);
  byId('losses').replaceChildren(...drawOutcomes(account));
}

/**
 * The nodes with the pods of these workloads. Where another order than the one that is drawn is worse for this loss,
 * the workload's pods are drawn as that order has them, on no node in particular.
 */
function nodeViews(
  { nodes }: PageData,
  workloads: readonly PageWorkload[],
  outcomes: readonly Outcome[],
  lostNodes: readonly number[],
): NodeView[] {
  const lostSet = new Set(lostNodes);
  const views = nodes.map((node, index): NodeView => ({ node, groups: [], lost: lostSet.has(index) }));
  const moved = outcomes.filter(
    ({ workload, lost }) => total(workload.placement, ([node, pods]) => (views[node].lost ? pods : 0)) !== lost,
  );
  const movedIds = new Set(moved.map(({ workload }) => workload.id));
  for (const workload of workloads.filter(({ id, group, isGroup }) => !isGroup && !movedIds.has(group ?? id))) {
    for (const [node, pods] of workload.placement) views[node].groups.push({ workload, pods });
  }
  const lostZones = new Set(lostNodes.map((node) => nodes[node].zone));
  const anyLost = { name: 'Any lost node', zone: lostZones.size === 1 ? [...lostZones][0] : -2, marks: [] };
  const byTies = [true, false].map((lost): NodeView => ({
    node: lost ? anyLost : { name: 'Any other node', zone: -2, marks: [] },
    groups: moved
      .map((each) => ({ workload: each.workload, pods: lost ? each.lost : each.survivors }))
      .filter(({ pods }) => pods > 0),
    lost,
    isAny: true,
  }));
  if (lostNodes.length === 1) views[lostNodes[0]].groups.push(...byTies.shift()!.groups);
  return [...views, ...byTies.filter(({ groups }) => groups.length > 0)];
}

/** A click changes only this part of the choice. */
function choiceLink(className: string, text: string, change: Partial<Choice>): HTMLElement {
  const link = element('a', className, [text]);
  link.setAttribute('href', `#${new URLSearchParams(change)}`);
  return link;
}

function drawPods({ workload, pods }: PodGroup): HTMLElement {
  const text = pods > 1 ? `${pods} × ${workload.name}` : workload.name;
  return choiceLink(`pod is-${workload.health}`, text, { find: workload.id });
}

function toneOfMark(mark: string): string {
  return { down: 'bad', cordoned: 'weak', 'can go': 'good' }[mark] ?? 'faint';
}

/** Those that are lost, down, cordoned or not needed come first, so that no button hides them. */
function drawNodes(views: readonly NodeView[]): HTMLElement[] {
  const list = element('div', 'nodes', []);
  const marked = views.filter(({ node, lost }) => lost || node.marks.some((mark) => toneOfMark(mark) !== 'faint'));
  const more = fill(list, [...new Set([...marked, ...views])], 60, ({ node, groups, lost, isAny }) =>
    element('div', `node${lost ? ' lost' : ''}${node.down ? ' down' : ''}`, [
      element('b', '', [isAny ? node.name : choiceLink('', node.name, { lose: eventKey('node', node.name) })]),
      ...node.marks.map((mark) => element('span', `tag ${toneOfMark(mark)}`, [mark])),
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
  account: Account | undefined,
  lost: boolean,
  open: boolean,
): HTMLElement {
  const groups = views.flatMap((view) => view.groups);
  const nodes = views.filter(({ isAny }) => !isAny).map(({ node }) => node);
  const pods = total(groups, (group) => group.pods);
  const counts = [nodes.length > 0 && nodesInWords(nodes), plural(pods, 'pod'), lost && 'lost'];
  const hasAccount = account !== undefined && account.outcomes.length + account.unknown.length > 0;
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
function showZones(data: PageData, { workloads, nodes }: Found, all: readonly NodeView[], event?: PageEvent): void {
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
      const ofZone = zone < 0 ? undefined : data.events.get(eventKey('zone', data.zones[zone]));
      const lost = event !== undefined && ofZone === event;
      // Beside another event, a zone's own loss would be read as part of it.
      const account = ofZone && (event === undefined || lost) ? accountOf(data, workloads, ofZone) : undefined;
      const harm =
        total(account?.outcomes ?? [], (each) => 5 - each.rank) + inZone.filter(({ node }) => node.down).length;
      const title = data.zones[zone] ?? (zone === -1 ? 'No zone' : 'Placed by ties');
      return { title, inZone, account, lost, isFirst: zone === -2 || inZone.some((view) => view.lost), harm };
    });
  if (zones.length > mostZones) zones.sort((a, b) => Number(b.isFirst) - Number(a.isFirst) || b.harm - a.harm);
  const isSmall = views.length <= 60 && total(views, ({ groups }) => groups.length) <= 300;
  const open = isSmall || workloads.length === 1 || document.body.classList.contains('printing');
  const list = element('div', 'zones', []);
  const more = fill(list, zones, mostZones, (each) =>
    drawZone(each.title, each.inZone, each.account, each.lost, open || (each.isFirst && event?.loss === 'node')),
  );
  byId('zones').replaceChildren(list, ...more);
}

/** A workload of another team has no row, and is known to be down only from the chains that lead through it. */
function graphState({ graph, workloads }: PageData, outcomes: readonly Outcome[]): GraphState {
  const chains = outcomes.flatMap(({ workload, chain }) =>
    chain ? [[workload.id, ...chain.map((at) => graph!.ids[at])]] : [],
  );
  const harmed = new Map<string, { tone: string; words: string }>();
  for (const id of chains.flatMap((chain) => chain.slice(1))) harmed.set(id, { tone: 'bad', words: 'down' });
  for (const { id, isDownNow, outcomes: drilled } of workloads) {
    if (isDownNow) harmed.set(id, { tone: 'bad', words: 'down now' });
    else if (outcomes.length > 0 && !drilled && !harmed.has(id)) harmed.set(id, { tone: 'weak', words: 'not drilled' });
  }
  for (const outcome of outcomes.filter((each) => outcomeTone(each) !== 'good')) {
    const words = outcome.isMissed && !outcome.isDown ? 'objective missed' : outcome.state;
    harmed.set(outcome.workload.id, { tone: outcome.isDown ? 'bad' : 'weak', words });
  }
  return { chains, harmed };
}

function showCluster(data: PageData, found: Found, event: PageEvent | undefined): void {
  const { workloads, nodes } = found;
  byId('event').hidden = byId('cluster').hidden = workloads.length === 0 && nodes === undefined;
  byId<HTMLSelectElement>('lose').value = event?.key ?? '';
  if (event === undefined) {
    showAllUp(data, workloads);
    showZones(data, found, nodeViews(data, workloads, [], []));
    return;
  }
  const account = accountOf(data, workloads, event);
  const hasDaemonSets = workloads.some(({ isDaemonSet }) => isDaemonSet);
  showAccount(account, event.label, hasDaemonSets);
  showZones(data, { workloads }, nodeViews(data, workloads, account.outcomes, event.nodes), event);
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
  const countIn = (part: Element): number => part.querySelectorAll('[data-keys]:not([hidden])').length;
  document.querySelectorAll<HTMLElement>('.shared, .symptom').forEach((part) => {
    part.hidden = countIn(part) === 0;
  });
  document.querySelectorAll<HTMLDetailsElement>('#findings .counted').forEach((fold) => {
    const length = countIn(fold);
    fold.hidden = length === 0;
    fold.querySelector('summary span')!.textContent = `${length}`;
    if (isNarrowed || fold.dataset.openedBy === 'find') fold.open = isNarrowed;
    fold.dataset.openedBy = isNarrowed ? 'find' : '';
  });
  byId('findings').classList.toggle('narrowed', isNarrowed);
}

function showFound(data: PageData, find: string): Found {
  const isNarrowed = find.trim() !== '';
  const cards = Array.from(document.querySelectorAll<HTMLElement>('[data-keys]'), (card) => ({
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

function show(data: PageData, { find, lose }: Choice): void {
  byId<HTMLInputElement>('find').value = find;
  const found = showFound(data, find);
  const event = data.events.get(lose);
  if (byId('cluster') !== null) showCluster(data, found, event);
  if (data.graph === undefined) return;
  const state = graphState(data, event ? accountOf(data, data.workloads, event).outcomes : []);
  const ids = [find, ...found.workloads.map(({ id, group }) => group ?? id)];
  data.showGraph(data.graph, { ...state, found: find.trim() === '' ? undefined : ids });
}

function choiceInAddress({ events, shown }: PageData): Choice {
  const values = new URLSearchParams(location.hash.slice(1));
  const atFirst = [...events.keys()][shown] ?? '';
  return { find: values.get('find') ?? '', lose: values.get('lose') ?? atFirst };
}

/** A click is a step that Back undoes. A key that is typed is not. */
function choose(data: PageData, change: Partial<Choice>, how: 'pushState' | 'replaceState'): void {
  const choice = { ...choiceInAddress(data), ...change };
  history[how](null, '', `#${new URLSearchParams(choice)}`);
  show(data, choice);
}

/** What had the focus is hidden or drawn anew, so the focus goes to where the choice can be changed. */
function followLink(data: PageData, click: MouseEvent): void {
  const link = (click.target as Element).closest('a[href^="#"]');
  if (link === null || click.ctrlKey || click.metaKey || click.shiftKey) return;
  click.preventDefault();
  const change: Partial<Choice> = Object.fromEntries(new URLSearchParams(link.getAttribute('href')!.slice(1)));
  const section = change.lose === undefined ? link.closest('#needs') : byId('event');
  choose(data, change, 'pushState');
  if (section === null) scrollTo(0, 0);
  else section.scrollIntoView();
  byId(change.lose === undefined ? 'show-all' : 'lose').focus({ preventScroll: true });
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

function preparePicker(data: PageData): void {
  const picker = byId<HTMLSelectElement>('lose');
  const events = [...data.events.values()];
  for (const loss of new Set(events.map((event) => event.loss))) {
    const group = document.createElement('optgroup');
    group.label = loss;
    for (const { key, label } of events.filter((event) => event.loss === loss)) group.append(new Option(label, key));
    picker.append(group);
  }
  picker.addEventListener('change', () => {
    choose(data, { lose: picker.value }, 'replaceState');
    byId('event').scrollIntoView();
  });
  picker.parentElement!.hidden = events.length === 0;
}

function readData(showGraph: ShowGraph): PageData {
  const written: WrittenData = JSON.parse(byId('data').textContent!);
  const events = written.events.map((each) => ({
    ...each,
    key: eventKey(each.loss, each.domain),
    outcomes: new Map(),
  }));
  for (const workload of written.workloads) {
    for (const [outcome, touching] of workload.outcomes ?? []) {
      for (const event of touching) events[event].outcomes.set(workload, written.outcomes[outcome]);
    }
  }
  return { ...written, events: new Map(events.map((event) => [event.key, event])), showGraph };
}

function start(showGraph: ShowGraph): void {
  const data = readData(showGraph);
  const find = byId<HTMLInputElement>('find');
  byId('finder').hidden = false;
  find.addEventListener('input', () => choose(data, { find: find.value }, 'replaceState'));
  byId('show-all').addEventListener('click', () => {
    choose(data, { find: '' }, 'replaceState');
    find.focus();
  });
  addEventListener('click', (click) => followLink(data, click));
  addEventListener('popstate', () => show(data, choiceInAddress(data)));
  preparePicker(data);
  preparePrinting(data);
  show(data, choiceInAddress(data));
}

/** The text of the page's script. */
export function scriptSource(): string {
  const functions = [
    [byId, element, plural, total, fill, named, eventKey],
    [untouched, accountOf, isShort, outcomeTone, accountTone, harmInWords, lossRow, drawOutcomes],
    [showStatus, nodesInWords, showAllUp, showAccount, graphState],
    [nodeViews, choiceLink, drawPods, toneOfMark, drawNodes, healthBar, drawZone, showZones, showCluster],
    [keysFound, showFolds, showFound, show, choiceInAddress, choose, followLink],
    [preparePrinting, preparePicker, readData],
  ];
  return `'use strict';\n${functions.flat().join('\n')}\n(${start})(${graphScriptSource()});`.replace(/\n\s+/g, '\n');
}
