import { groupBy } from '../integrity/lists.ts';
import type { ObservedRun, TestResult } from '../results/report.ts';
import { isComplete, testsOf } from '../verification.ts';
import { failed, failsAlike, keyOf, type NamedTest } from './identity.ts';

/** Gives a function that says whether `--known-failures` excuses all that went wrong in a run. */
export function knownFailures(base: ObservedRun[], mended: NamedTest[] = []): (run: ObservedRun) => boolean {
  return (run) => {
    const old = groupBy(testsOf(base.filter(({ command }) => command === run.command)).filter(failed), keyOf);
    for (const test of mended) old.delete(keyOf(test));
    // Each old failure excuses one new one, so that a namesake cannot hide behind it.
    const isKnown = (test: TestResult): boolean => {
      const namesakes = old.get(keyOf(test)) ?? [];
      const at = namesakes.findIndex((each) => failsAlike(each, test));
      return at >= 0 && namesakes.splice(at, 1).length > 0;
    };
    const tests = testsOf([run]);
    const failures = tests.filter(failed);
    return (
      failures.length > 0 &&
      failures.every(isKnown) &&
      tests.some(({ status }) => status === 'passed') &&
      isComplete(run) &&
      (run.exit === 0 || run.onlyTestsFailed)
    );
  };
}
