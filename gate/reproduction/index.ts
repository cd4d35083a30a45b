import type { Change } from '../../base/git/change.ts';
import { diffTrees } from '../../base/git/objects.ts';
import { isWhole } from '../baseline.ts';
import type { TestResult } from '../results/report.ts';
import { changedDeclarations, declarationFinder } from '../tests/declarations.ts';
import { readTests, type TestEvidence } from '../tests/evidence.ts';
import { failed, keyOf, named, ran } from '../tests/identity.ts';
import { commandsForTests, type TriedTest, testChanges, tryOnBase } from '../tests/on-base.ts';
import { isFile, type Matter, Trial } from '../trial.ts';
import { isMeasured, testsOf, type Verification } from '../verification.ts';
import { blame } from './blame.ts';
import type { Claim, Shortfall } from './claim.ts';

export { type Claim, SHORTFALLS, type Shortfall } from './claim.ts';

/** Its `base` is the tree under review, and its changes are the worker's. */
export interface Attempt extends Matter {
  claim: Claim;
  /** The verifiers on the tree under review. */
  baseline: Verification;
  /** The tree that the change under review starts from. */
  before?: string;
  timeoutMs: number;
}

export interface Reproduced {
  test: TestResult;
  /** The tree under review with the tests, and with nothing else that the worker wrote. */
  tree: string;
  changes: Change[];
  onBase: TriedTest['on_base'];
}

export interface NotReproduced {
  shortfall: Shortfall;
  output?: string;
}

const MOST_TESTS = 100;

/** Whether the worker's tests show a finding: one of them reaches the cited code, and fails twice because of it. */
export async function reproduce(attempt: Attempt): Promise<Reproduced | NotReproduced> {
  const { claim, baseline, timeoutMs } = attempt;
  const trial = await testsAlone(attempt);
  if (trial.changes.length === 0) return { shortfall: 'no_test' };
  const options = { timeoutMs, testsOnly: true, goesOn: () => true };
  const first = await trial.run(trial.tree, 'running the reproduction', options);
  const tests = await readTests(trial, { candidate: first, base: baseline, renames: [] });
  const failing = ownFailures(tests, baseline);
  if (failing.length === 0) return whyNoFailure(first, tests);

  const commands = commandsForTests(first.runs);
  const focus = { tests: failing.map(named) };
  const second = await trial.run(trial.tree, 'repeating the reproduction', { ...options, commands, focus });
  const steady = testsOf(second.runs).filter((test) => failing.some((each) => isSameFailure(each, test)));
  if (steady.length === 0) return { shortfall: 'flaky' };
  const tried = await triedBefore(attempt, trial, steady, tests, commands);
  const onBase = (test: TestResult): TriedTest['on_base'] =>
    tried.find((each) => keyOf(each) === keyOf(test))?.on_base ?? 'not_measured';
  const passesOnBase = (test: TestResult): boolean => onBase(test) === 'passes';
  const test = await blame({ trial, claim, tests: steady, runs: first.runs, passesOnBase, timeoutMs });
  if (typeof test === 'string') return { shortfall: test, output: steady[0]?.message };
  return { test, tree: trial.tree, changes: trial.changes, onBase: onBase(test) };
}

/** Whatever the worker did to the source, be it a fix or a fault of its own, is dropped. */
async function testsAlone(attempt: Attempt): Promise<Trial> {
  const whole = new Trial(attempt);
  const { fresh, edited } = await changedDeclarations(whole, (text) => text);
  const before = new Map(attempt.changes.map((change) => [change.path, change.before]));
  const changes = (await testChanges(whole, [...fresh, ...edited]))
    .filter(({ after }) => isFile(after))
    .map((change) => ({ ...change, before: before.get(change.path) }));
  return new Trial({ ...attempt, changes, tree: await whole.baseWith(changes) });
}

/** The worker's own tests or, where it added only a case to their data, those that this made fail. */
function ownFailures({ added, edited, broken }: TestEvidence, baseline: Verification): TestResult[] {
  const own = [...added, ...edited];
  const failures = (own.length === 0 && isWhole(baseline) ? broken : own).filter((test) => failed(test) && ran(test));
  // A test fails with its subtests, which say more.
  const innermost = failures.filter(({ name }) => !failures.some((other) => other.name.startsWith(`${name} > `)));
  return innermost.slice(0, MOST_TESTS);
}

function whyNoFailure({ faults, runs }: Verification, { added, edited, broken }: TestEvidence): NotReproduced {
  const output = faults[0]?.message ?? runs.findLast(({ exit }) => exit !== 0)?.output;
  const unloaded = broken.find(({ failure }) => failure === 'load');
  if (runs.some(({ timed_out }) => timed_out)) return { shortfall: 'timed_out' };
  if (unloaded || faults.length > 0) return { shortfall: 'cannot_load', output: unloaded?.message ?? output };
  if (!isMeasured(runs)) return { shortfall: 'not_measured', output };
  return [...added, ...edited].some(ran) ? { shortfall: 'passes' } : { shortfall: 'not_run', output };
}

function isSameFailure(first: TestResult, second: TestResult): boolean {
  return keyOf(first) === keyOf(second) && failed(second) && first.failure === second.failure;
}

/** The same tests on the source as it was before the change under review. */
async function triedBefore(
  { before, timeoutMs }: Attempt,
  trial: Trial,
  results: TestResult[],
  { declarations }: TestEvidence,
  commands: string[],
): Promise<TriedTest[]> {
  if (before === undefined || before === trial.base) return [];
  const { git, tree } = trial;
  const whole = new Trial({ ...trial, base: before, changes: await diffTrees(git, before, tree) });
  const changes = await testChanges(whole, [...declarations.fresh, ...declarations.edited]);
  return tryOnBase(whole, { results, sourceOf: declarationFinder(declarations.after), changes, commands, timeoutMs });
}
