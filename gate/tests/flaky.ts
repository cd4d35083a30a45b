import { groupBy } from '../integrity/lists.ts';
import type { Focus, ObservedRun, TestResult } from '../results/report.ts';
import type { Trial } from '../trial.ts';
import { testsOf } from '../verification.ts';
import { failed, keyOf, type NamedTest, named } from './identity.ts';
import { commandsForTests } from './on-base.ts';

/** What earlier runs under the same terms have shown. */
export interface History {
  /** What has failed on the candidate's very tree. A command is listed where no test of it was named. */
  onThisTree: { tests: NamedTest[]; commands: string[] };
  /** Tests that failed on the job's earlier attempts. */
  onEarlierAttempts: NamedTest[];
  onBases: NamedTest[];
}

/** How often new tests are run again, in one start of the command. */
const ROUNDS = 5;
const LEAST_TIME_FOR_ROUNDS_MS = 10_000;
/** Three repeats catch a test that passes half the time in seven cases out of eight. */
const REPEATS = 3;
const SLOW_SUITE_MS = 5000;

/** The tests that passed in `runs`, and also fail on this tree. `written` are those that the change adds or edits. */
export async function flakyTests(
  trial: Trial,
  history: History,
  runs: ObservedRun[],
  written: TestResult[],
): Promise<NamedTest[]> {
  const results = testsOf(runs);
  const excused = new Set(trial.policy.known_failures ? history.onBases.map(keyOf) : []);
  const failing = new Set(results.filter(failed).map(keyOf));
  const passing = new Set(results.flatMap((test) => (test.status === 'passed' ? keyOf(test) : [])));
  const passesNow = (test: NamedTest): boolean =>
    passing.has(keyOf(test)) && !failing.has(keyOf(test)) && !excused.has(keyOf(test));

  const known = history.onThisTree.tests.filter(passesNow);
  if (known.length > 0) return known;
  const series = await inRounds(trial, runs, written.filter(passesNow));
  const wavering = series.flatMap((each) => each.find((test, at) => at > 0 && isFleeting(test, each[at + 1])) ?? []);
  if (wavering.length > 0) return wavering;
  // A repair may have changed nothing that matters, and been lucky.
  const suspects = [
    ...history.onEarlierAttempts.filter(passesNow),
    ...series.flatMap((each) => each.find(failed) ?? []),
  ];
  return suspects.length > 0 ? failuresInRepeats(trial, runs, suspects) : [];
}

/** A failure that lasts shows nothing: the test may need its neighbours, or be unable to run twice in one place. */
function isFleeting(failure: TestResult, next?: TestResult): boolean {
  return failed(failure) && next?.status === 'passed';
}

/** Gives each test's results in order. A runner that cannot go over rounds gives one. */
async function inRounds(trial: Trial, runs: ObservedRun[], tests: TestResult[]): Promise<TestResult[][]> {
  if (tests.length === 0) return [];
  const focus = { tests: tests.map(named) };
  const timeoutMs = Math.max(LEAST_TIME_FOR_ROUNDS_MS, ...runs.map(({ duration_ms }) => duration_ms));
  const again = await trial.run(trial.tree, 'repeating the new tests', {
    commands: commandsForTests(runs),
    focus,
    rounds: Array.from({ length: ROUNDS }, () => ({ focus, env: {}, timeoutMs })),
    testsOnly: true,
    timeoutMs,
    goesOn: () => true,
  });
  // Namesakes, and one test under two commands, count as one result in each round.
  const reports = again.runs.flatMap((run) => run.reports).filter(({ complete }) => complete);
  const rounds = [...groupBy(reports, ({ round }) => String(round)).values()].map((round) =>
    groupBy(
      round.flatMap((report) => report.tests),
      keyOf,
    ),
  );
  const worst = (results: TestResult[] = []): TestResult | [] => results.find(failed) ?? results[0] ?? [];
  return [...new Set(tests.map(keyOf))].map((key) => rounds.flatMap((round) => worst(round.get(key))));
}

/** Runs the suspects' files afresh. A test that always fails there may only miss the rest of the suite. */
async function failuresInRepeats(trial: Trial, runs: ObservedRun[], suspects: NamedTest[]): Promise<TestResult[]> {
  const keys = new Set(suspects.map(keyOf));
  const repeat = async (focus?: Focus): Promise<{ failures: TestResult[]; isWhole: boolean }> => {
    const options = { commands: commandsForTests(runs), focus, goesOn: () => true };
    const results = testsOf((await trial.run(trial.tree, 'repeating tests that have failed', options)).runs);
    const failures = results.filter((test) => failed(test) && keys.has(keyOf(test)));
    return { failures, isWhole: results.length >= testsOf(runs).length };
  };
  const isSlow = runs.some(({ duration_ms }) => duration_ms > SLOW_SUITE_MS);
  let focus: Focus | undefined = { tests: suspects.map(named), wholeFiles: true };
  for (let passes = 0; passes < REPEATS; ) {
    const { failures, isWhole } = await repeat(focus);
    if (failures.length > 0 && (isWhole || !focus || passes > 0)) return failures;
    if (failures.length > 0) focus = undefined;
    else if (isWhole && isSlow) break;
    else passes++;
  }
  return [];
}
