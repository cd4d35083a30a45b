import type { Entry } from '../../base/git/change.ts';
import type { Git } from '../../base/git/git.ts';
import { isCode, roleOf } from '../integrity/roles.ts';
import { isFile, type Trial } from '../trial.ts';
import type { Source } from './instrument.ts';
import { beyondLayout, type Hunk } from './layout.ts';

const NOT_THE_PRODUCT =
  /(?:^|\/)(?:node_modules|vendor|third[_-]party|dist|docs?|examples?|bench(?:es|marks?)?)\/|\.(?:d\.[cm]?ts|pyi|min\.js)$|(?:^|\/)(?:setup\.py|build\.rs|\.[^/]+|[^/]+\.config\.[cm]?[jt]s)$/;
const GENERATED = /^\W*(?:Code generated .* DO NOT EDIT|@generated)/m;
const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm;
const NO_CODE = /^\s*(?:$|\/\/|\/\*|\*\/|\* |#(?![[\w]))/;
/** Each costs two git processes. A change of more files could not be probed in any time that a user would wait. */
export const MOST_FILES = 200;

/** Code that tests are there to check. */
export function isProduct(path: string): boolean {
  return isCode(path) && roleOf(path) === undefined && !NOT_THE_PRODUCT.test(path);
}

/** What a build makes, which the tests may load in place of the source. */
export function isBuilt({ path, text }: Source): boolean {
  return /(?:^|\/)(?:dist|build)\/|\.min\.js$/.test(path) || isGenerated(text);
}

export function isGenerated(text: string): boolean {
  return GENERATED.test(text.slice(0, 1000));
}

/** The first of the changed files of code, each with the lines of code that the change added or altered. */
export async function changedSources(
  trial: Trial,
  except: string[],
): Promise<{ sources: Required<Source>[]; tooMany: boolean }> {
  const changes = trial.changes.filter(({ path, after }) => isFile(after) && isCode(path) && !except.includes(path));
  const origins = await renamedFrom(trial);
  const first = changes.slice(0, MOST_FILES);
  const texts = await trial.texts(first.map(({ after }) => (after as Entry).oid));
  const sources: Required<Source>[] = [];
  for (const [at, { path, before, after }] of first.entries()) {
    const { oid, mode } = after as Entry;
    const text = texts[at] ?? '';
    const rows = text.split('\n');
    const old = origins.get(path) ?? (isFile(before) ? before?.oid : undefined);
    const numbers = old ? await alteredLines(trial, path, old, oid, text) : rows.map((_, row) => row + 1);
    const lines = new Set(numbers.filter((line) => !NO_CODE.test(rows[line - 1] ?? '')));
    if (lines.size > 0) sources.push({ path, text, mode, lines });
  }
  return { sources, tooMany: changes.length > MOST_FILES };
}

/** For each new path that is an old file moved, that file's blob. */
async function renamedFrom({ git, base, tree, changes }: Trial): Promise<Map<string, string>> {
  if (changes.every(({ after }) => after)) return new Map();
  const fields = await git.fields(['diff-tree', '-r', '-z', '-M', '--no-abbrev', '--diff-filter=R', base, tree]);
  return new Map(fields.flatMap((header, at) => (at % 3 ? [] : [[fields[at + 2] ?? '', header.split(' ')[2] ?? '']])));
}

async function alteredLines(trial: Trial, path: string, old: string, oid: string, text: string): Promise<number[]> {
  const [hunks, [before = '']] = await Promise.all([hunksOf(trial.git, old, oid), trial.texts([old])]);
  return beyondLayout(path, before, text, hunks);
}

export async function hunksOf(git: Git, before: string, after: string): Promise<Hunk[]> {
  const plain = ['--no-ext-diff', '--no-textconv', '--no-color', '--text', '--diff-algorithm=histogram'];
  const hunks = ['--unified=0', '--inter-hunk-context=0', '--ignore-space-at-eol'];
  const diff = await git.text(['diff', ...plain, ...hunks, before, after]);
  const numbers = (start?: string, count = '1'): number[] =>
    Array.from({ length: Number(count) }, (_, at) => Number(start) + at);
  return [...diff.matchAll(HUNK)].map(([, oldStart, oldCount, start, count]) => ({
    removed: numbers(oldStart, oldCount),
    added: numbers(start, count),
  }));
}
