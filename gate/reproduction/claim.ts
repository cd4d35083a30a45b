import type { LineRange } from '../grounding/index.ts';

/** The code that a finding blames, in the tree under review. */
export interface Claim {
  path: string;
  /** For deleted code, none. */
  cited: LineRange[];
  /** The cited lines with the function that holds them, or that held deleted ones. */
  scope: LineRange[];
  /** The file as it would be had the change left that scope alone. */
  undone?: string;
}

/** Why a test does not reproduce a finding, in words that the worker can act on. */
export const SHORTFALLS = {
  no_test: 'No test was written.',
  not_run: 'The verifiers did not run the test.',
  passes: 'The test passes.',
  cannot_load: 'The test does not load or compile.',
  timed_out: 'The test did not end in time.',
  flaky: 'The test failed once, but not when it was run again.',
  unreached: 'The test fails without reaching the cited code.',
  unrelated: 'The test fails in the same way whatever the cited code does.',
  not_measured: 'Whether the test reaches the cited code could not be measured.',
};

export type Shortfall = keyof typeof SHORTFALLS;
