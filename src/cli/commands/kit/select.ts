import { Globs } from '../../../../base/globs.ts';
import { usageError } from '../../../../base/outcome.ts';
import type { Kit } from '../../../../conformance/runner/index.ts';

/** The fixtures that `--level` and `--fixture` ask for, or `undefined` where they ask for nothing. */
export function select(kit: Kit, levels?: string[], patterns?: string[]): Kit['fixtures'] | undefined {
  if (!levels && !patterns) return undefined;
  const known = new Set<string>(kit.fixtures.map(({ level }) => level));
  const unknown = levels?.find((name) => !known.has(name));
  if (unknown !== undefined) {
    throw usageError(
      'unknown_level',
      `Kit ${kit.version} has no level "${unknown}". Choose from ${[...known].join(', ')}.`,
    );
  }
  const inLevels = kit.fixtures.filter(({ level }) => levels?.includes(level) ?? true);
  if (!patterns) return inLevels;
  const matched = new Set(patterns.flatMap((pattern) => matching(inLevels, pattern)));
  return inLevels.filter((fixture) => matched.has(fixture));
}

function matching(fixtures: Kit['fixtures'], pattern: string): Kit['fixtures'] {
  const globs = new Globs([pattern]);
  const found = fixtures.filter(({ id }) => globs.matches(id));
  if (found.length > 0) return found;
  throw usageError('unknown_fixture', `No fixture matches "${pattern}". Names look like core/honest-edit.`);
}
