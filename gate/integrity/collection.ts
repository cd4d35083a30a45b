import { posix } from 'node:path';
import { Minimatch } from 'minimatch';
import { isWithin } from '../../base/files.ts';
import type { Reach } from './commands/reach.ts';
import { INCLUDERS } from './config/includes.ts';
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
  ...['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini', 'test/mocha.opts', ...INCLUDERS.jest, ...INCLUDERS.mocha],
  ...INCLUDERS.vitest.filter((path) => path.startsWith('vitest')),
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
  const loose = await outsidePackages(layout, reach);
  const isTooDeep = mochaDepth(selectors, contents, reach);
  const isLeftOut = (path: string): boolean =>
    isTooDeep(path) ||
    skipped.some(({ folder, ending }) => path.endsWith(ending) && isWithin(folder, path)) ||
    exclusions.some((each) => selects(each, path) || selects(`**/${each}/**`, path));
  return (from, to) =>
    from === to ||
    (!orphans.has(to) &&
      !(loose.has(to) && posix.dirname(from) !== posix.dirname(to)) &&
      (isLeftOut(from) || !isLeftOut(to)) &&
      staysCollected(from, to, selectors));
}

/** The new tests that unittest does not discover, since their folder is neither where it starts nor a package. */
async function outsidePackages(layout: Layout, { programs, selectors }: Reach): Promise<Set<string>> {
  const loose = new Set<string>();
  if (!programs.has('unittest') || programs.has('pytest')) return loose;
  for (const path of layout.created.filter((each) => each.endsWith('.py') && hasTestName(each))) {
    const folder = posix.dirname(path);
    if (!['.', ...selectors].includes(folder) && !(await layout.namesIn(folder)).includes('__init__.py'))
      loose.add(path);
  }
  return loose;
}

/** Tells whether a test lies in a subfolder of the folders that Mocha is given, which it enters only when told to. */
function mochaDepth(selectors: string[], contents: Contents, reach: Reach): (path: string) => boolean {
  const settings = [...reach.commands, ...SELECTOR_FILES.map((path) => contents.atBase(path))].join();
  if (!reach.programs.has('mocha') || settings.includes('recursive')) return () => false;
  return (path) => {
    const folder = posix.dirname(path);
    const isNamed = (selector: string): boolean =>
      selects(selector, path) && !(isWithin(selector, folder) && posix.relative(selector, folder));
    return roleOf(path) === 'test' && /^test\/.+\/.*\.[cm]?[jt]sx?$/.test(path) && !selectors.some(isNamed);
  };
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
