import { posix } from 'node:path';
import { listTree } from '../../base/git/objects.ts';
import { groupBy } from '../integrity/lists.ts';
import { isFile, type Trial } from '../trial.ts';
import { isGenerated, isProduct } from './changed.ts';
import type { Source } from './instrument.ts';
import { languageOf } from './languages/index.ts';
import { chooseProbes, interleave } from './order.ts';
import type { Spot } from './spots.ts';

/** The code of some tests. */
export interface TestText {
  path: string;
  text: string;
}

/** The source that some tests are most likely about, the likeliest first. */
export interface Subject {
  sources: Source[];
  /** Whether that is all of the product in their language. */
  isWhole: boolean;
  /** The words of the tests' code. */
  words: Set<string>;
  /** Those of them that stand outside its strings. */
  names: Set<string>;
  /** Its strings, without their quotes. */
  strings: Set<string>;
}

const MOST_READ = 1500;
const MOST_FILES = 24;
const MOST_CHARACTERS = 300_000;
const STRING = /(["'`])((?:\\.|(?!\1)[^\\\n])*)\1/g;
const DEFINITION =
  /\b(?:function\*?|def|func(?: \([^)]*\))?|fn|class|struct|const|impl) +(\w+)|^[ \t]+(?:async |static |get )*(\w+)\([^()]*\)[^;\n]*\{$/gm;

export async function subjectOf(trial: Trial, tests: TestText[]): Promise<Subject> {
  const code = tests.map(({ text }) => text).join('\n');
  const [words, names] = [new Set(code.match(/\w+/g)), new Set(code.replace(STRING, ' ').match(/\w+/g))];
  const languages = new Set(tests.flatMap(({ path }) => languageOf(path) ?? []));
  const isSpoken = (path: string): boolean => [...languages].some((language) => language === languageOf(path));
  const nearness = (path: string): number => Math.max(...tests.map((test) => likeness(path, test.path)));
  const files = (await listTree(trial.git, trial.tree))
    .filter((file) => isFile(file) && isSpoken(file.path) && isProduct(file.path))
    .map((file) => ({ ...file, near: nearness(file.path) }))
    .sort((a, b) => b.near - a.near);

  const texts = await trial.texts(files.slice(0, MOST_READ).map(({ oid }) => oid));
  const read = files.slice(0, MOST_READ).map((file, at) => {
    const text = texts[at] ?? '';
    const defined = [...text.matchAll(DEFINITION)].map(([, name, method]) => name ?? method ?? '');
    return { ...file, text, named: [...new Set(defined)].filter((name) => words.has(name)) };
  });
  // A name that many files define says little of any.
  const definers = groupBy(
    read.flatMap(({ named }) => named),
    (name) => name,
  );
  const score = ({ named, near }: (typeof read)[number]): number =>
    near + named.reduce((sum, name) => sum + 2 / (definers.get(name)?.length ?? 1), 0);

  const sources: Source[] = [];
  let characters = 0;
  for (const { path, text, mode } of read.sort((a, b) => score(b) - score(a))) {
    if (sources.length === MOST_FILES) break;
    if (isGenerated(text) || (sources.length > 0 && characters + text.length > MOST_CHARACTERS)) continue;
    characters += text.length;
    sources.push({ path, text, mode });
  }
  return { sources, words, names, strings: new Set(stringsIn(code)), isWhole: sources.length === files.length };
}

/** How alike a source's path and a test's are: by name above all, then by the folders that they share. */
export function likeness(source: string, test: string): number {
  const [ours, theirs] = [source, test].map((path) => posix.dirname(path).split('/')) as [string[], string[]];
  const shared = ours.filter((folder) => theirs.includes(folder)).length;
  return 3 * Number(stemOf(source) === stemOf(test)) + shared / Math.max(ours.length, theirs.length);
}

function stemOf(path: string): string {
  const stem = posix
    .basename(path)
    .replace(/\..*/, '')
    .replace(/^_+|^tests?[_-]|[_-](?:tests?|spec)$/g, '');
  return /^(?:index|mod|init__)$/.test(stem) ? posix.basename(posix.dirname(path)) : stem.toLowerCase();
}

/** The function that the spot is in, or for a constructor, its class. */
export function ownerOf({ owners }: Spot): string | undefined {
  return owners.find((name) => !/^(?:constructor|__\w+__)$/.test(name));
}

export function functionOf({ path, owners }: Spot): string {
  return `${owners.join()} ${path}`;
}

export function isNamed(spot: Spot, { words }: Subject): boolean {
  return words.has(ownerOf(spot) ?? '');
}

/**
 * Of the spots that some tests reach, those that they are about: in the functions that they call, or for tests that come
 * in another way, such as a command line, where the source has one of their strings.
 */
export function aimedAt(spots: Spot[], subject: Subject): Spot[] {
  const rows = new Map(subject.sources.map(({ path, text }) => [path, text.split('\n')]));
  const isCalled = (spot: Spot): boolean => subject.names.has(ownerOf(spot) ?? '');
  const isQuoted = ({ path, line }: Spot): boolean =>
    stringsIn(rows.get(path)?.[line - 1] ?? '').some((text) => subject.strings.has(text));
  const ways = [isCalled, isQuoted, (spot: Spot) => isNamed(spot, subject)];
  return ways.map((way) => spots.filter(way)).find(({ length }) => length > 0) ?? [];
}

function stringsIn(code: string): string[] {
  return [...code.matchAll(STRING)].flatMap(([, , text = '']) => (/(?<!\\)[a-z]/i.test(text) ? text : []));
}

/** Takes from each function in turn, and its returned values first, since those tell most about a test. */
export function acrossFunctions(spots: Spot[]): Spot[] {
  const functions = groupBy(chooseProbes(spots), functionOf).values();
  const lastResultFirst = (probes: Spot[]): Spot[] => {
    const result = probes.findLast(({ kind }) => kind === 'result');
    return result ? [result, ...probes.filter((probe) => probe !== result)] : probes;
  };
  return interleave([...functions].map(lastResultFirst));
}
