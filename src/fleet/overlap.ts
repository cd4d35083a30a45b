import { Globs } from '../../base/globs.ts';
import { capped } from '../render/text.ts';

interface Scope {
  id: string;
  only: string[];
}

/** Says which edit lanes may change the same paths, going by the base's files and the patterns themselves. */
export function overlapNotes(scopes: Scope[], files: string[]): string[] {
  if (scopes.length < 2) return [];
  const open = scopes.filter(({ only }) => only.length === 0).map(({ id }) => id);
  const candidates = [...new Set([...files, ...scopes.flatMap(({ only }) => only)])];
  const matched = new Map<string, string[]>();
  const claimants = new Map<string, Set<string>>();
  for (const { id, only } of scopes) {
    for (const pattern of only) {
      const paths = matched.get(pattern) ?? matching(pattern, candidates);
      matched.set(pattern, paths);
      for (const path of paths) claimants.set(path, (claimants.get(path) ?? new Set<string>()).add(id));
    }
  }
  const notes = new Map<string, string>();
  for (const [path, ids] of claimants) {
    const who = named([...ids]);
    if (ids.size > 1 && !notes.has(who)) notes.set(who, `Scopes overlap: ${who} may each change ${path}.`);
  }
  const unbounded = open.length > 0 ? [`Without \`only\`, ${named(open)} may overlap with any other lane.`] : [];
  return [...unbounded, ...capped([...notes.values()], 10)];
}

function matching(pattern: string, paths: string[]): string[] {
  const globs = new Globs([pattern]);
  // Most paths are ruled out by the pattern's fixed start, which is far cheaper than matching.
  const start = /^[\w-]+(\/[\w-]+)*/.exec(pattern)?.[0] ?? '';
  return paths.filter((path) => path === pattern || (path.startsWith(start) && globs.matches(path)));
}

export function named(ids: string[]): string {
  const shown = ids.length > 6 ? [...ids.slice(0, 5), `${ids.length - 5} more`] : ids;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}
