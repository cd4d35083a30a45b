import { posix } from 'node:path';
import { Minimatch } from 'minimatch';
import { isWithin } from '../files.ts';
import type { Contents } from './contents.ts';
import { GO_CONSTRAINED, TEST_FOLDER, UNCOLLECTED_FOLDER } from './conventions.ts';
import { extensionOf, hasTestName, roleOf } from './roles.ts';

/** Files at the base that may say where the runner looks. */
export const SELECTOR_FILES = [
  ...['package.json', 'pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini', '.mocharc.json', '.mocharc.yml'],
  ...['jest', 'vitest'].flatMap((runner) =>
    ['js', 'mjs', 'cjs', 'ts', 'mts'].map((type) => `${runner}.config.${type}`),
  ),
];

const SELECTOR_SETTING =
  /\b(?:testpaths|python_files|testMatch|roots|include|spec)["']?\s{0,9}[:=]\s{0,9}(\[[^\]]{0,2000}\]|.{0,500})/g;

/** The folders and globs that the runner's configuration selects. */
export function configuredSelectors(contents: Contents): string[] {
  const settings = SELECTOR_FILES.flatMap((path) => [...(contents.atBase(path) ?? '').matchAll(SELECTOR_SETTING)]);
  return settings.flatMap(
    ([, value = '']) => value.replaceAll('<rootDir>/', '').match(/[^\s"'[\],{]+(?:\{[^}]*\}[^\s"'[\],]*)?/g) ?? [],
  );
}

/** Whether tests that ran at `from` still run at `to`, given the words that commands and configuration select by. */
export function staysCollected(from: string, to: string, selectors: string[]): boolean {
  if (from === to) return true;
  const gains = (pattern: RegExp): boolean => pattern.test(to) && !pattern.test(from);
  if (gains(UNCOLLECTED_FOLDER) || (extensionOf(to) === 'go' && gains(GO_CONSTRAINED))) return false;
  if (extensionOf(from) === 'rs')
    return roleOf(to) === 'test' || /(?:^|\/)src\//.test(to) || roleOf(from) === 'support';
  if (roleOf(from) !== 'test') return true;
  if (roleOf(to) !== 'test' || (hasTestName(from) && !hasTestName(to))) return false;
  const selecting = selectors.filter((selector) => selects(selector, from));
  if (selecting.length > 0) return selectors.some((selector) => selects(selector, to));
  // With nothing to go by, a test that has no test's name is collected only for the folder that it is in.
  return (
    hasTestName(to) ||
    (TEST_FOLDER.test(to) && posix.dirname(to).split('/').length <= posix.dirname(from).split('/').length)
  );
}

function selects(selector: string, path: string): boolean {
  const pattern = posix.normalize(selector).replace(/\/(?:\.\.\.)?$/, '');
  if (!/[*?]/.test(pattern)) return isWithin(pattern, path);
  return pattern.length < 200 && new Minimatch(pattern, { dot: true, matchBase: true, nonegate: true }).match(path);
}
