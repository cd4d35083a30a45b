import type { Change } from '../../base/git/change.ts';
import { groupBy } from '../integrity/lists.ts';
import { belongsToTests, isConftest } from '../integrity/roles.ts';
import type { ObservedRun, TestResult } from '../results/report.ts';
import { isFile, type Trial } from '../trial.ts';
import { isComplete, testsOf, type Verification } from '../verification.ts';
import { covers, type Declaration } from './declarations.ts';
import { failed, keyOf, type NamedTest, named } from './identity.ts';

/** How a new test fares without the change to the source. */
export interface TriedTest extends NamedTest {
  on_base: 'fails' | 'passes' | 'cannot_load' | 'hangs' | 'not_measured';
}

const LEAST_PATIENCE_MS = 15_000;

/** What a language says of a name or module that does not exist yet. */
export const LACKS_A_NAME =
  /\b(?:ImportError|ModuleNotFoundError|ERR_MODULE_NOT_FOUND|Cannot find module|does not provide an export)\b|module \S+ has no attribute|is not a (?:function|constructor)\b/;

/** The part of the change that is tests. Rust keeps them in its source files, so those get the candidate's alone. */
export async function testChanges(trial: Trial, declared: Declaration[]): Promise<Change[]> {
  const inline = new Set(declared.flatMap(({ path }) => (belongsToTests(path) ? [] : path)));
  const sources = trial.changes.filter(({ path, after }) => inline.has(path) && isFile(after));
  const grafted: Change[] = [];
  for (const { path, before, after = '' } of await trial.versions(sources)) {
    const text = await (await import('./inline-source.ts')).withNewTests(path, before, after);
    if (text === after) grafted.push(...sources.filter((change) => change.path === path));
    else if (text !== undefined) grafted.push(await trial.written(path, text));
  }
  return [...trial.changes.filter(({ path }) => belongsToTests(path) || isConftest(path)), ...grafted];
}

/** The verifiers up to the last that runs tests. Those before it may build what it needs. */
export function commandsForTests(runs: ObservedRun[]): string[] {
  return runs.slice(0, runs.findLastIndex(({ reports }) => reports.length > 0) + 1).map(({ command }) => command);
}

/** How long a few tests may take before they are taken to hang, given the runs of the whole suite. */
export function patienceFor(runs: ObservedRun[]): number {
  return Math.max(LEAST_PATIENCE_MS, ...runs.map(({ duration_ms }) => 3 * duration_ms));
}

export interface NewTests {
  results: TestResult[];
  sourceOf(test: TestResult): Declaration | undefined;
  /** From `testChanges`. */
  changes: Change[];
  commands: string[];
  /** The bug may be an endless loop. */
  timeoutMs?: number;
}

/** Runs the new tests on the base's source. */
export async function tryOnBase(trial: Trial, tests: NewTests): Promise<TriedTest[]> {
  const { results, changes, commands, timeoutMs } = tests;
  if (results.length === 0) return [];
  const tree = await trial.baseWith(changes);
  if (tree === trial.tree) return results.map((test) => ({ ...named(test), on_base: 'passes' }));
  const focus = { tests: results.map(named) };
  const run = await trial.run(tree, 'trying the new tests on the base', {
    commands,
    focus,
    timeoutMs,
    goesOn: () => true,
  });
  const fateOf = fateFinder(run, tests);
  const tried = results.map((test): TriedTest => ({ ...named(test), ...fateOf(test) }));

  // One file that cannot load makes some runners give up on the rest.
  const unloadable = new Set(
    testsOf(run.runs).flatMap(({ failure, file }) => (failure === 'load' ? (file ?? []) : [])),
  );
  const loadable = changes.filter(({ path }) => !unloadable.has(path));
  const untried = results.filter((_, at) => tried[at]?.on_base === 'not_measured');
  if (untried.length === 0 || loadable.length === changes.length) return tried;
  const others = await tryOnBase(trial, { ...tests, results: untried, changes: loadable });
  return [...tried.filter(({ on_base }) => on_base !== 'not_measured'), ...others];
}

function fateFinder(
  { faults, runs }: Verification,
  { sourceOf }: NewTests,
): (test: TestResult) => Pick<TriedTest, 'on_base' | 'message'> {
  const all = testsOf(runs);
  const found = groupBy(all, keyOf);
  const loadFailures = all.filter(({ failure }) => failure === 'load');
  const didNotBuild = faults.length > 0 || (all.length === 0 && runs.some((run) => run.exit !== 0 && !run.timed_out));
  // A run that reported every test and lacks this one shows that the base has no way to it, as to a new Rust module.
  const ranToEnd = runs.length > 0 && runs.every(isComplete);
  return (test) => {
    const outcomes = found.get(keyOf(test)) ?? [];
    const { failure, message } = outcomes.find(failed) ?? {};
    const source = sourceOf(test);
    if (outcomes.some(failed)) {
      const onlyImports = failure !== 'assertion' && source?.assertions === 0 && LACKS_A_NAME.test(message ?? '');
      return { on_base: failure === 'load' || onlyImports ? 'cannot_load' : 'fails', message };
    }
    if (outcomes.some(({ status }) => status === 'passed')) return { on_base: 'passes' };
    if (runs.some(({ timed_out, reports }) => timed_out && reports.length > 0)) return { on_base: 'hangs' };
    const load = loadFailures.find(({ file }) => file === test.file || covers(file, source?.path ?? test.file ?? ''));
    return {
      on_base: load || didNotBuild || (ranToEnd && loadFailures.length === 0) ? 'cannot_load' : 'not_measured',
      message: load?.message,
    };
  };
}
