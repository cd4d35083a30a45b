import { posix } from 'node:path';
import type { Change } from '../../base/git/change.ts';
import { Globs } from '../../base/globs.ts';
import { isDocument } from '../documents.ts';
import { belongsToTests, isCode, roleOf } from '../integrity/roles.ts';
import type { Trial } from '../trial.ts';

// A library's own modules are also used by tests alone, so where a file lies must speak against its being the product.
const HELPER = /^(?:support|tools|helpers|testing|test[-_]?(?:utils?|helpers?|support|kit|lib))\//i;
const SAMPLE =
  /(?:^|\/)(?:examples?|samples?|cases|vectors|baselines?|references?|outputs?|corpus)\/|expected|golden|snapshot/i;

/** Each costs a search of the whole tree. */
const MOST_SEARCHED = 20;

const wordsOf = (path: string): string => ` ${posix.parse(path).name.replace(/[._-]/g, ' ')} `.toLowerCase();

/** The changed helpers and expected values that lie outside the tests' folders, although only tests use them. */
export async function outlyingChecks(trial: Trial): Promise<Change[]> {
  const unprotect = new Globs(trial.policy.unprotect);
  const outlying = trial.changes
    .filter(({ path, before }) => before && !roleOf(path) && !isDocument(path) && !unprotect.matches(path))
    .filter(({ path }) => HELPER.test(path) || (!isCode(path) && (SAMPLE.test(path) || path.startsWith('data/'))));
  const found: Change[] = [];
  for (const change of outlying.slice(0, MOST_SEARCHED))
    if (await (isCode(change.path) ? isHelper : isExpectation)(trial, change.path)) found.push(change);
  return found;
}

/** A tool that has tests named after it is their subject. */
async function isHelper(trial: Trial, path: string): Promise<boolean> {
  const { dir, name } = posix.parse(path);
  const folder = posix.basename(dir);
  const imports = [`${folder}/${name}`, `${folder}.${name}`, `${folder} import ${name}`];
  const users = (await codeNaming(trial, imports)).filter((user) => user !== path);
  const isNamesake = (user: string): boolean => wordsOf(user).includes(wordsOf(path));
  return users.length > 0 && users.every(belongsToTests) && !users.some(isNamesake);
}

async function isExpectation(trial: Trial, path: string): Promise<boolean> {
  const folder = SAMPLE.test(path) && path.includes('/') ? [posix.dirname(path)] : [];
  const names = [posix.basename(path), ...folder.flatMap((name) => [`${name}/`, `${name}'`, `${name}"`])];
  const readers = (await codeNaming(trial, names)).filter((reader) => belongsToTests(reader) || !SAMPLE.test(reader));
  for (const reader of readers) {
    // Other data that a test reads for itself may well be what it tests.
    const servesTests = belongsToTests(reader)
      ? SAMPLE.test(path) || HELPER.test(path)
      : HELPER.test(reader) && (await isHelper(trial, reader));
    if (!servesTests) return false;
  }
  return readers.length > 0;
}

async function codeNaming({ git, base }: Trial, names: string[]): Promise<string[]> {
  const search = ['grep', '-z', '-l', '-I', '--no-color', '--fixed-strings', '-f', '-', base];
  const found = await git.fields(search, { input: names.join('\n'), answers: [1] });
  return found.map((name) => name.slice(base.length + 1)).filter(isCode);
}
