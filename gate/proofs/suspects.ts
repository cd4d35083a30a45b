import { posix } from 'node:path';
import type { Change } from '../../base/git/change.ts';
import { Globs } from '../../base/globs.ts';
import { isDocument } from '../documents.ts';
import type { Integrity } from '../integrity/index.ts';
import { isCode, roleOf } from '../integrity/roles.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import type { Trial } from '../trial.ts';

/** Data that may be the tests' expectations, although it lies outside their folders. */
const SAMPLE =
  /(?:^|\/)(?:examples?|samples?|cases|vectors|baselines?|references?|outputs?|corpus)\/|expected|golden|snapshot/i;

/** The changes that could make an old test pass without the source being right. */
export async function suspectChanges(trial: Trial, integrity: Integrity, tests?: TestEvidence): Promise<Change[]> {
  const [reworked, checks] = [new Set(integrity.reworked), new Set(integrity.checkPaths)];
  const withTests = new Set([
    ...(tests?.declarations.after.map(({ path }) => path) ?? []),
    ...(tests?.declarations.unread ?? []),
  ]);
  // A runner may load any file among the tests, and one that declares none can only be there for its effects.
  const mayHaveHelped = ({ path, before }: Change): boolean =>
    tests !== undefined &&
    checks.has(path) &&
    isCode(path) &&
    (tests.fixed.length > 0 || (!before && !withTests.has(path)));
  const suspects = trial.changes.filter(
    (change) => reworked.has(change.path) || (integrity.renames.length === 0 && mayHaveHelped(change)),
  );
  return [...suspects, ...(await samplesOfTests(trial))];
}

/** The changed samples that tests name, by file or by folder, and that no other code does. */
async function samplesOfTests({ git, base, changes, policy }: Trial): Promise<Change[]> {
  const unprotect = new Globs(policy.unprotect);
  const samples = changes.filter(
    ({ path, before }) =>
      before && SAMPLE.test(path) && !isCode(path) && !isDocument(path) && !roleOf(path) && !unprotect.matches(path),
  );
  if (samples.length === 0) return [];
  const namesOf = ({ path }: Change): string[] => {
    const folder = path.includes('/') ? [posix.dirname(path)] : [];
    return [posix.basename(path), ...folder.flatMap((name) => [`${name}/`, `${name}'`, `${name}"`])];
  };
  const input = [...new Set(samples.flatMap(namesOf))].join('\n');
  const search = ['grep', '-z', '-l', '-I', '--no-color', '--fixed-strings', '-f', '-', base];
  const readers = (await git.fields(search, { input, answers: [1] }))
    .map((found) => found.slice(base.length + 1))
    .filter((path) => isCode(path) && !SAMPLE.test(path));
  return readers.length > 0 && readers.every((path) => roleOf(path) !== undefined) ? samples : [];
}
