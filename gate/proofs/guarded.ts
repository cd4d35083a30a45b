import type { Evidence, Proved } from '../evidence.ts';
import type { TestResult } from '../results/report.ts';
import { declarationFinder, declarationsIn } from '../tests/declarations.ts';
import { commandsForTests, patienceFor } from '../tests/on-base.ts';
import type { Trial } from '../trial.ts';
import { testsOf } from '../verification.ts';
import { type Nearness, testsNearChange } from './near-tests.ts';
import { canWire, type Ground, type Tripwire, tryTripwires } from './tripwires.ts';

/**
 * A test passes just as well when the source stops calling its callback, gives it nothing to loop over, or keeps its
 * failure to itself. So each such assertion that could fail a test on the base must still be able to.
 */
export async function keepAssertionsLive(trial: Trial, { tests, baseline, verification }: Evidence): Promise<Proved> {
  if (!tests || !baseline || !verification) return {};
  const passed = (results: TestResult[]): TestResult[] => results.filter(({ status }) => status === 'passed');
  const near = await testsNearChange(trial, tests.results);
  const paths = near.paths.filter(canWire);
  const terms = {
    trial,
    commands: commandsForTests(verification.runs),
    timeoutMs: patienceFor(verification.runs),
  };
  const groundOf = async (tree: string, results: TestResult[]): Promise<Ground> => {
    const texts = await trial.texts(paths.map((path) => `${tree}:${path}`));
    return {
      ...terms,
      tree,
      passing: passed(results),
      texts: new Map(paths.map((path, at) => [path, texts[at] ?? ''])),
    };
  };
  const [base, candidate] = await Promise.all([
    groundOf(trial.base, testsOf(baseline.runs)),
    groundOf(trial.tree, tests.results),
  ]);
  const old = await tripwiresOn(base, near);
  const kept = (await tripwiresOn(candidate, near)).filter((wire) => old.some((each) => isSame(each, wire)));

  const { untouched } = await tryTripwires(candidate, kept, 'checking that assertions still run');
  const suspects = old.filter((wire) => untouched.some((each) => isSame(each, wire)));
  const { tripped } = await tryTripwires(base, suspects, 'checking which assertions ran on the base');
  const silenced = untouched.filter((wire) => tripped.some((each) => isSame(each, wire)));
  return {
    holds: silenced.map(({ test, guard }) => ({
      code: 'test_disabled',
      path: test.path,
      message: `"${test.title}" no longer comes to this check, or passes although it fails:\n${guard.checks[0]?.source.split('\n', 1)[0]}`,
    })),
  };
}

function isSame({ test, guard }: Tripwire, other: Tripwire): boolean {
  return test.path === other.test.path && test.title === other.test.title && guard.key === other.guard.key;
}

async function tripwiresOn({ texts, passing }: Ground, { isNear }: Nearness): Promise<Tripwire[]> {
  const tripwires: Tripwire[] = [];
  for (const [path, text] of texts) {
    const testOf = declarationFinder((await declarationsIn(path, text)) ?? []);
    const rows = text.split('\n');
    for (const test of new Set(passing.flatMap((result) => testOf(result) ?? []))) {
      if (!isNear(path, rows.slice(test.line - 1, test.endLine).join('\n'))) continue;
      for (const guard of test.guards) tripwires.push({ id: tripwires.length + 1, test, guard });
    }
  }
  return tripwires;
}
