import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { inTemporaryFolder } from '../../../base/files.ts';
import { type Entry, Mode } from '../../../base/git/change.ts';
import type { Git } from '../../../base/git/git.ts';
import type { Blobs } from './blobs.ts';
import { areApart, type Hunk, isInPlace, Lines, presenceOf, replaced, type Versions } from './hunks.ts';

/** The change from `ancestor` to `theirs` is to reach `mine`. */
export type Sides = Record<'ancestor' | 'mine' | 'theirs', Entry>;

type Contents = Record<keyof Sides, Buffer>;

/** For the files that need a process of their own. */
const inTurn = pLimit(4);

/** Merges a change into a file, never a second time. Gives `undefined` for a conflict. */
export async function mergeFile(blobs: Blobs, sides: Sides): Promise<Entry | undefined> {
  return threeWay(blobs, { ...sides, theirs: await stillWanted(blobs, sides) });
}

/** `theirs` without what `mine` holds of it already. */
export async function stillWanted(blobs: Blobs, sides: Sides): Promise<Entry> {
  const change = await TextChange.read(blobs, sides);
  return change?.only((hunk) => !isInPlace(hunk, change.versions)) ?? sides.theirs;
}

/**
 * For a file that was once given the change, brings back what has been undone. `isEdited` says that the user has made
 * some of it their own, which stays. Gives `undefined` where they have put something else in its place.
 */
export async function restoreFile(
  blobs: Blobs,
  sides: Sides,
): Promise<{ entry: Entry; isEdited: boolean } | undefined> {
  const change = await TextChange.read(blobs, sides);
  const presence = new Map(change?.hunks.map((hunk) => [hunk, presenceOf(hunk, change.versions)]));
  const theirs = (await change?.only((hunk) => presence.get(hunk) === 'absent')) ?? sides.theirs;
  const entry = await threeWay(blobs, { ...sides, theirs });
  return entry && { entry, isEdited: [...presence.values()].includes('edited') };
}

/** Whether `mine` shows any sign of having been given the change. */
export async function showsChange(blobs: Blobs, sides: Sides): Promise<boolean> {
  const change = await TextChange.read(blobs, sides);
  return change?.hunks.some((hunk) => presenceOf(hunk, change.versions) !== 'absent') ?? false;
}

class TextChange {
  readonly hunks: Hunk[];
  readonly versions: Versions;
  readonly #blobs: Blobs;
  readonly #sides: Sides;
  readonly #contents: Contents;

  /** Gives `undefined` unless all three are text, and both sides have changed it. */
  static async read(blobs: Blobs, sides: Sides): Promise<TextChange | undefined> {
    if (!areFiles(sides) || [sides.mine.oid, sides.theirs.oid].includes(sides.ancestor.oid)) return undefined;
    const contents = await contentsOf(blobs, sides);
    if (!areText(contents)) return undefined;
    return new TextChange(blobs, sides, contents, await blobs.hunks([sides.ancestor.oid, sides.theirs.oid]));
  }

  private constructor(blobs: Blobs, sides: Sides, contents: Contents, hunks: Hunk[]) {
    const { ancestor, mine, theirs } = contents;
    this.#blobs = blobs;
    this.#sides = sides;
    this.#contents = contents;
    this.hunks = hunks;
    this.versions = { ancestor: new Lines(ancestor), mine: new Lines(mine), theirs: new Lines(theirs) };
  }

  /** What `theirs` would be with just some of its hunks. */
  async only(isKept: (hunk: Hunk) => boolean): Promise<Entry> {
    const [{ ancestor, theirs }, kept] = [this.#sides, this.hunks.filter(isKept)];
    if (kept.length === this.hunks.length) return theirs;
    if (kept.length === 0) return { ...theirs, oid: ancestor.oid };
    const replacements = kept.map((hunk) => ({ ...hunk, source: this.#contents.theirs }));
    return { ...theirs, oid: await this.#blobs.store(replaced(this.#contents.ancestor, replacements)) };
  }
}

/** What `git merge-file` gives, or `undefined` for a conflict. */
export async function threeWay(blobs: Blobs, sides: Sides): Promise<Entry | undefined> {
  const { ancestor, mine, theirs } = sides;
  if (!areFiles(sides)) return undefined;
  const mode = mine.mode === ancestor.mode ? theirs.mode : mine.mode;
  if (mine.oid === ancestor.oid) return { mode, oid: theirs.oid };
  if (theirs.oid === ancestor.oid || theirs.oid === mine.oid) return { mode, oid: mine.oid };

  const contents = await contentsOf(blobs, sides);
  const merged = (await mergeApart(blobs, sides, contents)) ?? (await inTurn(mergeByGit, blobs.git, contents));
  return merged && { mode, oid: await blobs.store(merged) };
}

/** Changes that do not touch each other are simply both made, which spares a process for each file. */
async function mergeApart(blobs: Blobs, sides: Sides, contents: Contents): Promise<Buffer | undefined> {
  if (!areText(contents)) return undefined;
  const changesOf = async (side: keyof Sides) =>
    (await blobs.mergeHunks([sides.ancestor.oid, sides[side].oid])).map((hunk) => ({
      ...hunk,
      source: contents[side],
    }));
  const both = (await Promise.all([changesOf('mine'), changesOf('theirs')])).flat().sort((a, b) => a.at - b.at);
  return areApart(both) ? replaced(contents.ancestor, both) : undefined;
}

function mergeByGit(git: Git, contents: Contents): Promise<Buffer | undefined> {
  return inTemporaryFolder(async (folder) => {
    const names = ['mine', 'ancestor', 'theirs'] as const;
    for (const name of names) writeFileSync(join(folder, name), contents[name]);
    // It exits with the number of conflicts, or 255 for a binary file.
    const answers = Array.from({ length: 255 }, (_, index) => index + 1);
    const files = names.map((name) => join(folder, name));
    const { exitCode, stdout } = await git.run(['merge-file', '--stdout', ...files], { answers });
    return exitCode === 0 ? stdout : undefined;
  });
}

function areFiles(sides: Sides): boolean {
  return Object.values(sides).every(({ mode }) => mode === Mode.file || mode === Mode.executable);
}

function areText(contents: Contents): boolean {
  return Object.values(contents).every((content) => !content.includes(0));
}

async function contentsOf(blobs: Blobs, sides: Sides): Promise<Contents> {
  const read = (side: keyof Sides): Promise<Buffer> => blobs.read(sides[side].oid);
  const [ancestor, mine, theirs] = await Promise.all([read('ancestor'), read('mine'), read('theirs')]);
  return { ancestor, mine, theirs };
}
