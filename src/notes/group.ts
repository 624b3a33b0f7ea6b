export function addTo<T, Key>(groups: Map<Key, T[]>, key: Key, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** Of items with the same key, the last is kept. */
export function keyBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T> {
  const keyed = new Map<Key, T>();
  items.forEach((item) => keyed.set(keyOf(item), item));
  return keyed;
}

/** A copy in rising order of a number or a text, which is worked out once for each item. Equal ones keep their order. */
export const sortBy = <T>(items: readonly T[], rankOf: (item: T) => number | string): T[] =>
  items
    .map((item) => ({ item, rank: rankOf(item) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : Number(a.rank > b.rank)))
    .map(({ item }) => item);

export const sumOf = <T>(items: readonly T[], amountOf: (item: T) => number): number =>
  items.reduce((sum, item) => sum + amountOf(item), 0);

/** These items and all that `next` leads to from them, each once, the nearest first. A cycle does no harm. */
export function reachable<T>(starts: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const reached = new Set(starts);
  for (const item of reached) for (const other of next(item)) reached.add(other);
  return reached;
}

/** By bisection, the first number from `low` that passes a test which all later ones pass too. `high` if none does. */
export function firstWhere(low: number, high: number, test: (at: number) => boolean): number {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
