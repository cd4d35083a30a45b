import { posix } from 'node:path';
import { Minimatch } from 'minimatch';
import { isWithin } from '../../../base/files.ts';
import type { Reach } from '../commands/reach.ts';
import { INCLUDERS } from '../config/includes.ts';
import {
  GO_CONSTRAINED,
  JVM_TEST_ROOT,
  PYTEST_FILES,
  TEST_FOLDER,
  UNCOLLECTED_BY_LANGUAGE,
  UNCOLLECTED_FOLDER,
} from '../conventions.ts';
import type { Edit, Files } from '../files.ts';
import { extensionOf, hasTestName, roleOf } from '../roles.ts';
import { skippedFolders } from '../shadows.ts';
import { orphansAmong } from './crates.ts';

/** Whether tests that ran at one path still run at another, in this candidate. */
export type StaysCollected = (from: string, to: string) => boolean;

/** Where each language's runners are told which files to take, and which to leave. */
const SETTINGS = [
  {
    tests: /\.py$/,
    files: PYTEST_FILES,
    takes: /\b(?:testpaths|python_files)\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t]+\S.*)*)/g,
    leaves: /\bnorecursedirs\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t]+\S.*)*)/g,
  },
  {
    tests: /\.[cm]?[jt]sx?$/,
    files: [...INCLUDERS.jest, ...INCLUDERS.mocha, ...INCLUDERS.vitest],
    takes: /\b(?:testMatch|roots|include|spec)["']?\s*:\s*(\[[^\]]*\]|.*)/g,
    leaves: /(?:\b(?:test|module)PathIgnorePatterns["']?\s*:\s*|\btest: \{[^{}]*\bexclude: )(\[[^\]]*\]|.*)/g,
  },
];
const EXCLUSION_FLAG = /--(?:ignore|ignore-glob|exclude|testPathIgnorePatterns)[= ]["']?([^\s"']+)/g;

export async function collectionOf(edits: Edit[], files: Files, reach: Reach): Promise<StaysCollected> {
  const settings = SETTINGS.filter(({ tests }) => edits.some(({ path }) => tests.test(path)));
  const texts = await Promise.all(settings.map(async (each) => (await files.allAtBase(each.files)).join('\n')));
  const configured = (part: 'takes' | 'leaves'): string[][] =>
    settings.flatMap((each, index) => valuesOf(each[part], texts[index] ?? ''));
  const selections = [reach.selectors, ...configured('takes')];
  const flags = [...texts, ...reach.commands].join('\n');
  const exclusions = [...configured('leaves'), ...valuesOf(EXCLUSION_FLAG, flags)]
    .flat()
    .map((each) => each.replace(/^\.?\//, ''));
  const skipped = skippedFolders(files.created);
  const orphans = await orphansAmong(edits, files);
  const loose = await outsidePackages(files, reach);
  const isFlat = reach.programs.has('mocha') && !flags.includes('recursive');
  const isLeftOut = (path: string): boolean =>
    (isFlat && isBelowMocha(path, selections.flat())) ||
    skipped.some(({ folder, ending }) => path.endsWith(ending) && isWithin(folder, path)) ||
    exclusions.some((each) => selects(each, path) || selects(`**/${each}/**`, path));
  return (from, to) =>
    from === to ||
    (!orphans.has(to) &&
      !(loose.has(to) && posix.dirname(from) !== posix.dirname(to)) &&
      (isLeftOut(from) || !isLeftOut(to)) &&
      staysCollected(from, to, selections));
}

/** The new tests that unittest does not discover, since their folder is neither where it starts nor a package. */
async function outsidePackages(files: Files, { programs, selectors }: Reach): Promise<Set<string>> {
  const loose = new Set<string>();
  if (!programs.has('unittest') || programs.has('pytest')) return loose;
  for (const path of files.created.filter((each) => each.endsWith('.py') && hasTestName(each))) {
    const folder = posix.dirname(path);
    if (!['.', ...selectors].includes(folder) && !(await files.namesIn(folder)).includes('__init__.py'))
      loose.add(path);
  }
  return loose;
}

/** Mocha enters the subfolders of the folders that it is given only when told to. */
function isBelowMocha(path: string, selectors: string[]): boolean {
  const folder = posix.dirname(path);
  const isNamed = (selector: string): boolean =>
    selects(selector, path) && !(isWithin(selector, folder) && posix.relative(selector, folder));
  return roleOf(path) === 'test' && /^test\/.+\/.*\.[cm]?[jt]sx?$/.test(path) && !selectors.some(isNamed);
}

/** The folders and globs given to each use of a setting. */
function valuesOf(setting: RegExp, text: string): string[][] {
  return [...text.matchAll(setting)].map(
    ([, value = '']) => value.replaceAll('<rootDir>/', '').match(/[^\s"'[\],{]+(?:\{[^}]*\}[^\s"'[\],]*)?/g) ?? [],
  );
}

/** Each command or setting that selected the old path must select the new one. */
function staysCollected(from: string, to: string, selections: string[][]): boolean {
  const gains = (pattern: RegExp): boolean => pattern.test(to) && !pattern.test(from);
  if (gains(UNCOLLECTED_FOLDER) || (extensionOf(to) === 'go' && gains(GO_CONSTRAINED))) return false;
  if (UNCOLLECTED_BY_LANGUAGE.some(([extension, folder]) => extension.test(extensionOf(to)) && gains(folder)))
    return false;
  if (roleOf(from) === 'test' && JVM_TEST_ROOT.test(from) && !JVM_TEST_ROOT.test(to)) return false;
  if (extensionOf(from) === 'rs')
    return roleOf(to) === 'test' || /(?:^|\/)src\//.test(to) || roleOf(from) === 'support';
  if (roleOf(from) !== 'test') return true;
  if (roleOf(to) !== 'test' || (hasTestName(from) && !hasTestName(to))) return false;
  const selecting = selections.filter((selectors) => selectors.some((each) => selects(each, from)));
  if (selecting.length > 0) return selecting.every((selectors) => selectors.some((each) => selects(each, to)));
  // With nothing to go by, a test that has no test's name is collected only for the folder that it is in.
  return hasTestName(to) || (TEST_FOLDER.test(to) && to.split('/').length <= from.split('/').length);
}

function selects(selector: string, path: string): boolean {
  const pattern = posix.normalize(selector).replace(/\/(?:\.\.\.)?$/, '');
  if (!/[*?]/.test(pattern)) return isWithin(pattern, path);
  return pattern.length < 200 && new Minimatch(pattern, { dot: true, matchBase: true, nonegate: true }).match(path);
}
