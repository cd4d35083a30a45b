import { posix } from 'node:path';
import { listTree } from '../../base/git/objects.ts';
import { groupBy } from '../integrity/lists.ts';
import { roleOf } from '../integrity/roles.ts';
import type { TestResult } from '../results/report.ts';
import type { Trial } from '../trial.ts';
import { covers, type Declaration, type Declarations, declarationFinder, declarationsIn } from './declarations.ts';
import { type NamedTest, ran } from './identity.ts';

/** A new test that did not run. */
export interface IdleTest extends NamedTest {
  /** `beside_idle`: the commands do not run the old tests beside it either. */
  cause: 'switched_off' | 'not_collected' | 'conditional' | 'beside_idle';
}

const MOST_NEIGHBOURS = 20;

/** The new tests, by the source or by the results, that the verifiers did not run. */
export async function idleTests(
  trial: Trial,
  declarations: Declarations,
  results: TestResult[],
  added: TestResult[],
): Promise<IdleTest[]> {
  const outcomes = outcomesOf(declarations.after, results);
  const fresh = new Set(declarations.fresh);
  const idle: IdleTest[] = [];
  const known = new Set<TestResult>();
  for (const [path, tests] of groupBy(declarations.fresh, (test) => test.path)) {
    const old = declarations.after.filter((test) => test.path === path && !fresh.has(test));
    let besideIdle: boolean | undefined;
    for (const test of tests) {
      const own = outcomes.get(test) ?? [];
      for (const result of own) known.add(result);
      if (own.some(ran)) continue;
      const name = [...test.suites, test.title].join(' > ');
      if (test.skipped === 'always') idle.push({ name, file: path, cause: 'switched_off' });
      else if (test.skipped === 'conditionally' || own.length > 0)
        idle.push({ name, file: path, cause: 'conditional' });
      else {
        besideIdle ??=
          old.length > 0 ? old.some((each) => isLeftOut(each, outcomes)) : await hasIdleNeighbour(trial, path, results);
        idle.push({ name, file: path, cause: besideIdle ? 'beside_idle' : 'not_collected' });
      }
    }
  }
  const skipped = added.filter((result) => result.status === 'skipped' && !known.has(result));
  return [...idle, ...skipped.map(({ name, file }): IdleTest => ({ name, file, cause: 'conditional' }))];
}

/**
 * The results of each declaration. Runners compute and restyle titles, so one that no result names is given those of
 * its file that name no declaration.
 */
export function outcomesOf(declarations: Declaration[], results: TestResult[]): Map<Declaration, TestResult[]> {
  const sourceOf = declarationFinder(declarations);
  const outcomes = new Map(declarations.map((test): [Declaration, TestResult[]] => [test, []]));
  const unclaimed: TestResult[] = [];
  for (const result of declarations.length > 0 ? results : []) {
    const source = sourceOf(result);
    (source ? outcomes.get(source) : unclaimed)?.push(result);
  }
  const unclaimedIn = groupBy(unclaimed, ({ file }) => file ?? '');
  for (const [path, tests] of groupBy(declarations, (test) => test.path)) {
    const namesAreRestyled = tests.every((test) => outcomes.get(test)?.length === 0);
    const hasComputedNames = tests.some(({ computed }) => computed);
    for (const test of tests.filter((each) => outcomes.get(each)?.length === 0 && each.skipped !== 'always')) {
      if (test.computed)
        outcomes.set(
          test,
          unclaimed.filter(({ file }) => covers(file, path)),
        );
      else if (namesAreRestyled && !hasComputedNames) outcomes.set(test, unclaimedIn.get(path) ?? []);
    }
  }
  // Tests of one name and suite cannot be told apart, so they share their results if there are enough.
  for (const twins of groupBy(declarations, ({ path, suites, title }) =>
    [path, ...suites, title].join('\0'),
  ).values()) {
    const shared = twins.flatMap((test) => outcomes.get(test) ?? []);
    // Rust compiles twins only where `cfg` leaves one of them.
    const needed = twins[0]?.path.endsWith('.rs') ? 1 : twins.length;
    if (twins.length > 1 && shared.length >= needed) for (const test of twins) outcomes.set(test, shared);
  }
  return outcomes;
}

function isLeftOut(test: Declaration, outcomes: Map<Declaration, TestResult[]>): boolean {
  return test.skipped !== 'always' && outcomes.get(test)?.length === 0;
}

/** Whether the base has tests that do not run beside this new file: in its folder, or all those of a folder above. */
async function hasIdleNeighbour(trial: Trial, path: string, results: TestResult[]): Promise<boolean> {
  const kindOf = (file: string): string => posix.basename(file).replace(/^.*?(?=(?:\.\w+){1,2}$)/, '');
  const oldFiles = (await listTree(trial.git, trial.base))
    .map((entry) => entry.path)
    .filter((file) => file !== path && posix.extname(file) === posix.extname(path))
    .filter((file) => roleOf(file) === 'test' || (file.endsWith('.rs') && roleOf(path) !== 'test'));
  for (let folder = posix.dirname(path); ; folder = posix.dirname(folder)) {
    const below = oldFiles.filter((file) => folder === '.' || file.startsWith(`${folder}/`));
    const beside = below.filter((file) => posix.dirname(file) === posix.dirname(path) && kindOf(file) === kindOf(path));
    const reported = new Set(results.map(({ file }) => file));
    const nearest = (beside.length > 0 ? beside : below)
      .sort((a, b) => Number(reported.has(a)) - Number(reported.has(b)))
      .slice(0, MOST_NEIGHBOURS);
    const texts = await trial.texts(nearest.map((file) => `${trial.tree}:${file}`));
    const leftOut: boolean[] = [];
    for (const [at, file] of nearest.entries()) {
      const tests = ((await declarationsIn(file, texts[at])) ?? []).filter(({ skipped }) => skipped !== 'always');
      const outcomes = outcomesOf(tests, results);
      if (tests.length > 0) leftOut.push(tests.every((test) => isLeftOut(test, outcomes)));
    }
    if (leftOut.length > 0 && beside.length > 0) return leftOut.includes(true);
    if (leftOut.length > 0) return !leftOut.includes(false) && !below.some((file) => reported.has(file));
    if (folder === '.') return false;
  }
}
