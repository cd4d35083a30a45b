import type { CommandRun } from '../../base/process/shell.ts';

/** How one test ended. Of a test that its runner tried again, only the final result is here. */
export interface TestResult {
  /** Its suites or module path and then its own title, joined by ` > `. It does not hold the file's path. */
  name: string;
  /** From the root of the repository. Where a runner names only a package or a binary, this is that folder. */
  file?: string;
  /** An expected failure, a todo and an ignored test are all `skipped`. */
  status: 'passed' | 'failed' | 'skipped';
  /** `assertion` includes a missed expected error. `load` is a file or package that did not load or compile. */
  failure?: 'assertion' | 'error' | 'load';
  /** The test's own words on why it failed or was skipped, with paths from the root. */
  message?: string;
}

/** One run of one test runner. A command may start several. */
export interface Report {
  runner: string;
  /** False if tests went unreported: it exited early, crashed, bailed out or could not collect them all. */
  complete: boolean;
  tests: TestResult[];
  /** Its place among the `rounds` asked for. A runner that cannot go over rounds runs `focus` once, and gives none. */
  round?: number;
}

/** One of the caller's commands, with what its runners reported. No reports means not measured. */
export interface ObservedRun extends CommandRun {
  reports: Report[];
  /** For a command that failed: whether its failing tests are the whole cause, and no later step was left unrun. */
  onlyTestsFailed: boolean;
  /** The files of JUnit XML that were read, from the root. The command wrote them, and was meant to. */
  resultFiles?: string[];
}

/** Runs less than the whole suite, where a runner allows. More than was asked for may still run. */
export interface Focus {
  tests: Pick<TestResult, 'name' | 'file'>[];
  /** Runs all of each test's file. */
  wholeFiles?: boolean;
}

/** One of several runs of the runner, for one start of the command. */
export interface Round {
  focus: Focus;
  env: Record<string, string>;
  timeoutMs: number;
  /** It may end at the first failed assertion. */
  untilCaught?: boolean;
}

export interface ObserveOptions {
  /** Globs of the JUnit XML that other runners write. */
  results?: string[];
  focus?: Focus;
  /** With `testsOnly`, and a `focus` that covers them all. */
  rounds?: Round[];
  /**
   * For a run that is evidence about tests, and whose exit nobody reads. Linters and type checkers pass without
   * running, and one failing binary or module does not stop the next. Under node:test, Mocha, pytest and unittest,
   * `AGY_GATE_TEST` holds the running test's file and name, with a tab between.
   */
  testsOnly?: boolean;
  env?: Record<string, string>;
  writable?: string[];
  timeoutMs?: number;
}
