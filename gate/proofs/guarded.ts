import { listTree } from '../../base/git/objects.ts';
import { Globs } from '../../base/globs.ts';
import type { Evidence, Proved } from '../evidence.ts';
import { isProduct } from '../probes/changed.ts';
import { definedIn, likeness } from '../probes/subject.ts';
import type { TestResult } from '../results/report.ts';
import { covers, declarationFinder, declarationsIn, mayDeclareTests } from '../tests/declarations.ts';
import { commandsForTests } from '../tests/on-base.ts';
import { isFile, type Trial } from '../trial.ts';
import { testsOf } from '../verification.ts';
import { canWire, type Ground, type Tripwire, tryTripwires } from './tripwires.ts';

const MOST_READ = 1000;
const MOST_FILES = 20;
const LEAST_TIME_MS = 10_000;

/**
 * A test passes just as well when the source stops calling its callback, gives it nothing to loop over, or keeps its
 * failure to itself. So each such assertion that could fail a test on the base must still be able to.
 */
export async function keepAssertionsLive(trial: Trial, { tests, baseline, verification }: Evidence): Promise<Proved> {
  if (!tests || !baseline || !verification) return {};
  const passed = (results: TestResult[]): TestResult[] => results.filter(({ status }) => status === 'passed');
  const paths = await nearestTestFiles(trial, tests.results);
  const terms = {
    trial,
    commands: commandsForTests(verification.runs),
    timeoutMs: Math.max(LEAST_TIME_MS, ...verification.runs.map(({ duration_ms }) => 2 * duration_ms)),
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
  const old = await tripwiresOn(base);
  const kept = (await tripwiresOn(candidate)).filter((wire) => old.some((each) => isSame(each, wire)));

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

async function tripwiresOn({ texts, passing }: Ground): Promise<Tripwire[]> {
  const tripwires: Tripwire[] = [];
  for (const [path, text] of texts) {
    const declared = (await declarationsIn(path, text)) ?? [];
    const testOf = declarationFinder(declared);
    for (const test of new Set(passing.flatMap((result) => testOf(result) ?? [])))
      for (const guard of test.guards) tripwires.push({ id: tripwires.length + 1, test, guard });
  }
  return tripwires;
}

/** Those that are named after a changed source, or name what it defines, come first. */
async function nearestTestFiles(trial: Trial, results: TestResult[]): Promise<string[]> {
  const sources = await trial.versions(trial.changes.filter(({ path, before }) => before && isProduct(path)));
  if (sources.length === 0) return [];
  const unprotect = new Globs(trial.policy.unprotect);
  const reported = [...new Set(results.map(({ file }) => file))];
  const files = (await listTree(trial.git, trial.base))
    .filter((file) => isFile(file) && mayDeclareTests(file.path) && canWire(file.path))
    .filter(({ path }) => !unprotect.matches(path) && reported.some((file) => covers(file, path)))
    .map((file) => ({ ...file, near: Math.max(...sources.map(({ path }) => likeness(path, file.path))) }))
    .sort((a, b) => b.near - a.near)
    .slice(0, MOST_READ);
  const texts = await trial.texts(files.map(({ oid }) => oid));
  const defined = [...new Set(sources.flatMap(({ before = '' }) => definedIn(before)))];
  return files
    .map(({ path, near }, at) => {
      const words = new Set(texts[at]?.match(/\w+/g));
      return { path, near: near + Math.log2(1 + defined.filter((name) => words.has(name)).length) };
    })
    .sort((a, b) => b.near - a.near)
    .slice(0, MOST_FILES)
    .map(({ path }) => path);
}
