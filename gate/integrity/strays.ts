import { posix } from 'node:path';
import { HELPER_PLACE, PRODUCT_FOLDER } from './conventions.ts';
import type { Edit } from './files.ts';
import type { IntegrityRequest } from './request.ts';
import { belongsToTests, hasInlineTests, roleOf } from './roles.ts';

// Test code whose name and folder do not say so. It is known by what it held at the base, and by who used it.

const DECLARES_TESTS = [
  /^(?:describe|it|test|suite)(?:\.each\([\s\S]{0,2000}?\))?\(\s*["'`]/m,
  /^class \w+\((?:unittest\.)?\w*TestCase\):[\s\S]*?\n\s+(?:async )?def test/m,
  /^(?:async )?def test_\w*\(.*:\n(?:[ \t].*\n|\n){0,50}?\s+assert /m,
];
const ASSERTS = [
  /\b(?:from |require\()["'](?:chai|vitest|@jest\/globals|node:test|expect)["']/,
  /\bassert\.(?:\w*[eE]qual|throws|match)\(/,
  /^(?:import|from) pytest\b|^\s*def (?:assert|expect)_?\w*\(/m,
  /\*testing\.T\b|\btesting\.TB\b|\bimport (?:static )?org\.(?:junit|assertj)\b/,
];
/** Such a file is where a package begins, or is a plug-in for a runner. */
const ENTRY = /(?:^|\/)(?:index|main|__init__|plugin)\.\w+$|pytest[-_]/;

/** Each costs a search of the whole tree. */
const MOST_SEARCHED = 20;

export async function strayTestCode(edits: Edit[], request: IntegrityRequest): Promise<Edit[]> {
  const unnamed = edits.filter(({ path, before }) => before && !roleOf(path) && !hasInlineTests(path));
  const shows = (signs: RegExp[], { before = '' }: Edit): boolean => signs.some((sign) => sign.test(before));
  const found = unnamed.filter((edit) => shows(DECLARES_TESTS, edit));
  const helpers = unnamed.filter((edit) => !found.includes(edit) && !ENTRY.test(edit.path) && shows(ASSERTS, edit));
  for (const edit of helpers.slice(0, MOST_SEARCHED)) if (await isHelper(edit.path, request)) found.push(edit);
  return found;
}

/** Whether only tests use this module. One that has tests named after it is their subject, as a library's is. */
export async function isHelper(path: string, { naming }: Pick<IntegrityRequest, 'naming'>): Promise<boolean> {
  const { dir, name, ext } = posix.parse(path);
  const folder = posix.basename(dir);
  const quoted = (text: string): string[] => [`${text}'`, `${text}"`];
  const imports =
    ext === '.go'
      ? quoted(`/${folder}`)
      : [
          ...quoted(`/${name}`),
          `/${name}${ext}`,
          `/${name}.js`,
          `${name} import`,
          `import ${name}`,
          `${folder}.${name}`,
        ];
  const users = (await naming(imports)).filter((user) => user !== path);
  const wordsOf = (file: string): string => ` ${posix.parse(file).name.replace(/[._-]/g, ' ')} `.toLowerCase();
  const isSubject = users.some((user) => wordsOf(user).includes(wordsOf(path)));
  const mayBeProduct = ext === '.go' && PRODUCT_FOLDER.test(path) && !HELPER_PLACE.test(path);
  return (
    users.length > 0 &&
    !isSubject &&
    !mayBeProduct &&
    users.every((user) => belongsToTests(user) || HELPER_PLACE.test(user))
  );
}
