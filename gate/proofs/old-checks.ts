import type { Change } from '../../base/git/change.ts';
import { Globs } from '../../base/globs.ts';
import { succeeded } from '../../base/process/shell.ts';
import { isDocument } from '../documents.ts';
import type { Evidence, Proved } from '../evidence.ts';
import { hasInlineTests, roleOf } from '../integrity/roles.ts';
import type { Focus, TestResult } from '../results/report.ts';
import { type Ruling, someOf } from '../ruling.ts';
import { covers } from '../tests/declarations.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import { failed, keyOf, named, ownTitle, titled } from '../tests/identity.ts';
import { commandsForTests } from '../tests/on-base.ts';
import type { Trial } from '../trial.ts';
import { isComplete, testsOf } from '../verification.ts';
import { withOldTolerances } from './outlying.ts';
import { suspectChanges } from './suspects.ts';

/**
 * A test can be made toothless in more ways than any rule knows. So where checks were reworked, or a red test turned
 * green beside a changed check, the new source must also pass them as they were.
 */
export async function passOldChecks(trial: Trial, evidence: Evidence): Promise<Proved> {
  const { integrity, tests, verification, outlying = [] } = evidence;
  if (!integrity || !verification) return {};
  const tolerances = await withOldTolerances(trial);
  const loosened = trial.changes.filter(({ path }) => tolerances.some((each) => each.path === path));
  const undone = [...new Set([...(await suspectChanges(trial, integrity, tests)), ...outlying, ...loosened])];
  if (undone.length === 0) return {};
  const checks = new Set([...integrity.checkPaths, ...undone.map(({ path }) => path)]);
  const partly = [
    ...(await withOldInlineTests(
      trial,
      undone.filter((each) => !loosened.includes(each)),
    )),
    ...tolerances,
  ];
  const others = [...trial.changes.filter(({ path }) => !checks.has(path)), ...partly];
  const unprotect = new Globs(trial.policy.unprotect);
  const counts = ({ file }: TestResult): boolean => !unprotect.matches(file ?? '');

  // The old checks on this source are the base itself, which is worth running again only if it was red.
  if (others.every(({ path }) => isDocument(path)) && !tests?.fixed.length) return {};

  // A new test may need a helper that was put back, or a verifier may name a new test. Either form may pass.
  const withNewTests = [...trial.changes.filter((change) => !undone.includes(change)), ...partly];
  // These are excused, or held as missing.
  const toldOf = new Set([...(tests?.alreadyFailing ?? []), ...(tests?.missing ?? [])].map(keyOf));
  const options = tests && {
    commands: commandsForTests(verification.runs),
    focus: focusOn(undone, tests),
    goesOn: () => true,
  };
  let failures: TestResult[] = [];
  for (const variant of withNewTests.length > others.length ? [others, withNewTests] : [others]) {
    const { faults, runs } = await trial.run(await trial.baseWith(variant), 'checking the old tests', options);
    const results = testsOf(runs);
    const found = results.filter((test) => failed(test) && counts(test) && !toldOf.has(keyOf(test)));
    // A project's first tests have no old ones to pass.
    const hadTests = testsOf(evidence.baseline?.runs ?? []).length > 0;
    const ranWell = tests ? !hadTests || (results.length > 0 && runs.every(isComplete)) : runs.every(succeeded);
    const note = `The new code also passes with the old version of ${someOf(undone.map(({ path }) => path))}.`;
    if (faults.length === 0 && found.length === 0 && ranWell) return { notes: tests?.missing.length ? [] : [note] };
    if (failures.length === 0) failures = found;
  }
  // A test that is held for its changed assertion is not told of twice.
  const isHeld = (test: TestResult): boolean =>
    integrity.holds.some(
      (hold) => hold.tests?.some(({ title }) => title === ownTitle(test)) && covers(test.file, hold.path),
    );
  return failures.length > 0 && failures.every(isHeld) ? { outdated: failures } : held(undone, failures);
}

/** Rust keeps tests in its source files, so there the new source is joined with the old tests. */
async function withOldInlineTests(trial: Trial, undone: Change[]): Promise<Change[]> {
  const sources = undone.filter(({ path }) => hasInlineTests(path));
  const joined: Change[] = [];
  for (const { path, before, after } of await trial.versions(sources)) {
    if (after === undefined) continue;
    const { withInlineTests } = await import('../integrity/declared.ts');
    joined.push(await trial.written(path, (await withInlineTests(path, after, before ?? '')) ?? after));
  }
  return joined;
}

/** A test file bears on its own tests. A helper or a setting may bear on any. */
function focusOn(undone: Change[], { results, fixed, added }: TestEvidence): Focus | undefined {
  const old = undone.filter(({ before }) => before);
  const withResults = (path: string): boolean => results.some((test) => covers(test.file, path));
  if (undone.some(({ path, after }) => roleOf(path) !== 'test' || !after || !withResults(path))) return undefined;
  const isNew = new Set(added);
  const inFiles = results.filter((test) => !isNew.has(test) && old.some(({ path }) => covers(test.file, path)));
  return inFiles.length + fixed.length > 0 ? { tests: [...inFiles, ...fixed].map(named), wholeFiles: true } : undefined;
}

function held(undone: Change[], failures: TestResult[]): Ruling {
  const blamed = undone.filter(({ path }) => failures.some(({ file }) => covers(file, path)));
  const holds = (blamed.length > 0 ? blamed : undone).map(({ path, before }) => {
    const what = outcomeOf(blamed.length > 0 ? failures.filter(({ file }) => covers(file, path)) : failures);
    const message = before
      ? `was changed, and with the base's version of it ${what}`
      : `is new, and without it ${what}`;
    return { code: 'base_checks_fail', path, message };
  });
  return { holds };
}

function outcomeOf(failures: TestResult[]): string {
  if (failures.length === 0) return 'the verifiers fail';
  if (failures.every(({ failure }) => failure === 'load')) return 'the tests do not load';
  return `these fail: ${someOf(failures.map(titled))}`;
}
