import type { Change } from '../../base/git/change.ts';
import { editTree } from '../../base/git/objects.ts';
import { type Grammar, grammarOf } from '../../base/syntax.ts';
import { type Guard, plainText } from '../integrity/declared.ts';
import { groupBy } from '../integrity/lists.ts';
import { insert } from '../probes/instrument.ts';
import type { TestResult } from '../results/report.ts';
import { type Declaration, declarationFinder } from '../tests/declarations.ts';
import { failed, named, ran } from '../tests/identity.ts';
import type { Trial } from '../trial.ts';
import { testsOf, verify } from '../verification.ts';

/** A failure put before each check of one guard. If its test still passes, none of those checks could have failed it. */
export interface Tripwire {
  id: number;
  test: Declaration;
  guard: Guard;
}

/** A tree whose tests can be run with tripwires. */
export interface Ground {
  trial: Trial;
  tree: string;
  /** The text of each file that has a tripwire. */
  texts: Map<string, string>;
  /** The tests that pass there without. */
  passing: TestResult[];
  commands: string[];
  timeoutMs: number;
}

export interface Outcome {
  tripped: Tripwire[];
  untouched: Tripwire[];
  /** Their test did not load or end, or has more guards than there are runs. */
  unknown: Tripwire[];
}

/** The text before and after a check. A runner may quote the code, so the number joins the words only when it runs. */
type Wiring = (id: number, check: string) => [before: string, after: string];

const WORDS = 'agy-gate tripwire';
const TRIPPED = new RegExp(`${WORDS} (\\d+)`, 'g');
const GO_TESTER = /\b(tb?|tt)(?:\.(?:Error|Fatal|Fail)|, )/;
/** A test stops at its first failure, so each further guard of one test takes a further run. */
const MOST_RUNS = 3;

const script: Wiring = (id) => [`Array.of(${id}).some((id) => { throw new Error('${WORDS} ' + id); }) || `, ''];
const WIRINGS: Partial<Record<Grammar, Wiring>> = {
  javascript: script,
  typescript: script,
  tsx: script,
  python: (id, check) => [
    `exec("raise AssertionError('${WORDS} %d' % ${id})")${/^assert\b/.test(check) ? ';' : ' or'} `,
    '',
  ],
  go: (id, check) => [`${GO_TESTER.exec(check)?.[1] ?? 't'}.Fatal("${WORDS}", ${id}); `, ''],
  rust: (id) => [`{ assert!(false, "${WORDS} {}", ${id}); `, ' }'],
  java: (id, check) => [
    `{ if (true) throw new AssertionError("${WORDS} " + ${id}); `,
    check.endsWith(';') ? ' }' : '; }',
  ],
};

const wiringOf = (path: string): Wiring | undefined => WIRINGS[grammarOf(path) as Grammar];

export const canWire = (path: string): boolean => wiringOf(path) !== undefined;

export async function tryTripwires(ground: Ground, tripwires: Tripwire[], purpose: string): Promise<Outcome> {
  const [tripped, untouched]: [Tripwire[], Tripwire[]] = [[], []];
  let open = tripwires;
  for (let runs = 0; runs < MOST_RUNS && open.length > 0; runs++) {
    const tests = [...new Set(open.map(({ test }) => test))];
    const testOf = declarationFinder(tests);
    const all = await runWith(ground, open, ground.passing.filter(testOf), purpose);
    open = tests.flatMap((test) => {
      const own = open.filter((tripwire) => tripwire.test === test);
      const results = all.filter((result) => testOf(result) === test);
      const failures = results.filter(failed);
      const ids = failures.flatMap(({ message = '' }) => [...message.matchAll(TRIPPED)].map(([, id]) => Number(id)));
      const cited = own.filter(({ id }) => ids.includes(id));
      // A test may fail in its own words. But a late error of another test says nothing of this one.
      if (failures.length > 0) tripped.push(...(ids.length === 0 ? own : cited));
      else if (results.length > 0) untouched.push(...own);
      return cited.length > 0 ? own.filter((each) => !cited.includes(each)) : [];
    });
  }
  const known = new Set([...tripped, ...untouched]);
  return { tripped, untouched, unknown: tripwires.filter((each) => !known.has(each)) };
}

async function runWith(
  { trial, tree, texts, commands, timeoutMs }: Ground,
  tripwires: Tripwire[],
  tests: TestResult[],
  purpose: string,
): Promise<TestResult[]> {
  const changes: Change[] = [];
  for (const [path, own] of groupBy(tripwires, ({ test }) => test.path))
    changes.push(await trial.written(path, wired(path, texts.get(path) ?? '', own)));
  const copy = await editTree(trial.git, tree, changes);
  const stage = await trial.runner.stage(copy, purpose, { warm: true, installOf: tree });
  const options = { results: trial.policy.results, focus: { tests: tests.map(named) }, timeoutMs, testsOnly: true };
  const { runs } = await verify(stage, commands, { ...options, goesOn: () => true });
  // To be cut short is no failure of the test's own.
  return testsOf(runs.filter(({ timed_out }) => !timed_out)).filter(ran);
}

function wired(path: string, text: string, tripwires: Tripwire[]): string {
  const insertions = tripwires.flatMap(({ id, guard }) =>
    guard.checks.flatMap(({ start, source }) => {
      const [before, after] = wiringOf(path)?.(id, source) ?? ['', ''];
      return [
        { at: start, text: before },
        { at: start + source.length, text: after },
      ];
    }),
  );
  return insert(plainText(text), insertions);
}
