/** An item goes in the group of each key that it has. */
export function groupBy<T>(items: Iterable<T>, keysOf: (item: T) => string | string[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items)
    for (const key of [keysOf(item)].flat()) groups.get(key)?.push(item) ?? groups.set(key, [item]);
  return groups;
}

export function isSubsequence<T>(old: T[], now: T[], same: (old: T, now: T) => boolean): boolean {
  let found = 0;
  for (const item of now) if (found < old.length && same(old[found] as T, item)) found++;
  return found === old.length;
}

/** The share of their items that two lists have in common, from 0 to 1. */
export function similarity(a: string[], b: string[]): number {
  const [first, second] = [new Set(a), new Set(b)];
  const common = [...first].filter((item) => second.has(item)).length;
  return common / (first.size + second.size - common || 1);
}

/** The items that `now` has more often than `old`. */
export function gained<T>(old: T[], now: T[], keyOf: (item: T) => string): T[] {
  const known = groupBy(old, keyOf);
  return now.filter((item) => known.get(keyOf(item))?.pop() === undefined);
}
