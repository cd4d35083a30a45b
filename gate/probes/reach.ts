import { groupBy } from '../integrity/lists.ts';
import type { TestResult } from '../results/report.ts';
import type { Hit } from './rig.ts';

/** Which tests of one run came to which spots. */
export interface Reach {
  /** By spot. Where the test is not known, as when a module loads, every test that it might have been. */
  tests: Map<number, TestResult[]>;
  /** The spots that some test is known by name to have reached, and those reached outside any. */
  inTests: Set<number>;
  outsideTests: Set<number>;
  /** The tests that are known by name to have reached a spot. */
  named: Set<TestResult>;
  /** The spots that were reached by a process which did not inherit the switch. */
  outOfHand: Set<number>;
  /** The most spots that one test passed, to within a few thousand. */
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
  const bySpot = new Map<number, Set<TestResult>>();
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
      const known = bySpot.get(id) ?? new Set();
      for (const test of tests) known.add(test);
      bySpot.set(id, known);
    }
  }
  for (const [id, tests] of bySpot)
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
