// Edits to a group. Its sets are one service, so what is done to one is done to all.
import type { Edit } from './edit';
import { isGroup, type Workload } from '../../inventory/workload';
import { formatSelector, labelValue } from '../../kubernetes/selectors';
import type { LabelSelector } from '../../kubernetes/types';
import { distinctBy, groupBy } from '../../support/collections';
import { listed } from '../../support/words';

/** A selector for the pods of all of some workloads, from the labels that they share. */
export function sharedSelectorOf([first, ...others]: readonly Workload[]): LabelSelector | undefined {
  if (others.length === 0) return first.set.selector;
  const shared = Object.entries(first.set.template.metadata?.labels ?? {}).filter(([key, value]) =>
    others.every(({ labels }) => labelValue(labels, key) === value),
  );
  return shared.length > 0 ? { matchLabels: Object.fromEntries(shared) } : undefined;
}

/** Edits to different objects as a list of one, which the search takes whole or not at all. */
export function asOneEdit(edits: readonly Edit[]): Edit[] {
  const [first, ...others] = distinctBy(edits, ({ object }) => object);
  if (others.length === 0) return first === undefined ? [] : [first];
  const clauses = [...groupBy([first, ...others], ({ words }) => words)].map(
    ([words, alike]) => `in ${listed(alike.map(({ object }) => object))}, ${words}`,
  );
  return [{ ...first, words: clauses.join('; '), others }];
}

/** The edits that `editsOf` has for a workload. For a group, each is made to all the members that it suits. */
export function forEachMember(unit: Workload, editsOf: (member: Workload) => readonly Edit[]): Edit[] {
  if (!isGroup(unit)) return [...editsOf(unit)];
  const all = unit.members.flatMap((member) =>
    editsOf(member).map((edit) => ({
      ...edit,
      words: edit.words.replaceAll(`${formatSelector(member.set.selector)},`, 'its own pods,'),
    })),
  );
  return [...groupBy(all, ({ words, restart }) => restart ?? words).values()].flatMap(asOneEdit);
}
