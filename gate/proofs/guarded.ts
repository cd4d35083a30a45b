import type { Evidence, Proved } from '../evidence.ts';
import type { Guard } from '../integrity/declared.ts';
import { someOf } from '../ruling.ts';
import { declarationFinder, declarationsIn } from '../tests/declarations.ts';
import { commandsForTests, patienceFor } from '../tests/on-base.ts';
import type { Trial } from '../trial.ts';
import { testsOf, type Verification } from '../verification.ts';
import { type Nearness, testsNearChange } from './near-tests.ts';
import { canWire, type Ground, type Tripwire, tryTripwires } from './tripwires.ts';

const SLOW_SUITE_MS = 10_000;

/**
 * A test passes just as well when the source stops calling its callback, gives it nothing to loop over, or keeps its
 * failure to itself. So each such assertion that could fail a test on the base must still be able to.
 */
export async function keepAssertionsLive(trial: Trial, { tests, baseline, verification }: Evidence): Promise<Proved> {
  if (!tests || !baseline || !verification) return {};
  const areSlow = verification.runs.some(({ duration_ms }) => duration_ms >= SLOW_SUITE_MS);
  const near = await testsNearChange(trial, tests.results, areSlow);
  const paths = near.paths.filter(canWire);
  const terms = { trial, commands: commandsForTests(verification.runs), timeoutMs: patienceFor(verification.runs) };
  const groundOf = async (tree: string, { runs }: Verification): Promise<Ground> => {
    const texts = await trial.texts(paths.map((path) => `${tree}:${path}`));
    const passing = testsOf(runs).filter(({ status }) => status === 'passed');
    return { ...terms, tree, passing, texts: new Map(paths.map((path, at) => [path, texts[at] ?? ''])) };
  };
  const base = await groundOf(trial.base, baseline);
  const old = await tripwiresOn(base, near);
  if (old.length === 0) return {};
  const candidate = await groundOf(trial.tree, verification);
  const kept = alsoIn(old, await tripwiresOn(candidate, near));

  const now = await tryTripwires(candidate, kept, 'checking that assertions still run');
  const before = await tryTripwires(base, alsoIn(now.untouched, old), 'checking which assertions ran on the base');
  const unknown = [...new Set([...now.unknown, ...before.unknown].map(({ test }) => `"${test.title}"`))];
  return {
    holds: before.tripped.map(({ test, guard }) => ({
      code: 'test_disabled',
      path: test.path,
      message: `"${test.title}" no longer comes to this check, or passes although it fails:\n${firstLineOf(guard)}`,
    })),
    notes: unknown.length > 0 ? [`Whether every assertion still runs was not measured for ${someOf(unknown)}.`] : [],
  };
}

function firstLineOf({ checks }: Guard): string {
  return checks[0]?.source.split('\n', 1)[0] ?? '';
}

/** Those of `tripwires` that lie before the same checks as one of the `others`, which are on another tree. */
function alsoIn(others: Tripwire[], tripwires: Tripwire[]): Tripwire[] {
  const placeOf = ({ test, guard }: Tripwire): string => [test.path, ...test.suites, test.title, guard.key].join('\0');
  const places = new Set(others.map(placeOf));
  return tripwires.filter((tripwire) => places.has(placeOf(tripwire)));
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
