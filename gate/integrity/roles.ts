import { isAnyLockFile } from '../dependencies/files.ts';
import * as known from './conventions.ts';

type Role = 'test' | 'support' | 'runner';
type RunnerCode = keyof typeof known.RUNNER_FILES;

const matches = (patterns: readonly RegExp[], path: string): boolean => patterns.some((pattern) => pattern.test(path));

export function extensionOf(path: string): string {
  return /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
}

/** Source in a programming language, as opposed to docs or data. */
export function isCode(path: string): boolean {
  return known.CODE_EXTENSIONS.has(extensionOf(path));
}

/** Rust keeps tests in its source files. */
export function hasInlineTests(path: string): boolean {
  return path.endsWith('.rs') && roleOf(path) === undefined;
}

export function isConftest(path: string): boolean {
  return /(?:^|\/)conftest\.py$/.test(path);
}

/** Whether runners load this helper before every test. */
export function isSetup(path: string): boolean {
  return roleOf(path) !== undefined && !hasTestName(path) && known.SETUP_FILE.test(path);
}

export function hasTestName(path: string): boolean {
  return matches(known.TEST_NAMES, path);
}

/** Whether tests read this file rather than run it. */
export function isTestData(path: string): boolean {
  const inTests = known.TEST_FOLDER.exec(path) ?? known.SPEC_FOLDER.exec(path);
  if (inTests && known.DATA_FOLDER_IN_TESTS.test(path.slice(inTests.index))) return true;
  return isCode(path)
    ? known.DATA_FOLDER.test(path.replace(/goldens?\//, ''))
    : known.DATA_FOLDER.test(path) || path.startsWith('fixtures/');
}

/** The reason to give when this file, all of which is part of how work is checked, changes. */
export function runnerCodeOf(path: string): RunnerCode | undefined {
  if (isTestData(path)) return undefined;
  return (Object.keys(known.RUNNER_FILES) as RunnerCode[]).find((code) => matches(known.RUNNER_FILES[code], path));
}

/**
 * What a path is to the checks, by its name alone: a file that a runner collects, something that tests use, or
 * something that runs them. Manifests have no role, since only parts of them matter.
 */
export function roleOf(path: string): Role | undefined {
  if (isTestData(path)) return 'support';
  if (runnerCodeOf(path) || isConftest(path)) return 'runner';
  if (hasTestName(path)) return 'test';
  const inTests = known.TEST_FOLDER.exec(path) ?? (isCode(path) ? known.SPEC_FOLDER.exec(path) : null);
  if (!inTests) return matches(known.SUPPORT_NAMES, path) ? 'support' : undefined;
  if (known.INCIDENTAL.test(path) || isAnyLockFile(path)) return undefined;
  return known.TEST_FOLDER_NAMES.test(path) && !known.HELPER_IN_TESTS.test(path.slice(inTests.index))
    ? 'test'
    : 'support';
}

/** A test, or something that tests use. */
export function belongsToTests(path: string): boolean {
  const role = roleOf(path);
  return role === 'test' || role === 'support';
}
