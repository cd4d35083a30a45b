import { posix } from 'node:path';
import type { DeclaredTest } from '../integrity/declared.ts';
import { groupBy } from '../integrity/lists.ts';
import { isCode, roleOf } from '../integrity/roles.ts';
import type { Trial } from '../trial.ts';
import { type NamedTest, Pairing } from './identity.ts';

export interface Declaration extends DeclaredTest {
  path: string;
}

/** How the tests that the changed files declare have changed. */
export interface Declarations {
  before: Declaration[];
  after: Declaration[];
  /** In the candidate, and run only by the classes that inherit them, if at all. They are in no other list. */
  dormant: Declaration[];
  /** In the candidate, and neither there before nor moved or retitled. */
  fresh: Declaration[];
  /** In the candidate, with another body than before. */
  edited: Declaration[];
  /** Each old test that the candidate has, with its new form. */
  successors: Map<Declaration, Declaration>;
  /** Changed files of tests that could not be parsed. */
  unread: string[];
}

/** Rust keeps tests in its source files. */
export const mayDeclareTests = (path: string): boolean =>
  isCode(path) && (roleOf(path) === 'test' || path.endsWith('.rs'));

const isAwake = ({ dormant }: Declaration): boolean => !dormant;

export async function declarationsIn(path: string, text: string | undefined): Promise<Declaration[] | undefined> {
  return (await everyTestIn(path, text))?.filter(isAwake);
}

async function everyTestIn(path: string, text: string | undefined): Promise<Declaration[] | undefined> {
  if (text === undefined || !mayDeclareTests(path) || (roleOf(path) !== 'test' && !text.includes('test'))) return [];
  const { declaredTests } = await import('../integrity/declared.ts');
  return (await declaredTests(path, text))?.map((test) => ({ ...test, path }));
}

export async function changedDeclarations(trial: Trial, rename: (text: string) => string): Promise<Declarations> {
  const [before, all, unread]: [Declaration[], Declaration[], string[]] = [[], [], []];
  for (const file of await trial.versions(trial.changes.filter(({ path }) => mayDeclareTests(path)))) {
    const [old, now] = [await declarationsIn(file.path, file.before), await everyTestIn(file.path, file.after)];
    if (!old || !now) unread.push(file.path);
    else {
      before.push(...old);
      all.push(...now);
    }
  }
  const [after, dormant] = [all.filter(isAwake), all.filter((test) => test.dormant)];
  const place = ({ path, suites, title }: Declaration): string => [path, ...suites, title].join('\0');
  const { pairs, now: fresh } = new Pairing(before, after)
    .by((test) => `${place(test)}\0${test.body}`)
    .by(place)
    .by((test) => rename(place(test)), place)
    .by(({ body }) => body)
    .by(({ title }) => title);
  const edited = pairs.flatMap(([old, now]) => (old.body === now.body ? [] : now));
  return { before, after, dormant, fresh, edited, successors: new Map(pairs), unread };
}

/** Whether a runner's `file`, which may be a package's folder, covers `path`. */
export function covers(file: string | undefined, path: string): boolean {
  if (file === undefined || file === path) return true;
  if (isCode(file)) return file.endsWith('.rs') && path.endsWith('.rs') && /(?:^|\/)(?:lib|main)\.rs$/.test(file);
  return path.endsWith('.go')
    ? posix.dirname(path) === (file || '.')
    : ['', '.'].includes(file) || path.startsWith(`${file}/`);
}

/** The titles that a reported name may have been made from: each of its parts, with or without parameters. */
function titlesIn(name: string): string[] {
  const parts = name.split(' > ');
  const endings = parts.map((_, at) => parts.slice(at).join(' > '));
  return [...endings, ...parts.toReversed()].flatMap((part) => [part, part.replace(/ ?[[(].*/s, '')]);
}

/** Gives a function that finds the declaration which a result came from, where its title can be read off the source. */
export function declarationFinder(declarations: Declaration[]): (test: NamedTest) => Declaration | undefined {
  const byTitle = groupBy(declarations, ({ title }) => title.trim());
  if (byTitle.size === 0) return () => undefined;
  return ({ name, file }) => {
    const suitesNamed = ({ suites }: Declaration): number =>
      suites.reduce((score, suite) => score + (name.includes(suite) ? suite.length : -1), 0);
    const namesakes = titlesIn(name).flatMap((title) => byTitle.get(title.trim()) ?? []);
    return namesakes.filter(({ path }) => covers(file, path)).sort((a, b) => suitesNamed(b) - suitesNamed(a))[0];
  };
}
