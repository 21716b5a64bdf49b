// The answer of --capacity, in words and as a table.
import type { Report } from './model';
import { plainRow, type Table } from './table';
import type { Capacity } from '../capacity/capacity';
import { groupBy, sumOf } from '../support/collections';
import { counted, listed } from '../support/words';

const ORDINALS = ['one', 'a second', 'a third', 'a fourth', 'a fifth', 'a sixth', 'a seventh', 'an eighth', 'a ninth'];
const REASONS_SHOWN = 5;

function freedBy(groups: Capacity['groups']): [cpus: string, memory: string] {
  const cpus = sumOf(groups, ({ freedCpus }) => freedCpus);
  const gibibytes = sumOf(groups, ({ freedMemoryBytes }) => freedMemoryBytes) / 2 ** 30;
  return [`${Number(cpus.toFixed(1))}`, `${Number(gibibytes.toFixed(1))}Gi`];
}

function answerOf({ remove, groups, limitedBy }: Capacity): string {
  const nodes = sumOf(groups, (each) => each.nodes);
  const [cpus, memory] = freedBy(groups);
  const answer = `${remove.length} of ${counted(nodes, 'node')} can go${remove.length > 0 ? `, with ${cpus} CPUs and ${memory} of memory` : ''}.`;
  if (limitedBy.length === 0) return answer;
  const next = ORDINALS[remove.length] ?? 'one more';
  const others = new Set(limitedBy.map(({ object }) => object)).size - 1;
  return `${answer} With ${next} gone, ${limitedBy[0].message}${others > 0 ? ` It also harms ${counted(others, 'other object')}.` : ''}`;
}

function keptLines({ kept }: Capacity): string[] {
  const byReason = [...groupBy(kept, ({ reason }) => reason)];
  const rest = sumOf(byReason.slice(REASONS_SHOWN), ([, nodes]) => nodes.length);
  return [
    ...byReason
      .slice(0, REASONS_SHOWN)
      .map(([reason, nodes]) => `Kept: ${listed(nodes.map(({ name }) => name))}, as ${reason}.`),
    ...(rest > 0 ? [`Kept: ${counted(rest, 'more node')}, which the JSON report names.`] : []),
  ];
}

/** None without `--capacity`. */
export function capacityLines({ capacity, nodesAdded, unchecked }: Report): string[] {
  if (capacity === undefined) return [];
  const { remove, add, complete } = capacity;
  const added = add.map(({ like, count }) => `${counted(count, 'node')} like ${like}`);
  return [
    answerOf(capacity),
    add.length > 0 && `The cluster lacks room today. Add ${added.join(', ')}.`,
    !complete &&
      'The search stopped at its limit, so fewer nodes may do. Ask again once these are gone, or for one group with --drain-selector.',
    nodesAdded !== undefined && 'Pools add no node in this answer.',
    unchecked.length > 0 && remove.length > 0 && 'It holds only for what was checked.',
    ...keptLines(capacity),
    remove.length > 0 && `Cordon these, and then drain and delete each in turn: ${remove.join(' ')}`,
  ].filter((line) => line !== false);
}

export function capacityTable({ capacity }: Report): Table {
  return {
    headings: ['Node group', 'Zone', 'Nodes', 'Can go', 'CPUs freed', 'Memory freed'],
    rows: (capacity?.groups ?? []).map((each) =>
      plainRow([each.group, each.zone ?? '-', each.nodes, each.remove.length, ...freedBy([each])]),
    ),
  };
}
