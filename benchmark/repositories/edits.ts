import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { usageError } from '../../base/outcome.ts';
import type { File } from './generate.ts';
import { plainGit } from './git.ts';

const SLASHES = ['.ts', '.tsx', '.js', '.mjs', '.go', '.rs', '.java', '.kt', '.c', '.cc', '.cpp', '.cs', '.swift'];
const COMMENT_MARKS = new Map([
  ...SLASHES.map((extension) => [extension, '//'] as const),
  ...['.py', '.rb', '.md', '.txt'].map((extension) => [extension, '#'] as const),
]);

/** The gate may rightly hold a change to these, and the benchmark times work that passes. */
const GUARDED = /test|spec|fixture|conf|setup|agents|gemini|(^|\/)\./i;

/** `count` ordinary files, spread evenly over the repository. They are source files where it has enough. */
export async function editablePaths(root: string, count: number): Promise<string[]> {
  const paths = (await plainGit(root).fields(['ls-files', '--stage', '-z']))
    .filter((entry) => entry.startsWith('100644'))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1))
    .filter((path) => COMMENT_MARKS.has(extname(path)) && !GUARDED.test(path));
  const pool = [paths.filter((path) => !/\.(md|txt)$/.test(path)), paths].find(({ length }) => length >= count);
  if (!pool) {
    throw usageError('too_few_files', `${count} source files to edit are needed, and there are ${paths.length}.`);
  }
  return Array.from({ length: count }, (_, at) => pool[Math.floor(((at + 0.5) * pool.length) / count)] as string);
}

/** The file with one more comment. */
export function edited(root: string, path: string, comment: string): File {
  return [path, `${readFileSync(join(root, path), 'utf8')}\n${COMMENT_MARKS.get(extname(path))} ${comment}\n`];
}
