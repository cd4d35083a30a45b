import type { TestEvidence } from './evidence.ts';
import { type NamedTest, named, ran } from './identity.ts';

/** The `tests` of every report. */
export interface TestSummary {
  ran: number;
  added: NamedTest[];
  broken: NamedTest[];
  fixed: NamedTest[];
  missing: NamedTest[];
  flaky: NamedTest[];
  already_failing: NamedTest[];
}

/** When thousands of tests fail, their messages would make a record of many megabytes. */
const MOST_MESSAGES = 100;

export function withMessages<T extends NamedTest>(tests: T[]): T[] {
  return tests.map((test, at) => (at < MOST_MESSAGES ? test : { ...test, message: undefined }));
}

export function summarise(tests: TestEvidence): TestSummary {
  const told = (list: NamedTest[]): NamedTest[] =>
    withMessages(list.map((test) => ({ ...named(test), message: test.message })));
  return {
    ran: tests.results.filter(ran).length,
    added: tests.added.map(named),
    broken: told(tests.broken),
    fixed: tests.fixed.map(named),
    missing: tests.missing.map(named),
    flaky: told(tests.flaky),
    already_failing: told(tests.alreadyFailing),
  };
}
