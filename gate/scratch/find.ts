import { basename, dirname, extname, join } from 'node:path/posix';
import { hasTestName, isCode, isTestData } from '../integrity/roles.ts';
import type { TestResult } from '../results/report.ts';
import { isFile, type Trial } from '../trial.ts';
import { CONVENTIONAL, COPY, LEFTOVER, SCRIPTS, THROWAWAY, THROWAWAY_SCRIPT } from './names.ts';

/** Each suspect costs a search of the tree. Any others are found once these have been removed. */
const MOST_SUSPECTS = 30;
const ASKS_FOR_A_SCRIPT = /\b(?:write|add|create|make)\b[^.\n]{0,40}\b(?:script|program|CLI|command|tool|example)s?\b/i;

const stemOf = (path: string): string => basename(path, extname(path));
const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The new files that were only a means to the change. `results` are the candidate's, if its runners gave any. */
export async function findScratchFiles(trial: Trial, results?: TestResult[]): Promise<string[]> {
  const moved = new Set(trial.changes.flatMap(({ before, after }) => (after ? [] : before?.oid)));
  const ran = new Set(results?.map(({ file }) => file));
  // Go's and Rust's runners name no files, so their tests are taken to have run.
  const isRunAsTest = (path: string): boolean =>
    ran.has(path) || (hasTestName(path) && (!results || /\.(?:go|rs|java)$/.test(path)));
  const created = trial.changes.filter(
    ({ path, before, after }) =>
      !before && isFile(after) && !moved.has(after?.oid) && mayBeScratch(path) && !isRunAsTest(path),
  );
  const suspects: string[] = [];
  for (const { path, after = '' } of await trial.versions(created)) {
    if (suspects.length < MOST_SUSPECTS && (await looksLikeScratch(trial, path, after))) suspects.push(path);
  }
  const scratch: string[] = [];
  for (const path of suspects) if (!(await isNamed(trial, path, suspects))) scratch.push(path);
  return scratch;
}

function mayBeScratch(path: string): boolean {
  if (isTestData(path)) return false;
  if (LEFTOVER.test(path)) return true;
  const isSuggestive = [THROWAWAY, THROWAWAY_SCRIPT, COPY].some((pattern) => pattern.test(stemOf(path)));
  return (
    isCode(path) &&
    (isSuggestive || dirname(path) === '.') &&
    !CONVENTIONAL.some((pattern) => pattern.test(basename(path)))
  );
}

async function looksLikeScratch(trial: Trial, path: string, text: string): Promise<boolean> {
  if (LEFTOVER.test(path)) return true;
  const stem = stemOf(path);
  const isThrowaway = THROWAWAY.test(stem) || THROWAWAY_SCRIPT.test(stem);
  // Go builds every file of a folder, named or not.
  if (path.endsWith('.go')) return isThrowaway && /^func main\(/m.test(text);
  if (COPY.test(stem)) {
    const [original] = await trial.texts([
      `${trial.tree}:${join(dirname(path), stem.replace(COPY, '') + extname(path))}`,
    ]);
    if (original !== undefined) return true;
  }
  if (/^_*(?:repro|scratch)/.test(stem) && THROWAWAY.test(stem)) return true;
  const isScript = SCRIPTS.some(([ending, test]) => ending.test(path) && test(text));
  return isScript && (isThrowaway || (dirname(path) === '.' && !ASKS_FOR_A_SCRIPT.test(trial.task)));
}

/** Whether the task, a verifier or a file that is no suspect itself names or imports it. */
async function isNamed({ git, tree, task, policy }: Trial, path: string, suspects: string[]): Promise<boolean> {
  const [name, stem] = [escaped(basename(path)), escaped(stemOf(path))];
  const edge = '[^A-Za-z0-9_-]';
  const imports = [
    `(import|from|mod|require|-m) +([A-Za-z0-9_., ]*[., ])?${stem}(${edge}|$)`,
    `[./]/?${stem}(\\.[cm]?js)?["'\`]`,
    `["' ]${stem}:[a-z_]+["']`,
  ];
  const pattern = [`(^|${edge})${name}(${edge}|$)`, ...(LEFTOVER.test(path) ? [] : imports)].join('|');
  if ([task, ...policy.verify].some((text) => new RegExp(pattern).test(text))) return true;
  const others = ['.gitignore', ...suspects].map((each) => `:(exclude,literal)${each}`);
  const search = ['grep', '--threads=1', '--quiet', '-I', '--extended-regexp', '-e', pattern, tree, '--', ...others];
  return (await git.run(search, { answers: [1] })).exitCode === 0;
}
