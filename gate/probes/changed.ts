import type { Entry } from '../../base/git/change.ts';
import type { Git } from '../../base/git/git.ts';
import { isCode, roleOf } from '../integrity/roles.ts';
import { isFile, type Trial } from '../trial.ts';
import type { Line } from './evidence.ts';
import type { Source } from './instrument.ts';
import { beyondLayout, type Hunk } from './layout.ts';

const NOT_THE_PRODUCT =
  /(?:^|\/)(?:node_modules|vendor|third[_-]party|dist|docs?|examples?|bench(?:es|marks?)?)\/|\.(?:d\.[cm]?ts|pyi|min\.js)$|(?:^|\/)(?:setup\.py|build\.rs|\.[^/]+|[^/]+\.config\.[cm]?[jt]s)$/;
const GENERATED = /^\W*(?:Code generated .* DO NOT EDIT|@generated)/m;
const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm;
const NO_CODE = /^\s*(?:$|\/\/|\/\*|\*\/|\* |#(?![[\w]))/;
/** Brackets, imports, and what stands in an empty block. */
const NO_STEP = /^(?:\W*|pass|"[\w./-]+"|(?:import|from|(?:pub )?use) .*|(?:const|var) .*= require\(.*)$/;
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

export interface ChangedCode {
  /** The first of the changed files of code, each with the lines of code that the change added or altered. */
  sources: Required<Source>[];
  /** Where the product lost code, and nothing took its place. */
  removed: Line[];
  tooMany: boolean;
}

export async function changedCode(trial: Trial, except: string[]): Promise<ChangedCode> {
  const changes = trial.changes.filter(({ path, after }) => isFile(after) && isCode(path) && !except.includes(path));
  const origins = await renamedFrom(trial);
  const first = changes.slice(0, MOST_FILES);
  const texts = await trial.texts(first.map(({ after }) => (after as Entry).oid));
  const sources: Required<Source>[] = [];
  const cuts: (Line & { code: string[] })[] = [];
  const written = new Set<string>();
  for (const [at, { path, before, after }] of first.entries()) {
    const { oid, mode } = after as Entry;
    const text = texts[at] ?? '';
    const rows = text.split('\n');
    const old = origins.get(path) ?? (isFile(before) ? before?.oid : undefined);
    const [hunks, [was = '']] = old ? await Promise.all([hunksOf(trial.git, old, oid), trial.texts([old])]) : [[], []];
    const numbers = old ? await beyondLayout(path, was, text, hunks) : rows.map((_, row) => row + 1);
    const lines = new Set(numbers.filter((line) => !NO_CODE.test(rows[line - 1] ?? '')));
    if (lines.size > 0) sources.push({ path, text, mode, lines });
    for (const code of stepsAt(old ? hunks.flatMap(({ added }) => added) : numbers, rows)) written.add(code);
    if (!isProduct(path) || isGenerated(text)) continue;
    const oldRows = was.split('\n');
    for (const hunk of hunks.filter(({ added }) => stepsAt(added, rows).length === 0))
      cuts.push({ path, line: hunk.at, code: stepsAt(hunk.removed, oldRows) });
  }
  // What the change writes elsewhere was only moved.
  const removed = cuts.flatMap(({ code, ...place }) => (code.every((step) => written.has(step)) ? [] : place));
  return { sources, removed, tooMany: changes.length > MOST_FILES };
}

/** Those of these lines that do something. */
function stepsAt(lines: number[], rows: string[]): string[] {
  return lines.map((line) => rows[line - 1]?.trim() ?? '').filter((row) => !NO_CODE.test(row) && !NO_STEP.test(row));
}

/** For each new path that is an old file moved, that file's blob. */
async function renamedFrom({ git, base, tree, changes }: Trial): Promise<Map<string, string>> {
  if (changes.every(({ after }) => after)) return new Map();
  const fields = await git.fields(['diff-tree', '-r', '-z', '-M', '--no-abbrev', '--diff-filter=R', base, tree]);
  return new Map(fields.flatMap((header, at) => (at % 3 ? [] : [[fields[at + 2] ?? '', header.split(' ')[2] ?? '']])));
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
    at: Number(start) + Number(count === '0'),
  }));
}
