import type { Git } from '../../base/git/git.ts';
import { readObjects } from '../../base/git/objects.ts';
import { Reach } from '../../gate/integrity/commands/reach.ts';
import { Files } from '../../gate/integrity/files.ts';

/** How Jest, Vitest, Nx, Turborepo and pnpm are told to test only what is not committed. */
const SELECTS_UNCOMMITTED =
  /--(onlyChanged|uncommitted)\b|--changed(?![\w=-]| +\w)|\[HEAD\]|--(base|since|changed\w*)[= ]HEAD(?![~^@])/;

/** Whether a command would overlook the change if it were committed, as it is in a fresh clone. */
export async function needsItUncommitted(command: string, git: Git, base: string): Promise<boolean> {
  if (showsDiff(command)) return true;
  const files = new Files({ base, changes: [], read: (names) => readObjects(git, names) });
  const { lines } = await Reach.of([command], files);
  return [command, ...lines].some((line) => SELECTS_UNCOMMITTED.test(line));
}

/**
 * `git diff --check` would find nothing in a fresh clone, whereas `git diff --exit-code` is meant to. Scripts are not
 * searched for it, since they tend to show a diff only once they have found the checkout dirty.
 */
function showsDiff(command: string): boolean {
  const diffs = [...command.matchAll(/(-[zn] "?\$\()?\bgit (?:--?\S+ )*diff\b([^|;&)\n]*)/g)];
  return diffs.some(([, isTested, flags = '']) => !isTested && !/--exit-code|--quiet/.test(flags));
}
