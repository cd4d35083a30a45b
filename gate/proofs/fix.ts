import { stripVTControlCharacters } from 'node:util';
import type { Evidence } from '../evidence.ts';
import { type Ruling, someOf } from '../ruling.ts';
import { changedDeclarations } from '../tests/declarations.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import { failed, keyOf, type NamedTest, titled } from '../tests/identity.ts';
import { commandsForTests, LACKS_A_NAME, testChanges } from '../tests/on-base.ts';
import type { Trial } from '../trial.ts';
import { testsOf } from '../verification.ts';

const FAILURE_LINES = 6;
const LONGEST_LINE = 160;
const NAMES_A_FAILURE = /Error\b|\berror[:[]|assert|[Ee]xpected|panicked|^not ok|FAIL/;

const NO_TEST = 'No test was added or changed, so none shows the fix.';
const PASSES_ANYWAY = "The new tests pass on the base's source too, so they do not show the fix.";
const CANNOT_LOAD = "The new tests cannot load on the base's source, which shows only that they use something new.";
const HANGS = 'Proved fix: without the change, the new tests do not end.';

const unproven = (message: string): Ruling => ({ rejects: [{ code: 'fix_unproven', message }] });

const proved = (tests: NamedTest[]): Ruling => ({
  notes: [`Proved fix: without the change, ${someOf(tests.map(titled))} would fail.`],
});

/** `--prove fix`: some test loads without the change, and fails. */
export async function proveFix(trial: Trial, { tests, verification }: Evidence): Promise<Ruling> {
  const failing = tests?.onBase.filter(({ on_base }) => on_base === 'fails') ?? [];
  if (failing.length > 0) return proved(failing);
  if (tests?.onBase.some(({ on_base }) => on_base === 'hangs')) return { notes: [HANGS] };
  if (tests?.onBase.some(({ on_base }) => on_base === 'cannot_load')) return unproven(CANNOT_LOAD);

  const { fresh, edited } = tests?.declarations ?? (await changedDeclarations(trial, (text) => text));
  const changes = await testChanges(trial, [...fresh, ...edited]);
  if (!changes.some(({ after }) => after)) return unproven(NO_TEST);
  // What shows the fix may be a new row or data file of an old test.
  const commands = tests && commandsForTests(verification?.runs ?? []);
  const { runs } = await trial.run(await trial.baseWith(changes), 'proving the fix', {
    commands,
    goesOn: () => Boolean(tests),
  });
  if (tests) {
    const caught = testsOf(runs).filter(failsOnlyWithNewChecks(tests));
    return caught.length > 0 ? proved(caught) : unproven(PASSES_ANYWAY);
  }

  const run = runs.find(({ exit, timed_out }) => exit !== 0 && !timed_out);
  if (!run) return unproven(PASSES_ANYWAY);
  if (LACKS_A_NAME.test(run.output)) return unproven(CANNOT_LOAD);
  const gist = gistOf(run.output);
  const how = `\`${run.command}\` exits with ${run.exit}${gist ? `: ${gist}` : '.'}`;
  return { notes: [`Proved fix: on the base with only the new tests, ${how}`] };
}

/** A test that fails on the base as it stands owes nothing to the new ones. */
function failsOnlyWithNewChecks({ results, fixed }: TestEvidence): (test: TestEvidence['results'][number]) => boolean {
  const passing = new Set(results.flatMap((test) => (test.status === 'passed' ? keyOf(test) : [])));
  for (const test of fixed) passing.delete(keyOf(test));
  return (test) => failed(test) && test.failure !== 'load' && passing.has(keyOf(test));
}

/** The first lines that say what failed, since runners end with counts. Or else the last lines. */
function gistOf(output: string): string {
  const lines = stripVTControlCharacters(output)
    .split('\n')
    .flatMap((line) => line.trim().slice(0, LONGEST_LINE) || []);
  const telling = lines.filter((line) => NAMES_A_FAILURE.test(line));
  return (telling.length > 0 ? telling.slice(0, FAILURE_LINES) : lines.slice(-FAILURE_LINES)).join(' | ');
}
