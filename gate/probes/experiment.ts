import type { TestResult } from '../results/report.ts';
import { failed, keyOf, type NamedTest } from '../tests/identity.ts';
import type { Spot } from './spots.ts';

/** Some tests, run with some probes switched on. With none it is a control. */
export interface Experiment {
  spots: Spot[];
  tests: NamedTest[];
  /** Changes only the nth part of the values that each test gets: up, or if negative, down. */
  nudge?: number;
  untilCaught?: boolean;
  /** In a process of its own from the start, so that the probe is on while modules load. */
  fresh?: boolean;
}

export interface Finding extends Partial<Pick<Reading, 'parts'>> {
  /** `broke`: a test crashed or is gone, which proves nothing. `idle`: the probe had nothing to change. */
  fate: 'caught' | 'survived' | 'broke' | 'idle' | 'unfinished';
  /** Those of the tests asked for that failed. */
  failures: TestResult[];
  /** The keys of those that passed. */
  passed: Set<string>;
}

/** What one experiment's tests did. */
export interface Reading {
  results: TestResult[];
  /** Whether the runner reported every test that it found. */
  complete: boolean;
  fired: boolean;
  /** Under the nudge `COUNT_PARTS`, the most parts that one test got. */
  parts: number;
}

/** A nudge that changes nothing, and has the run-time say how many parts there are. */
export const COUNT_PARTS = 1e9;

/** What stands for a whole file or an error outside any test, which is named in brackets, or for one of Mocha's hooks. */
const NO_TEST = /^\(.*\)$|"(?:before|after) (?:all|each)" hook\b/;
const CUT_SHORT = /\btimed?[ -]?out\b|\bSIG(?:TERM|INT|KILL|XCPU)\b|ended with status 1(?:30|37|43|52)\b/i;

export function passedOf(results: TestResult[]): Set<string> {
  const failures = new Set(results.filter(failed).map(keyOf));
  return new Set(
    results.flatMap((test) => (test.status === 'passed' && !failures.has(keyOf(test)) ? keyOf(test) : [])),
  );
}

/** `sound` is the tests that pass in the experiment's control. */
export function findingOf({ tests }: Experiment, reading: Reading | undefined, sound = new Set<string>()): Finding {
  if (!reading) return { fate: 'unfinished', failures: [], passed: new Set() };
  const asked = new Set(tests.map(keyOf));
  const passed = passedOf(reading.results);
  const failures = reading.results.filter((test) => failed(test) && asked.has(keyOf(test)) && sound.has(keyOf(test)));
  const others = reading.results.filter((test) => failed(test) && !asked.has(keyOf(test)));
  const strays = others.filter(({ name }) => NO_TEST.test(name));
  const fate = (): Finding['fate'] => {
    if (strays.length === 0 && [...asked].every((key) => passed.has(key))) return reading.fired ? 'survived' : 'idle';
    if (!reading.fired) return 'unfinished';
    const hooks = sound.size > 0 ? strays.filter(({ name }) => !name.startsWith('(')) : [];
    if ([...failures, ...hooks].some(({ failure }) => failure === 'assertion')) return 'caught';
    // A test that was only slow, or was killed, might have caught it.
    const crashes = [...failures, ...others];
    if (crashes.some(({ message = '' }) => CUT_SHORT.test(message))) return 'unfinished';
    // Tests that take their titles from the code are gone if that is wrong.
    const reported = new Set(reading.results.map(keyOf));
    const hasLostTests = reading.complete && [...asked].some((key) => !reported.has(key));
    return crashes.length > 0 || hasLostTests ? 'broke' : 'unfinished';
  };
  return { fate: fate(), failures, passed, parts: reading.parts };
}
