import { matchesSelector, requiredValues } from '../kubernetes/selectors';
import type { LabelSelector, Labels } from '../kubernetes/types';
import { cached, sumOf } from '../support/collections';

/** Sets of keys, each of which has one that every matching pod is looked up under. */
function keysFor(namespace: string, selector: LabelSelector): string[][] {
  const choices = requiredValues(selector).map(([key, values]) =>
    values.map((value) => `${namespace} ${key}=${value}`),
  );
  return choices.length > 0 ? choices : [[namespace]];
}

/** Finds the selectors that match a pod without trying them all. */
export class SelectorIndex<T extends { readonly namespace: string; readonly selector: LabelSelector }> {
  private readonly entries = new Map<string, T[]>();

  public add(entry: T): void {
    const size = (keys: string[]): number => sumOf(keys, (key) => this.entries.get(key)?.length ?? 0);
    const rarest = keysFor(entry.namespace, entry.selector).reduce((best, keys) =>
      size(keys) < size(best) ? keys : best,
    );
    for (const key of rarest) cached(this.entries, key, () => []).push(entry);
  }

  public matching(namespace: string, labels: Labels): T[] {
    const keys = [namespace, ...Object.entries(labels).map(([key, value]) => `${namespace} ${key}=${value}`)];
    return keys
      .flatMap((key) => this.entries.get(key) ?? [])
      .filter((entry) => matchesSelector(entry.selector, labels));
  }
}
