import { labelValue, matchesSelector, requiredValues } from './selectors';
import type { LabelSelector, Labels } from './types';
import { cached, groupBy, sumOf } from '../support/collections';

export interface Labelled {
  readonly namespace: string;
  readonly labels: Labels;
}

/** Finds what a selector matches by way of its rarest label, without trying every item. */
export class LabelIndex<T extends Labelled> {
  private readonly byNamespace: Map<string, T[]>;

  /** Namespace, label, value. A label is indexed when a selector first asks for it. */
  private readonly byLabel = new Map<string, Map<string, Map<string | undefined, T[]>>>();

  constructor(items: Iterable<T>) {
    this.byNamespace = groupBy(items, (item) => item.namespace);
  }

  public get namespaces(): string[] {
    return [...this.byNamespace.keys()];
  }

  public select(namespace: string, selector: LabelSelector | undefined): T[] {
    const all = this.byNamespace.get(namespace);
    if (selector === undefined || all === undefined) return [];
    const labels = cached(this.byLabel, namespace, () => new Map<string, Map<string | undefined, T[]>>());
    const size = (lists: readonly T[][]): number => sumOf(lists, (list) => list.length);
    let candidates = [all];
    for (const [key, values] of requiredValues(selector)) {
      const byValue = cached(labels, key, () => groupBy(all, (item) => labelValue(item.labels, key)));
      const lists = values.map((value) => byValue.get(value) ?? []);
      if (size(lists) < size(candidates)) candidates = lists;
    }
    return candidates.flatMap((list) => list.filter((item) => matchesSelector(selector, item.labels)));
  }
}
