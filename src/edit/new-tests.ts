import { writeFileSync } from 'node:fs';
import type { Change } from '../../base/git/change.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import type { Reason } from '../../base/outcome.ts';
import { isCode, loadProbes, type NewTest } from '../../gate/integrity/index.ts';
import { capped, oneLine, plural } from '../render/text.ts';
import type { Bench } from './bench.ts';
import { failed, type Versions, versionsOf } from './variations.ts';

// The first half of `--prove seen`: a test runs if the verifiers fail when its body is made to.

const MOST_RUNS = 12;
const MOST_NAMED = 5;

/**
 * - `ran`: the failure put in it was printed.
 * - `likely`: the verifiers failed with it alone made to fail, without saying why.
 * - `idle`: they passed all the same.
 * - `untried`: the runs were used up, or timed out.
 */
type Result = 'ran' | 'likely' | 'idle' | 'untried';

export interface Trial {
  faults: Reason[];
  /** What was shown and what was not, as clauses for the report. */
  findings: string[];
  /** Files that need no other proof that they are loaded. */
  settled: Set<string>;
}

export async function tryNewTests(bench: Bench, tree: string, changes: Change[]): Promise<Trial> {
  const files = await versionsOf(
    bench,
    changes.filter(({ path }) => isCode(path)),
  );
  const tests = (await loadProbes()).newTests(files);
  const results = await springTraps(bench, tree, files, tests);
  const having = (result: Result): NewTest[] => tests.filter((test) => results.get(test) === result);
  const [ran, likely, idle, untried] = [having('ran'), having('likely'), having('idle'), having('untried')];
  // Were conditions an excuse for every test, one that is never true would pass.
  const isExcused = ({ runs, edited }: NewTest): boolean =>
    ran.length + likely.length > 0 && (edited || runs === 'maybe');
  const findings = [
    ran.length > 0 && `${plural(ran.length, 'new or edited test')} ran`,
    likely.length > 0 && `the verifiers fail, without saying why, when made to by ${namesOf(likely)}`,
    idle.length > 0 && `skipped here, so not proved: ${namesOf(idle)}`,
    untried.length > 0 && `not tried, so not proved: ${namesOf(untried)}`,
    tests.length === 0 && 'no new test was recognised',
  ];
  return {
    faults: faultsOf(idle.filter((test) => !isExcused(test))),
    findings: findings.filter((finding) => finding !== false),
    // Go does not so much as parse a file that is for another platform.
    settled: new Set([...ran, ...idle.filter(({ path }) => path.endsWith('.go'))].map(({ path }) => path)),
  };
}

/** Makes many tests fail at once, and goes on with those that the output does not account for. */
async function springTraps(
  bench: Bench,
  tree: string,
  files: Versions[],
  tests: NewTest[],
): Promise<Map<NewTest, Result>> {
  const { signalsIn, withTraps } = await loadProbes();
  const isOff = ({ runs }: NewTest): boolean => runs === 'no';
  const results = new Map(
    tests.map((test): [NewTest, Result] => [test, isOff(test) || !test.trap ? 'idle' : 'untried']),
  );
  const armed = tests.filter(({ trap }) => trap);
  // Tests that look switched off go apart, since a runner may print an expected failure while another fails the run.
  const queue = [armed.filter(isOff), armed.filter((test) => !isOff(test))].filter(({ length }) => length > 0);
  for (let runs = 0, group = queue.shift(); group && runs < MOST_RUNS; runs++, group = queue.shift()) {
    await bench.lay(tree);
    for (const { path, after = '' } of files) {
      const own = group.filter((test) => test.path === path);
      if (own.length > 0) writeFileSync(onDisk(bench.root, path), withTraps(after, own));
    }
    const verification = await bench.verify('proving seen');
    if (verification.runs.some(({ timed_out }) => timed_out)) break;
    const signals = signalsIn(verification.runs.at(-1)?.output ?? '');
    const silent = group.filter(({ id }) => !signals.has(id));
    if (!failed(verification)) {
      for (const test of group) results.set(test, 'idle');
    } else if (silent.length < group.length) {
      for (const test of group) if (signals.has(test.id)) results.set(test, 'ran');
      if (silent.length > 0) queue.push(silent);
    } else if (group.length > 1) {
      queue.push(...group.filter((test) => !isOff(test)).map((test) => [test]));
    } else {
      for (const test of group) if (!isOff(test)) results.set(test, 'likely');
    }
  }
  return results;
}

function faultsOf(idle: NewTest[]): Reason[] {
  return [...new Set(idle.map(({ path }) => path))].map((path) => ({
    code: 'not_seen',
    path,
    message: `has new tests that are skipped, never run or unable to fail: ${namesOf(idle.filter((test) => test.path === path))}`,
  }));
}

function namesOf(tests: NewTest[]): string {
  return capped(
    tests.map(({ name }) => oneLine(name)),
    MOST_NAMED,
  ).join(', ');
}
