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
