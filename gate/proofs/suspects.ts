import type { Change } from '../../base/git/change.ts';
import { Globs } from '../../base/globs.ts';
import { isDocument } from '../documents.ts';
import { toolOf } from '../integrity/concerns.ts';
import { readSettings } from '../integrity/config/settings.ts';
import type { Integrity } from '../integrity/index.ts';
import { isCode, roleOf } from '../integrity/roles.ts';
import { isGenerated } from '../probes/changed.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import type { Trial, Versions } from '../trial.ts';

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
  return [...suspects, ...(await newDialects(trial)), ...(tests?.fixed.length ? await outputsAlone(trial) : [])];
}

/** TypeScript compiles the tests too, so its settings can make the same test do other things. */
async function newDialects(trial: Trial): Promise<Change[]> {
  const unprotect = new Globs(trial.policy.unprotect);
  const settings = trial.changes.filter(
    ({ path, before, after }) => before && after && toolOf(path) === 'tsc' && !unprotect.matches(path),
  );
  const changed: string[] = [];
  for (const { path, before = '', after = '' } of await trial.versions(settings)) {
    const [old, now] = [await readSettings(path, before), await readSettings(path, after)];
    if (!old || !now || definesFields(old) !== definesFields(now)) changed.push(path);
  }
  return settings.filter(({ path }) => changed.includes(path));
}

/** From ES2022 a class field that is only declared is set to `undefined`. */
function definesFields(settings: string[]): boolean {
  const stated = settings.find((line) => line.includes('.useDefineForClassFields = '));
  return stated
    ? stated.endsWith(' = true')
    : settings.some((line) => /\.target = "es(?:next|202[2-9]|20[3-9]\d)"/i.test(line));
}

/** A fix that is only in what a build or a generator writes is gone when that next runs. */
async function outputsAlone(trial: Trial): Promise<Change[]> {
  const work = trial.changes.filter(({ path }) => !roleOf(path) && !isDocument(path));
  if (!work.every(({ path, before }) => before && isCode(path))) return [];
  const isOutput = ({ path, before = '' }: Versions): boolean => /(?:^|\/)dist\//.test(path) || isGenerated(before);
  const unprotect = new Globs(trial.policy.unprotect);
  return (await trial.versions(work)).every(isOutput) ? work.filter(({ path }) => !unprotect.matches(path)) : [];
}
