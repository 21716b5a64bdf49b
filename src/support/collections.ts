/** The map's value for a key, made and stored when it is missing. */
export function cached<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [item]);
    else group.push(item);
  }
  return groups;
}

/** One item for each key: the last that has it, in the place of the first. */
export function distinctBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

export function countBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, number> {
  const counts = new Map<K, number>();
  for (const item of items) {
    const key = keyOf(item);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

export function sumOf<T>(items: Iterable<T>, valueOf: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += valueOf(item);
  return sum;
}

/** The greatest value, or 0 for no items. */
export function maxOf<T>(items: Iterable<T>, valueOf: (item: T) => number): number {
  let max = 0;
  for (const item of items) max = Math.max(max, valueOf(item));
  return max;
}

/** Items by their ranks: the lower first, and a later rank decides only among equals. */
export function inOrderOf<T>(items: readonly T[], ranksOf: (item: T) => readonly number[]): T[] {
  return items
    .map((item) => ({ item, ranks: ranksOf(item) }))
    .sort((a, b) => a.ranks.map((rank, at) => rank - b.ranks[at]).find(Boolean) ?? 0)
    .map(({ item }) => item);
}

/** The place of the first number that is at least `bound` in a sorted array. */
export function firstAtLeast(sorted: Int32Array, bound: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (sorted[middle] < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function includesSorted(sorted: Int32Array, value: number): boolean {
  return sorted[firstAtLeast(sorted, value)] === value;
}
