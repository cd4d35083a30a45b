import type { Change } from '../../base/git/change.ts';
import { listTree } from '../../base/git/objects.ts';
import { Globs } from '../../base/globs.ts';
import { grammarOf, readSyntax } from '../../base/syntax.ts';
import { hunksOf, isProduct } from '../probes/changed.ts';
import { ownersOf } from '../probes/spots.ts';
import { likeness } from '../probes/subject.ts';
import type { TestResult } from '../results/report.ts';
import { covers, mayDeclareTests } from '../tests/declarations.ts';
import { isFile, type Trial } from '../trial.ts';

export interface Nearness {
  /** The base's files that hold such tests, the nearest first. */
  paths: string[];
  isNear(path: string, code: string): boolean;
}

const MOST_SOURCES = 50;
const MOST_READ = 1000;
const MOST_FILES = 20;

/**
 * The protected tests that name a changed function or its class, and those whose file is named after a changed one.
 * Where tests are slow, the first kind will do if there are any.
 */
export async function testsNearChange(trial: Trial, results: TestResult[], areSlow: boolean): Promise<Nearness> {
  const sources = trial.changes.filter(({ path, before }) => isFile(before) && isProduct(path)).slice(0, MOST_SOURCES);
  if (sources.length === 0) return { paths: [], isNear: () => false };
  const names = new Set<string>();
  for (const source of sources) for (const name of await changedNames(trial, source)) names.add(name.toLowerCase());
  const nearness = (test: string): number => Math.max(...sources.map(({ path }) => likeness(path, test)));
  const namesChange = (code = ''): boolean => (code.toLowerCase().match(/\w+/g) ?? []).some((word) => names.has(word));

  const unprotect = new Globs(trial.policy.unprotect);
  const reported = [...new Set(results.map(({ file }) => file))];
  const files = (await listTree(trial.git, trial.base))
    .filter((file) => isFile(file) && mayDeclareTests(file.path) && !unprotect.matches(file.path))
    .map((file) => ({ ...file, near: nearness(file.path) }))
    .sort((a, b) => b.near - a.near)
    .slice(0, MOST_READ)
    .filter(({ path }) => reported.some((file) => covers(file, path)));
  const texts = await trial.texts(files.map(({ oid }) => oid));
  const takesWholeFiles = !areSlow || !texts.some((text) => namesChange(text));
  const isNear = (path: string, code: string): boolean => namesChange(code) || (takesWholeFiles && nearness(path) >= 3);
  const paths = files.flatMap(({ path }, at) => (isNear(path, texts[at] ?? '') ? path : []));
  return { paths: paths.slice(0, MOST_FILES), isNear };
}

/** The functions and classes around each line that the change takes out or puts in. */
async function changedNames(trial: Trial, { path, before, after }: Change): Promise<string[]> {
  const grammar = grammarOf(path);
  if (!grammar || !before || !after || !isFile(after)) return [];
  const [hunks, [old = '', now = '']] = await Promise.all([
    hunksOf(trial.git, before.oid, after.oid),
    trial.texts([before.oid, after.oid]),
  ]);
  const namesAround = async (text: string, lines: number[]): Promise<string[]> => {
    const rows = text.split('\n');
    const places = lines.map((line) => ({ row: line - 1, column: Math.max(0, rows[line - 1]?.search(/\S/) ?? 0) }));
    const found = await readSyntax(grammar, text, (root) =>
      places.flatMap((place) => ownersOf(root.descendantForPosition(place) ?? root)),
    );
    return found ?? [];
  };
  const [removed, added] = [hunks.flatMap((hunk) => hunk.removed), hunks.flatMap((hunk) => hunk.added)];
  return [...(await namesAround(old, removed)), ...(await namesAround(now, added))];
}
