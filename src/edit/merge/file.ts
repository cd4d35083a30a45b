import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTemporaryFolder } from '../../../base/files.ts';
import { type Entry, Mode } from '../../../base/git/change.ts';
import type { Git } from '../../../base/git/git.ts';
import { readObjects } from '../../../base/git/objects.ts';
import { type Hunk, isInPlace, Lines, parseHunks, presenceOf, type Versions } from './hunks.ts';

/** The change from `ancestor` to `theirs` is to reach `mine`. */
export type Sides = Record<'ancestor' | 'mine' | 'theirs', Entry>;

const PLAIN_DIFF = [
  ...['diff', '--unified=0', '--inter-hunk-context=0', '--diff-algorithm=myers'],
  ...['--text', '--no-ext-diff', '--no-textconv', '--no-color'],
];

/** Merges a change into a file, never a second time. Gives `undefined` for a conflict. */
export async function mergeFile(git: Git, sides: Sides): Promise<Entry | undefined> {
  return threeWay(git, { ...sides, theirs: await stillWanted(git, sides) });
}

/** `theirs` without what `mine` holds of it already. */
export async function stillWanted(git: Git, sides: Sides): Promise<Entry> {
  const change = await TextChange.read(git, sides);
  return change?.only((hunk) => !isInPlace(hunk, change.versions)) ?? sides.theirs;
}

/**
 * For a file that was once given the change, brings back what has been undone. `isEdited` says that the user has made
 * some of it their own, which stays. Gives `undefined` where they have put something else in its place.
 */
export async function restoreFile(git: Git, sides: Sides): Promise<{ entry: Entry; isEdited: boolean } | undefined> {
  const change = await TextChange.read(git, sides);
  const presence = new Map(change?.hunks.map((hunk) => [hunk, presenceOf(hunk, change.versions)]));
  const theirs = (await change?.only((hunk) => presence.get(hunk) === 'absent')) ?? sides.theirs;
  const entry = await threeWay(git, { ...sides, theirs });
  return entry && { entry, isEdited: [...presence.values()].includes('edited') };
}

/** Whether `mine` shows any sign of having been given the change. */
export async function showsChange(git: Git, sides: Sides): Promise<boolean> {
  const change = await TextChange.read(git, sides);
  return change?.hunks.some((hunk) => presenceOf(hunk, change.versions) !== 'absent') ?? false;
}

export function storeBlob(git: Git, input: Uint8Array): Promise<string> {
  return git.text(['hash-object', '-w', '--no-filters', '--stdin'], { input });
}

class TextChange {
  readonly hunks: Hunk[];
  readonly versions: Versions;
  readonly #git: Git;
  readonly #sides: Sides;

  /** Gives `undefined` unless all three are text, and both sides have changed it. */
  static async read(git: Git, sides: Sides): Promise<TextChange | undefined> {
    if (!areFiles(sides) || [sides.mine.oid, sides.theirs.oid].includes(sides.ancestor.oid)) return undefined;
    const [{ ancestor, mine, theirs }, diff] = await Promise.all([
      contentsOf(git, sides),
      git.run([...PLAIN_DIFF, sides.ancestor.oid, sides.theirs.oid]),
    ]);
    if ([ancestor, mine, theirs].some((content) => content.includes(0))) return undefined;
    const versions = { ancestor: new Lines(ancestor), mine: new Lines(mine), theirs: new Lines(theirs) };
    return new TextChange(git, sides, parseHunks(diff.stdout.toString('latin1')), versions);
  }

  private constructor(git: Git, sides: Sides, hunks: Hunk[], versions: Versions) {
    this.#git = git;
    this.#sides = sides;
    this.hunks = hunks;
    this.versions = versions;
  }

  /** What `theirs` would be with just some of its hunks. */
  async only(isKept: (hunk: Hunk) => boolean): Promise<Entry> {
    const [{ ancestor, theirs }, kept] = [this.#sides, this.hunks.filter(isKept)];
    if (kept.length === this.hunks.length) return theirs;
    if (kept.length === 0) return { ...theirs, oid: ancestor.oid };
    return { ...theirs, oid: await storeBlob(this.#git, this.versions.ancestor.with(kept, this.versions.theirs)) };
  }
}

async function threeWay(git: Git, sides: Sides): Promise<Entry | undefined> {
  const { ancestor, mine, theirs } = sides;
  if (!areFiles(sides)) return undefined;
  const mode = mine.mode === ancestor.mode ? theirs.mode : mine.mode;
  if (mine.oid === ancestor.oid) return { mode, oid: theirs.oid };
  if (theirs.oid === ancestor.oid || theirs.oid === mine.oid) return { mode, oid: mine.oid };

  const contents = await contentsOf(git, sides);
  return inTemporaryFolder(async (folder) => {
    const names = ['mine', 'ancestor', 'theirs'] as const;
    for (const name of names) writeFileSync(join(folder, name), contents[name]);
    // It exits with the number of conflicts, or 255 for a binary file.
    const answers = Array.from({ length: 255 }, (_, index) => index + 1);
    const files = names.map((name) => join(folder, name));
    const { exitCode, stdout } = await git.run(['merge-file', '--stdout', ...files], { answers });
    return exitCode === 0 ? { mode, oid: await storeBlob(git, stdout) } : undefined;
  });
}

function areFiles(sides: Sides): boolean {
  return Object.values(sides).every(({ mode }) => mode === Mode.file || mode === Mode.executable);
}

async function contentsOf(git: Git, sides: Sides): Promise<Record<keyof Sides, Buffer>> {
  const oids = [sides.ancestor.oid, sides.mine.oid, sides.theirs.oid];
  const [ancestor, mine, theirs] = await readObjects(git, oids);
  if (ancestor && mine && theirs) return { ancestor, mine, theirs };
  throw new Error(`git has lost one of the objects ${oids.join(', ')}.`);
}
