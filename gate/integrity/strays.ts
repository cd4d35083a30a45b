import { posix } from 'node:path';
import {
  CASES,
  CHECK_FOLDER,
  HELPER_NAME,
  HELPER_PLACE,
  HELPERS_ALONE,
  INCIDENTAL,
  PRODUCT_FOLDER,
  SAMPLES,
} from './conventions.ts';
import type { Edit, Files } from './files.ts';
import { MOST_SEARCHED } from './naming.ts';
import type { IntegrityRequest } from './request.ts';
import { belongsToTests, hasInlineTests, hasTestName, isCode, isConftest, roleOf } from './roles.ts';

// Test code and data whose name and folder do not say so. It is known by what it held at the base, and by who used it.

const DECLARES_TESTS = [
  /^(?:describe|it|test|suite)(?:\.each\([\s\S]{0,2000}?\))?\(\s*["'`]/m,
  /^class \w+\((?:unittest\.)?\w*TestCase\):[\s\S]*?\n\s+(?:async )?def test/m,
  /^(?:async )?def test_\w*\(.*:\n(?:[ \t].*\n|\n){0,50}?\s+assert /m,
];
const ASSERTS = [
  /\b(?:from |require\()["'](?:chai|vitest|@jest\/globals|node:test|expect)["']/,
  /\bassert\.(?:\w*[eE]qual|throws|match)\(/,
  /^(?:import|from) pytest\b|\b(?:def|function|const) (?:assert|expect)\w*\b|\bAssertionError\b/m,
  /^def (?:check|verify|compare)\w*\(.*:\n(?:[ \t].*\n|\n){0,30}?\s+assert /m,
  /\*testing\.T\b|\btesting\.TB\b|\bimport (?:static )?org\.(?:junit|assertj)\b/,
];
/** Maven and Gradle package all of this, and its classes use each other without imports. */
const SHIPPED = /(?:^|\/)src\/main\//;
/** Such a file is where a package begins, or is a plug-in for a runner. */
export const ENTRY = /(?:^|\/)(?:index|main|__init__|plugin)\.\w+$|pytest[-_]/;

/** `edits` are of the files that changed, whether code or not. */
export async function strayTests(edits: Edit[], files: Files, request: IntegrityRequest): Promise<Edit[]> {
  const unnamed = edits.filter(
    ({ path, before }) =>
      before !== undefined && !roleOf(path) && !hasInlineTests(path) && !SHIPPED.test(path) && !INCIDENTAL.test(path),
  );
  const shows = (signs: RegExp[], { path, before = '' }: Edit): boolean =>
    isCode(path) && signs.some((sign) => sign.test(before));
  const found = new Set<Edit>();
  for (const edit of unnamed)
    if (shows(DECLARES_TESTS, edit) || (await liesAmongTests(edit.path, files))) found.add(edit);
  const mayHelp = (edit: Edit): boolean =>
    isCode(edit.path) && (HELPERS_ALONE.test(edit.path) || (!ENTRY.test(edit.path) && shows(ASSERTS, edit)));
  const helpers = unnamed.filter((edit) => !found.has(edit) && mayHelp(edit));
  for (const edit of helpers.slice(0, MOST_SEARCHED)) if (await isHelper(edit.path, request)) found.add(edit);
  const expected = unnamed.filter((edit) => !found.has(edit) && CASES.test(edit.path));
  for (const edit of expected.slice(0, MOST_SEARCHED)) if (await servesOnlyTests(edit.path, request)) found.add(edit);
  return [...found];
}

/** A folder with such a name is one of tests if it has some, and none of them is named after a file beside it. */
async function liesAmongTests(path: string, files: Files): Promise<boolean> {
  const folder = CHECK_FOLDER.exec(path)?.[0].slice(0, -1);
  if (!folder || PRODUCT_FOLDER.test(folder)) return false;
  const code = (await files.filesBelow(folder)).filter(isCode);
  const [tests, others] = [code.filter(hasTestName), code.filter((each) => !roleOf(each))];
  return tests.length > 0 && !others.some((each) => tests.some((test) => isNamedAfter(test, each)));
}

type Search = Pick<IntegrityRequest, 'naming'>;

export function servesOnlyTests(path: string, search: Search): Promise<boolean> {
  return isCode(path) ? isHelper(path, search) : isExpectation(path, search);
}

async function isExpectation(path: string, { naming }: Search): Promise<boolean> {
  const folder = path.includes('/') ? [posix.basename(posix.dirname(path))] : [];
  const byName = await naming([posix.basename(path)]);
  const byFolder = await naming(folder.flatMap((name) => [`${name}/`, `${name}'`, `${name}"`]));
  const isSample = (file: string): boolean => CASES.test(file) || SAMPLES.test(file);
  const readers = byName.length > 0 ? byName : byFolder;
  for (const reader of readers.filter((each) => !mayBeTest(each) && !isSample(each)))
    if (!(HELPER_PLACE.test(reader) || HELPER_NAME.test(reader)) || !(await isHelper(reader, { naming }))) return false;
  // The product may find it by its folder, as it does a translation.
  return readers.some((each) => !isSample(each) || mayBeTest(each)) && (isSample(path) || byFolder.every(mayBeTest));
}

function mayBeTest(path: string): boolean {
  return belongsToTests(path) || isConftest(path) || (CHECK_FOLDER.test(path) && !PRODUCT_FOLDER.test(path));
}

/** Whether only tests use this module. One that has tests named after it is their subject, as a library's is. */
async function isHelper(path: string, { naming }: Search): Promise<boolean> {
  const { dir, name, ext } = posix.parse(path);
  const folder = posix.basename(dir);
  const imports =
    ext === '.go'
      ? [`/${folder}"`, `package ${folder}`]
      : [
          `/${name}'`,
          `/${name}"`,
          `/${name}${ext}`,
          `/${name}.js`,
          `${name} import`,
          `import ${name}`,
          `${folder}.${name}`,
        ];
  const isOwnPackage = (user: string): boolean => ext === '.go' && posix.dirname(user) === dir && !roleOf(user);
  const users = (await naming(imports)).filter((user) => user !== path && !isOwnPackage(user));
  return (
    users.length > 0 && users.every((user) => (mayBeTest(user) || HELPER_PLACE.test(user)) && !isNamedAfter(user, path))
  );
}

function isNamedAfter(test: string, subject: string): boolean {
  const wordsOf = (file: string): string => ` ${posix.parse(file).name.replace(/[._-]/g, ' ')} `.toLowerCase();
  return wordsOf(test).includes(wordsOf(subject));
}
