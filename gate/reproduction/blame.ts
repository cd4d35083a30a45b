import type { LineRange } from '../grounding/index.ts';
import { Lab } from '../probes/lab.ts';
import { chooseProbes } from '../probes/order.ts';
import { Rig, Unmeasured } from '../probes/rig.ts';
import type { ObservedRun, TestResult } from '../results/report.ts';
import { failed, failsAlike, keyOf, named, ran } from '../tests/identity.ts';
import { commandsForTests } from '../tests/on-base.ts';
import type { Trial } from '../trial.ts';
import { testsOf } from '../verification.ts';
import type { Claim, Shortfall } from './claim.ts';

export interface Failing {
  trial: Trial;
  claim: Claim;
  /** Each has failed twice. */
  tests: TestResult[];
  /** The verifiers, as they ran with the tests. */
  runs: ObservedRun[];
  passesOnBase(test: TestResult): boolean;
  timeoutMs: number;
}

/** How many tests that reach the code are looked into, and with how many probes each. */
const MOST_TESTS = 3;
const MOST_PROBES = 8;
const MOST_RUNS = 1 + MOST_TESTS * (MOST_PROBES + 2);
const PLACE = /([^\s():'"]+\.\w+):(\d+)/g;
/** A place in a stack, rather than one that the test's own words name. */
const FRAME = new RegExp(`(?:^ +at .*?|panicked at )${PLACE.source}`, 'gm');
/** No wrong version throws, so none could make such a test pass. */
const MISSED_ERROR =
  /Missing expected (?:exception|rejection)|DID NOT RAISE|\w not raised|did(?: not|n't) (?:throw|panic)|to throw|resolved .*instead of reject/;

/** The test for whose failure the cited code is to blame, or why there is none. */
export async function blame(failing: Failing): Promise<TestResult | Shortfall> {
  const { trial, claim, runs, timeoutMs } = failing;
  const tests = runs.flatMap(({ command, reports }) => (reports.length > 0 ? command : []));
  const rig = new Rig(trial, { all: commandsForTests(runs), tests }, timeoutMs * MOST_RUNS);
  try {
    const raised = failing.tests.find((test) =>
      wasRaisedIn(claim.path, claim.cited.length > 0 ? claim.cited : claim.scope, test),
    );
    return raised ?? (await byProbes(rig, failing));
  } catch (error) {
    if (!(error instanceof Unmeasured)) throw error;
    return (await movedByUndoing(failing)) ?? 'not_measured';
  } finally {
    rig.close();
  }
}

async function byProbes(rig: Rig, { trial, claim, tests, passesOnBase }: Failing): Promise<TestResult | Shortfall> {
  const { path, cited, scope } = claim;
  const [text = ''] = await trial.texts([`${trial.tree}:${path}`]);
  const labFor = (ranges: LineRange[]): Promise<Lab> => Lab.open(rig, [{ path, text, lines: linesIn(ranges) }]);
  const [onCited, onScope] = [await labFor(cited), await labFor(scope)];
  // If the cited lines never run, as with a signature or a brace, their whole function is probed.
  const narrowest = onCited.spots.length > 0 ? onCited : onScope;
  if (narrowest.spots.length === 0) throw new Unmeasured('the cited code cannot be instrumented');
  if (claim.undone !== undefined && narrowest.spots.every(({ owners }) => owners.length === 0)) {
    throw new Unmeasured('every test reaches what runs as its module loads');
  }

  const likeliest = (await reaching(narrowest, tests)).sort(
    (a, b) => Number(passesOnBase(b)) - Number(passesOnBase(a)),
  );
  let shortfall: Shortfall = 'unreached';
  for (const test of likeliest.slice(0, MOST_TESTS)) {
    // Not every runner says which test it was that came to a line.
    if (tests.length > 1 && (await reaching(narrowest, [test])).length === 0) continue;
    const isMissedError = test.failure === 'assertion' && MISSED_ERROR.test(test.message ?? '');
    if (passesOnBase(test) || isMissedError || wasRaisedIn(path, scope, test)) return test;
    if (await followsProbes(onScope, test)) return test;
    shortfall = 'unrelated';
  }
  return shortfall;
}

/** Those of the tests that come to the instrumented lines, and still fail. */
async function reaching(lab: Lab, tests: TestResult[]): Promise<TestResult[]> {
  const reach = await lab.reach(tests);
  const reported = new Set(reach.results.map(keyOf));
  if (!tests.some((test) => reported.has(keyOf(test))))
    throw new Unmeasured('the instrumented copy did not run the tests');
  const reached = new Set([...reach.tests.values()].flat().filter(failed).map(keyOf));
  return tests.filter((test) => reached.has(keyOf(test)));
}

function wasRaisedIn(path: string, ranges: LineRange[], test: TestResult): boolean {
  const lines = linesIn(ranges);
  return placesIn(test, FRAME).some(({ file, line }) => `/${file}`.endsWith(`/${path}`) && lines.has(line));
}

/** Whether some wrong version of the code makes the test pass, or gives the same assertion another value. */
async function followsProbes(lab: Lab, test: TestResult): Promise<boolean> {
  const ownIn = (results: TestResult[]): TestResult | undefined => results.find((each) => keyOf(each) === keyOf(test));
  const reach = await lab.reach([test]);
  const control = ownIn(reach.results);
  const reached = lab.spots.filter(({ id }) => reach.tests.has(id));
  const probes = new Set([...reached.filter(({ kind }) => kind === 'result'), ...chooseProbes(reached)]);
  const experiments = [...probes].slice(0, MOST_PROBES).map((spot) => ({ spots: [spot], tests: [test], fresh: true }));
  // A message that differs by itself, as one with the time in it does, shows nothing by differing.
  const hasSteadyMessage = control !== undefined && failsAlike(control, test);
  for (const experiment of experiments) {
    const reading = (await lab.observe([experiment])).get(experiment);
    const probed = reading?.fired ? ownIn(reading.results) : undefined;
    if (probed?.status === 'passed') return true;
    if (probed && hasSteadyMessage && hasOtherValue(control, probed)) return true;
  }
  return false;
}

function hasOtherValue(control: TestResult, probed: TestResult): boolean {
  const where = (test: TestResult): string => JSON.stringify(placesIn(test));
  const areAssertions = control.failure === 'assertion' && probed.failure === 'assertion';
  return areAssertions && where(control) === where(probed) && !failsAlike(control, probed);
}

/**
 * Where reach cannot be measured, the change to the cited code alone is undone. That must make the test pass or, if
 * it takes more of the change than that, at least fail in another way.
 */
async function movedByUndoing(failing: Failing): Promise<TestResult | undefined> {
  const { trial, claim, tests, runs, passesOnBase, timeoutMs } = failing;
  if (claim.undone === undefined) return undefined;
  const tree = await trial.candidateWith([await trial.written(claim.path, claim.undone)]);
  const options = { commands: commandsForTests(runs), focus: { tests: tests.map(named) }, timeoutMs, testsOnly: true };
  const undone = await trial.run(tree, 'undoing the cited change', { ...options, goesOn: () => true });
  const results = new Map(
    testsOf(undone.runs)
      .filter(ran)
      .map((test) => [keyOf(test), test]),
  );
  return tests.find((test) => {
    const result = results.get(keyOf(test));
    return result && (!failed(result) || (passesOnBase(test) && !failsAlike(test, result)));
  });
}

function placesIn({ message = '' }: TestResult, pattern = PLACE): { file: string; line: number }[] {
  return [...message.matchAll(pattern)].map(([, file = '', line]) => ({ file, line: Number(line) }));
}

function linesIn(ranges: LineRange[]): Set<number> {
  return new Set(ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at)));
}
