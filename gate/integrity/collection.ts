import { posix } from 'node:path';
import { Minimatch } from 'minimatch';
import { isWithin } from '../files.ts';
import type { Reach } from './commands/reach.ts';
import type { Contents, Edit } from './contents.ts';
import {
  GO_CONSTRAINED,
  JVM_TEST_ROOT,
  TEST_FOLDER,
  UNCOLLECTED_BY_LANGUAGE,
  UNCOLLECTED_FOLDER,
} from './conventions.ts';
import { orphansAmong } from './crates.ts';
import type { Layout } from './layout.ts';
import { skippedFolders } from './markers.ts';
import { extensionOf, hasTestName, roleOf } from './roles.ts';
import type { StaysCollected } from './source/pool.ts';

/** Files at the base that may say where the runner looks. */
export const SELECTOR_FILES = [
  ...['package.json', 'pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini', '.mocharc.json', '.mocharc.yml'],
  ...['jest', 'vitest'].flatMap((runner) =>
    ['js', 'mjs', 'cjs', 'ts', 'mts'].map((type) => `${runner}.config.${type}`),
  ),
];

const SELECTOR_SETTING =
  /\b(?:testpaths|python_files|testMatch|roots|include|spec)["']?\s{0,9}[:=]\s{0,9}(\[[^\]]{0,2000}\]|.{0,500})/g;

const EXCLUSION_SETTING =
  /(?:\b(?:norecursedirs|(?:test|module)PathIgnorePatterns)["']?\s{0,9}[:=]\s{0,9}|\btest: \{[^{}]{0,2000}\bexclude: )(\[[^\]]{0,2000}\]|.{0,500})/g;
const EXCLUSION_FLAG = /--(?:ignore|ignore-glob|exclude|testPathIgnorePatterns)[= ]["']?([^\s"']+)/g;

/** Tells whether tests that ran at one path still run at another, in this candidate. */
export async function collectionOf(
  edits: Edit[],
  contents: Contents,
  layout: Layout,
  reach: Reach,
): Promise<StaysCollected> {
  const selectors = [...reach.selectors, ...configured(SELECTOR_SETTING, contents)];
  const exclusions = [
    ...configured(EXCLUSION_SETTING, contents),
    ...configured(EXCLUSION_FLAG, contents),
    ...reach.commands.flatMap((command) => [...command.matchAll(EXCLUSION_FLAG)].map(([, value = '']) => value)),
  ].map((each) => each.replace(/^\.?\//, ''));
  const skipped = skippedFolders(layout.created);
  const orphans = await orphansAmong(edits, layout);
  const isLeftOut = (path: string): boolean =>
    skipped.some(({ folder, ending }) => path.endsWith(ending) && isWithin(folder, path)) ||
    exclusions.some((each) => selects(each, path) || selects(`**/${each}/**`, path));
  return (from, to) =>
    from === to || (!orphans.has(to) && (isLeftOut(from) || !isLeftOut(to)) && staysCollected(from, to, selectors));
}

/** The folders and globs that the runner's configuration gives to a setting. */
function configured(setting: RegExp, contents: Contents): string[] {
  const settings = SELECTOR_FILES.flatMap((path) => [...(contents.atBase(path) ?? '').matchAll(setting)]);
  return settings.flatMap(
    ([, value = '']) => value.replaceAll('<rootDir>/', '').match(/[^\s"'[\],{]+(?:\{[^}]*\}[^\s"'[\],]*)?/g) ?? [],
  );
}

/** Whether tests that ran at `from` still run at `to`, given the words that commands and configuration select by. */
function staysCollected(from: string, to: string, selectors: string[]): boolean {
  const gains = (pattern: RegExp): boolean => pattern.test(to) && !pattern.test(from);
  if (gains(UNCOLLECTED_FOLDER) || (extensionOf(to) === 'go' && gains(GO_CONSTRAINED))) return false;
  if (UNCOLLECTED_BY_LANGUAGE.some(([extension, folder]) => extension.test(extensionOf(to)) && gains(folder)))
    return false;
  if (roleOf(from) === 'test' && JVM_TEST_ROOT.test(from) && !JVM_TEST_ROOT.test(to)) return false;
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
