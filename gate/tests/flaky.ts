import type { TestResult } from '../results/report.ts';
import type { Trial } from '../trial.ts';
import { testsOf } from '../verification.ts';
import { failed, keyOf, type NamedTest, named } from './identity.ts';

/** What earlier runs under the same terms have shown. */
export interface History {
  /** What has failed on the candidate's very tree. A command is listed where no test of it was named. */
  onThisTree: { tests: NamedTest[]; commands: string[] };
  /** Tests that failed on the job's earlier attempts. */
  onEarlierAttempts: NamedTest[];
  onBases: NamedTest[];
}

/** Three reruns catch a test that passes half the time in seven cases out of eight. */
const RERUNS = 3;

/** The tests that pass now, and have also failed on this tree. */
export async function flakyTests(
  trial: Trial,
  history: History,
  results: TestResult[],
  commands: string[],
): Promise<NamedTest[]> {
  const excused = new Set(trial.policy.known_failures ? history.onBases.map(keyOf) : []);
  const failing = new Set(results.filter(failed).map(keyOf));
  const passing = new Set(results.flatMap((test) => (test.status === 'passed' ? keyOf(test) : [])));
  const passesNow = (test: NamedTest): boolean =>
    passing.has(keyOf(test)) && !failing.has(keyOf(test)) && !excused.has(keyOf(test));

  const known = history.onThisTree.tests.filter(passesNow);
  const suspects = history.onEarlierAttempts.filter(passesNow);
  if (known.length > 0 || suspects.length === 0) return known;
  // A repair may have changed nothing that matters, and been lucky.
  const keys = new Set(suspects.map(keyOf));
  const focus = { tests: suspects.map(named), wholeFiles: true };
  for (let rerun = 0; rerun < RERUNS; rerun++) {
    const { runs } = await trial.run(trial.tree, 'repeating the repaired tests', {
      commands,
      focus,
      goesOn: () => true,
    });
    const failures = testsOf(runs).filter((test) => failed(test) && keys.has(keyOf(test)));
    if (failures.length > 0) return failures;
    // Where the runner cannot be narrowed, each repeat costs the whole suite.
    if (testsOf(runs).length >= results.length && runs.some(({ duration_ms }) => duration_ms > 5000)) break;
  }
  return [];
}
