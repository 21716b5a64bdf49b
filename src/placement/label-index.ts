import { matchesSelector } from '../kubernetes/selectors';
import type { LabelSelector, Labels } from '../kubernetes/types';

/** Lists of entries under keys. */
class Buckets<T> {
  private readonly lists = new Map<string, T[]>();

  public get(key: string): readonly T[] {
    return this.lists.get(key) ?? [];
  }

  public add(key: string, entry: T): void {
    const list = this.lists.get(key);
    if (list === undefined) this.lists.set(key, [entry]);
    else list.push(entry);
  }

  /** Of several sets of keys, the one that holds the fewest entries. */
  public rarest(choices: readonly string[][]): string[] {
    const size = (keys: string[]): number => keys.reduce((sum, key) => sum + this.get(key).length, 0);
    return choices.reduce((best, keys) => size(keys) < size(best) ? keys : best);
  }
}

/** The buckets that a pod is in: its namespace's, and one for each label. */
function podKeys(namespace: string, labels: Labels): string[] {
  return [namespace, ...Object.entries(labels).map(([key, value]) => `${namespace} ${key}=${value}`)];
}

/** Sets of buckets, each of which holds every pod that the selector matches. */
function selectorKeys(namespace: string, { matchLabels, matchExpressions }: LabelSelector): string[][] {
  const choices = [
    ...Object.entries(matchLabels ?? {}).map(([key, value]) => [`${namespace} ${key}=${value}`]),
    ...(matchExpressions ?? []).filter(({ operator }) => operator === 'In').map(({ key, values = [] }) => values.map((value) => `${namespace} ${key}=${value}`)),
  ];
  return choices.length > 0 ? choices : [[namespace]];
}

/** Finds the selectors that match a pod without trying them all. */
export class SelectorIndex<T extends { readonly namespace: string; readonly selector: LabelSelector }> {
  private readonly buckets = new Buckets<T>();

  public add(entry: T): void {
    for (const key of this.buckets.rarest(selectorKeys(entry.namespace, entry.selector))) this.buckets.add(key, entry);
  }

  public matching(namespace: string, labels: Labels): T[] {
    return podKeys(namespace, labels).flatMap((key) => this.buckets.get(key)).filter((entry) => matchesSelector(entry.selector, labels));
  }
}

/** Finds the pods that a selector matches without trying them all. */
export class PodIndex<T extends { readonly namespace: string; readonly labels: Labels }> {
  private readonly buckets = new Buckets<T>();

  public add(entry: T): void {
    for (const key of podKeys(entry.namespace, entry.labels)) this.buckets.add(key, entry);
  }

  public matching(namespace: string, selector: LabelSelector): T[] {
    const keys = this.buckets.rarest(selectorKeys(namespace, selector));
    return keys.flatMap((key) => this.buckets.get(key)).filter((entry) => matchesSelector(selector, entry.labels));
  }
}
