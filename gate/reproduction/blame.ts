import type { LineRange } from '../grounding/index.ts';
import { Bench, Unmeasured } from '../probes/bench.ts';
import { Lab } from '../probes/lab.ts';
import { chooseProbes } from '../probes/order.ts';
import type { ObservedRun, TestResult } from '../results/report.ts';
import { failed, failsAlike, keyOf, named } from '../tests/identity.ts';
import { commandsForTests } from '../tests/on-base.ts';
import type { Trial } from '../trial.ts';
import { testsOf } from '../verification.ts';
import type { Claim, Shortfall } from './claim.ts';

export interface Failing {
  trial: Trial;
  claim: Claim;
  test: TestResult;
  /** The verifiers, as they ran with the test. */
  runs: ObservedRun[];
  passesOnBase: boolean;
  timeoutMs: number;
}

const MOST_PROBES = 8;
/** Runs of the one test: for its reach, and then for each probe. */
const MOST_RUNS = MOST_PROBES + 2;
const PLACE = /([^\s():'"]+\.\w+):(\d+)/g;
/** No wrong version throws, so none could make such a test pass. */
const MISSED_ERROR =
  /Missing expected (?:exception|rejection)|DID NOT RAISE|\w not raised|did(?: not|n't) (?:throw|panic)|to throw|resolved .*instead of reject/;

/** Why the cited code is not to blame for a test's failure, or nothing if it is. */
export async function blame(failing: Failing): Promise<Shortfall | undefined> {
  const { trial, runs, timeoutMs } = failing;
  const tests = runs.flatMap(({ command, reports }) => (reports.length > 0 ? command : []));
  const bench = new Bench(trial, { all: commandsForTests(runs), tests }, timeoutMs * MOST_RUNS);
  try {
    return await byProbes(bench, failing);
  } catch (error) {
    if (!(error instanceof Unmeasured)) throw error;
    return (await passesUndone(failing)) ? undefined : 'not_measured';
  } finally {
    bench.close();
  }
}

async function byProbes(bench: Bench, failing: Failing): Promise<Shortfall | undefined> {
  const { trial, claim, test, passesOnBase } = failing;
  const [text = ''] = await trial.texts([`${trial.tree}:${claim.path}`]);
  const labFor = (ranges: LineRange[]): Promise<Lab> =>
    Lab.open(bench, [{ path: claim.path, text, lines: linesIn(ranges) }]);
  const [onCited, onScope] = [await labFor(claim.cited), await labFor([claim.scope])];
  // A signature or a brace never runs, so it stands for its function.
  const narrowest = onCited.sites.length > 0 ? onCited : onScope;
  if (narrowest.sites.length === 0) throw new Unmeasured('the cited code cannot be instrumented');

  const reach = await narrowest.reach([test]);
  const own = reach.results.filter((each) => keyOf(each) === keyOf(test));
  if (own.length === 0) throw new Unmeasured('the instrumented copy did not run the test');
  if (!own.some(failed)) return 'flaky';
  if (![...reach.tests.values()].some((tests) => tests.some((each) => own.includes(each)))) return 'unreached';
  const isMissedError = test.failure === 'assertion' && MISSED_ERROR.test(test.message ?? '');
  if (passesOnBase || isMissedError || wasRaisedIn(claim, test)) return undefined;
  return (await followsProbes(onScope, failing)) ? undefined : 'unrelated';
}

function wasRaisedIn({ path, scope: [first, last] }: Claim, test: TestResult): boolean {
  return placesIn(test).some(({ file, line }) => `/${file}`.endsWith(`/${path}`) && first <= line && line <= last);
}

/** Whether some wrong version of the code makes the test pass, or gives the same assertion another value. */
async function followsProbes(lab: Lab, { test }: Failing): Promise<boolean> {
  const ownIn = (results: TestResult[]): TestResult | undefined => results.find((each) => keyOf(each) === keyOf(test));
  const reach = await lab.reach([test]);
  const control = ownIn(reach.results);
  const reached = lab.sites.filter(({ id }) => reach.tests.has(id));
  const probes = new Set([...reached.filter(({ kind }) => kind === 'result'), ...chooseProbes(reached)]);
  const attempts = [...probes].slice(0, MOST_PROBES).map((site) => ({ sites: [site], tests: [test], fresh: true }));
  // A message that differs by itself, as one with the time in it does, shows nothing by differing.
  const hasSteadyMessage = control !== undefined && failsAlike(control, test);
  for (const attempt of attempts) {
    const outcome = (await lab.observe([attempt])).get(attempt);
    const probed = outcome?.fired ? ownIn(outcome.results) : undefined;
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

/** Where reach cannot be measured, it is enough that the test passes once the change to that one function is undone. */
async function passesUndone({ trial, claim, test, runs, timeoutMs }: Failing): Promise<boolean> {
  if (claim.undone === undefined) return false;
  const tree = await trial.candidateWith([await trial.written(claim.path, claim.undone)]);
  const options = { commands: commandsForTests(runs), focus: { tests: [named(test)] }, timeoutMs, testsOnly: true };
  const undone = await trial.run(tree, 'undoing the cited change', { ...options, goesOn: () => true });
  const own = testsOf(undone.runs).filter((each) => keyOf(each) === keyOf(test));
  return own.length > 0 && own.every(({ status }) => status === 'passed');
}

function placesIn({ message = '' }: TestResult): { file: string; line: number }[] {
  return [...message.matchAll(PLACE)].map(([, file = '', line]) => ({ file, line: Number(line) }));
}

function linesIn(ranges: LineRange[]): Set<number> {
  return new Set(ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at)));
}
