import { groupBy } from '../integrity/lists.ts';
import type { TestResult } from '../results/report.ts';
import type { Hit } from './bench.ts';

/** Which tests of one run came to which sites. */
export interface Reach {
  /** By site. Where the test is not known, as when a module loads, every test that it might have been. */
  tests: Map<number, TestResult[]>;
  /** The sites that some test is known by name to have reached, and those reached outside any. */
  inTests: Set<number>;
  outsideTests: Set<number>;
  /** The tests that are known by name to have reached a site. */
  named: Set<TestResult>;
  /** The sites that were reached by a process which did not inherit the switch. */
  outOfHand: Set<number>;
  /** The most sites that one test passed, to within a few thousand. */
  longest: number;
}

export function readReach(hits: Hit[], results: TestResult[]): Reach {
  const reach: Reach = {
    tests: new Map(),
    inTests: new Set(),
    outsideTests: new Set(),
    named: new Set(),
    outOfHand: new Set(),
    longest: 0,
  };
  const bySite = new Map<number, Set<TestResult>>();
  const byTitle = groupBy(results, ({ name }) => outermost(name));
  for (const group of groupBy(hits, ({ file, name }) => `${file}\0${name}`).values()) {
    const { file, name } = group[0] as Hit;

    const namesakes = (byTitle.get(outermost(name)) ?? []).filter((test) =>
      `${words(test.name)} `.startsWith(`${words(name)} `),
    );
    const exact = name === '' ? [] : narrowed(namesakes, file);
    const tests = exact.length > 0 ? exact : narrowed(results, file);
    for (const test of exact) reach.named.add(test);
    for (const { event, run } of group) {
      if (event.startsWith('*')) {
        reach.longest = Math.max(reach.longest, Number(event.slice(1)) || 0);
        continue;
      }
      const id = Number(event);
      (name === '' ? reach.outsideTests : reach.inTests).add(id);
      if (run === 0) reach.outOfHand.add(id);
      const known = bySite.get(id) ?? new Set();
      for (const test of tests) known.add(test);
      bySite.set(id, known);
    }
  }
  for (const [id, tests] of bySite)
    reach.tests.set(
      id,
      results.filter((test) => tests.has(test)),
    );
  return reach;
}

/** Runners join titles in their own ways: Rust names a test's thread by its path, and Jest uses a space. */
function words(name: string): string {
  return name.replace(/::| > /g, ' ');
}

function outermost(name: string): string {
  return words(name).split(' ', 1)[0] ?? '';
}

/** Those in the file or folder, whose path may be absolute. If none is, all. */
function narrowed(tests: TestResult[], file: string): TestResult[] {
  const within = tests.filter((test) => test.file && `/${file}`.endsWith(`/${test.file}`));
  return within.length > 0 ? within : tests;
}
