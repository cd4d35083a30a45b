import { succeeded } from '../../base/process/shell.ts';
import { gaveAllResults, wasUnread } from '../baseline.ts';
import { isDocument } from '../documents.ts';
import type { ObservedRun, TestResult } from '../results/report.ts';
import type { Trial } from '../trial.ts';
import { isComplete, testsOf, type Verification } from '../verification.ts';
import { compare, renamer } from './compare.ts';
import { changedDeclarations, covers, type Declarations, declarationFinder } from './declarations.ts';
import { flakyTests, type History } from './flaky.ts';
import { failed, failsAlike, type NamedTest, ran } from './identity.ts';
import { type IdleTest, idleTests, outcomesOf } from './idle.ts';
import { commandsForTests, patienceFor, type TriedTest, testChanges, tryOnBase } from './on-base.ts';

/** Each test's result on the candidate, set against the base's. */
export interface TestEvidence {
  results: TestResult[];
  added: TestResult[];
  /** Old tests whose own code was changed. */
  edited: TestResult[];
  broken: TestResult[];
  alreadyFailing: TestResult[];
  /** The tests of `alreadyFailing` that now fail in another way, each with its result on the base. */
  failingOtherwise: [now: TestResult, before: TestResult][];
  fixed: TestResult[];
  missing: TestResult[];
  flaky: NamedTest[];
  idle: IdleTest[];
  /** The added and edited tests. Empty until the candidate has passed its verifiers. */
  onBase: TriedTest[];
  /** Whether the change holds nothing but tests and documents. */
  testsAlone: boolean;
  declarations: Declarations;
}

export interface Runs {
  candidate: Verification;
  base?: Verification;
  renames: [string, string][];
}

/** What the runs already made say of each test. */
export async function readTests(trial: Trial, { candidate, base, renames }: Runs): Promise<TestEvidence> {
  const rename = renamer(renames);
  const declarations = await changedDeclarations(trial, rename);
  const results = testsOf(candidate.runs);
  // A verifier that the candidate never reached has lost no test.
  const baseRuns = base?.runs.slice(0, candidate.runs.length) ?? [];
  const { onBase, unmatched, lost } = compare(testsOf(baseRuns), results, {
    changes: trial.changes,
    declarations,
    rename,
  });

  const outcomes = outcomesOf(declarations.after, results);
  const resultsOf = (tests: Declarations['fresh']): Set<TestResult> =>
    new Set(tests.flatMap((test) => outcomes.get(test) ?? []));
  const [ofFresh, ofEdited] = [resultsOf(declarations.fresh), resultsOf(declarations.edited)];
  // Without all of the base's results, only the source can show that a test is new.
  const reachedEveryRunner = ({ exit, reports }: ObservedRun, at: number): boolean =>
    exit === 0 || reports.length >= (candidate.runs[at]?.reports.length ?? 0);
  const sawAll =
    baseRuns.length === candidate.runs.length && baseRuns.every(gaveAllResults) && baseRuns.every(reachedEveryRunner);
  const isUnread = baseRuns.some((run, at) => wasUnread(run, candidate.runs[at]));
  const created = new Set(trial.changes.flatMap(({ path, before }) => (before ? [] : path)));
  const isNew = (test: TestResult): boolean =>
    ofFresh.has(test) || (sawAll && (!isUnread || created.has(test.file ?? '')));
  const added = unmatched.filter((test) => test.failure !== 'load' && isNew(test));
  const isAdded = new Set(added);

  const failedBefore = (test: TestResult): boolean => onBase.get(test)?.status === 'failed';
  const didNotLoad = new Set(testsOf(baseRuns).flatMap(({ failure, file }) => (failure === 'load' ? file : [])));
  const doesNotLoad = new Set(results.flatMap(({ failure, file }) => (failure === 'load' ? file : [])));
  const alreadyFailing = results.filter((test) => failed(test) && failedBefore(test));
  const ranToEnd = candidate.runs.length === trial.policy.verify.length && candidate.runs.every(isComplete);
  const changedTests = await testChanges(trial, [...declarations.fresh, ...declarations.edited]);
  const isTestWork = new Set(changedTests.map(({ path, after }) => `${after?.oid} ${path}`));
  return {
    results,
    added,
    edited: results.filter((test) => ofEdited.has(test) && !isAdded.has(test)),
    broken: results.filter((test) => failed(test) && !failedBefore(test)),
    alreadyFailing,
    failingOtherwise: [...onBase].filter(([now, before]) => failed(now) && failed(before) && !failsAlike(now, before)),
    fixed: results.filter(
      (test) => test.status === 'passed' && (failedBefore(test) || (didNotLoad.has(test.file) && !isAdded.has(test))),
    ),
    // A run that stopped at a failure, as cargo's does, says nothing of the tests after it.
    missing: candidate.runs.every((run) => succeeded(run) || (isComplete(run) && run.reports.length > 0))
      ? lost.filter(({ file }) => !doesNotLoad.has(file))
      : [],
    flaky: [],
    idle:
      ranToEnd && !results.some(({ failure }) => failure === 'load')
        ? await idleTests(trial, declarations, results, added)
        : [],
    onBase: [],
    testsAlone: trial.changes.every(({ path, after }) => isDocument(path) || isTestWork.has(`${after?.oid} ${path}`)),
    declarations,
  };
}

/** Adds what takes further runs, which only a candidate that has passed its verifiers is worth. */
export async function tryTests(
  trial: Trial,
  tests: TestEvidence,
  { runs }: Verification,
  history: History,
): Promise<TestEvidence> {
  const { fresh, edited, after } = tests.declarations;
  const written = [...tests.added, ...tests.edited].filter((test) => ran(test) && !failed(test));
  const flaky = await flakyTests(trial, history, runs, written);
  const declared = declarationFinder(after);
  // A computed title names no declaration, so the one that asserts most gets the benefit of the doubt.
  const computed = [...fresh, ...edited].filter((each) => each.computed).sort((a, b) => b.assertions - a.assertions);
  const onBase = await tryOnBase(trial, {
    results: written,
    sourceOf: (test) => declared(test) ?? computed.find(({ path }) => covers(test.file, path)),
    changes: tests.testsAlone ? trial.changes : await testChanges(trial, [...fresh, ...edited]),
    commands: commandsForTests(runs),
    timeoutMs: patienceFor(runs),
  });
  return { ...tests, flaky, onBase };
}
