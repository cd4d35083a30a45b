import type { TestResult } from '../results/report.ts';
import { failed, keyOf, type NamedTest } from '../tests/identity.ts';
import type { Site } from './sites.ts';

/** Some tests, run with some probes switched on. With none it is a control. */
export interface Attempt {
  sites: Site[];
  tests: NamedTest[];
  /** Changes only the nth part of the values that each test gets: up, or if negative, down. */
  nudge?: number;
  untilCaught?: boolean;
  /** In a process of its own from the start, so that the probe is on while modules load. */
  fresh?: boolean;
}

export interface Finding {
  /** `broke`: a test crashed, which proves nothing. `idle`: the probe had nothing to change. */
  fate: 'caught' | 'survived' | 'broke' | 'idle' | 'unfinished';
  /** Those of the tests asked for that failed. */
  failures: TestResult[];
}

/** What one attempt's tests did. */
export interface Outcome {
  results: TestResult[];
  fired: boolean;
}

const CUT_SHORT = /\btimed?[ -]?out\b|\bSIG(?:TERM|INT|KILL|XCPU)\b|ended with status 1(?:30|37|43|52)\b/i;

export function passedOf(results: TestResult[]): Set<string> {
  const failures = new Set(results.filter(failed).map(keyOf));
  return new Set(
    results.flatMap((test) => (test.status === 'passed' && !failures.has(keyOf(test)) ? keyOf(test) : [])),
  );
}

/** `sound` is the tests that pass in the attempt's control. */
export function findingOf({ tests }: Attempt, outcome: Outcome | undefined, sound = new Set<string>()): Finding {
  if (!outcome) return { fate: 'unfinished', failures: [] };
  const asked = new Set(tests.map(keyOf));
  const passed = passedOf(outcome.results);
  const failures = outcome.results.filter((test) => failed(test) && asked.has(keyOf(test)) && sound.has(keyOf(test)));
  // What stands for a whole file, or for an error outside any test, is named in brackets.
  const strays = outcome.results.filter(
    (test) => failed(test) && /^\(.*\)$/.test(test.name) && !asked.has(keyOf(test)),
  );
  const fate = (): Finding['fate'] => {
    if (strays.length === 0 && [...asked].every((key) => passed.has(key))) return outcome.fired ? 'survived' : 'idle';
    if (!outcome.fired) return 'unfinished';
    if (failures.some(({ failure }) => failure === 'assertion')) return 'caught';
    // A test that was only slow, or was killed, might have caught it.
    const crashes = [...failures, ...strays];
    return crashes.length > 0 && !crashes.some(({ message = '' }) => CUT_SHORT.test(message)) ? 'broke' : 'unfinished';
  };
  return { fate: fate(), failures };
}
