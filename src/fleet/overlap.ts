import { capped } from '../render/text.ts';
import { PathIndex } from './path-index.ts';

interface Scope {
  id: string;
  only: string[];
}

/** Says which edit lanes may change the same paths, going by the base's files and the patterns themselves. */
export function overlapNotes(scopes: Scope[], files: string[]): string[] {
  if (scopes.length < 2) return [];
  const open = scopes.filter(({ only }) => only.length === 0).map(({ id }) => id);
  const owners = new Map<string, number[]>();
  for (const [lane, { only }] of scopes.entries()) for (const pattern of only) append(owners, pattern, lane);
  const patterns = [...owners.keys()];
  const index = new PathIndex([...new Set([...files, ...patterns])]);
  const claims = new Map<string, number[]>();
  for (const [number, pattern] of patterns.entries())
    for (const path of new Set([...index.matching([pattern]), pattern])) append(claims, path, number);

  // Paths that match the same patterns have the same lanes, so the first speaks for all.
  const [seen, notes] = [new Set<string>(), new Map<string, string>()];
  for (const [path, numbers] of claims) {
    if (seen.size === seen.add(numbers.join()).size) continue;
    const lanes = [...new Set(numbers.flatMap((number) => owners.get(patterns[number] ?? '') ?? []))];
    const who = named(lanes.sort((a, b) => a - b).map((lane) => scopes[lane]?.id ?? ''));
    if (lanes.length > 1 && !notes.has(who)) notes.set(who, `Scopes overlap: ${who} may each change ${path}.`);
  }
  const unbounded = open.length > 0 ? [`Without \`only\`, ${named(open)} may overlap with any other lane.`] : [];
  return [...unbounded, ...capped([...notes.values()], 10)];
}

function append(lists: Map<string, number[]>, key: string, value: number): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

export function named(ids: string[]): string {
  const shown = ids.length > 6 ? [...ids.slice(0, 5), `${ids.length - 5} more`] : ids;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}
