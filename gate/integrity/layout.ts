import { posix } from 'node:path';
import type { Change } from '../../base/git/change.ts';
import type { Contents } from './contents.ts';
import { groupBy } from './lists.ts';

/** Git stores each entry of a folder as a mode, a name, a NUL and an id. */
const TREE_ENTRY = /(40000|1[026]0[067][045][045]) ([^\0/]+)\0/g;
const MOST_FOLDERS = 5000;

interface FolderEntry {
  path: string;
  isFolder: boolean;
}

/** Which files the base and the candidate have, read only as far as a question needs. */
export class Layout {
  /** The new files that may bear on the checks. */
  readonly created: string[];
  readonly #deleted: Set<string>;
  readonly #createdIn: Map<string, Change[]>;
  readonly #contents: Contents;
  readonly #parsed = new Map<string, FolderEntry[]>();

  constructor(judged: Change[], all: Change[], contents: Contents) {
    this.created = judged.flatMap(({ path, before }) => (before ? [] : path));
    this.#deleted = new Set(all.flatMap(({ path, after }) => (after ? [] : path)));
    this.#contents = contents;
    this.#createdIn = groupBy(all, ({ path, before }) => (before ? [] : posix.dirname(path)));
  }

  /** Those of these files and folders that the base has. Folders are read, since many questions share them. */
  async inBase(paths: string[]): Promise<string[]> {
    await this.#load(paths.map((path) => posix.dirname(path)));
    return paths.filter((path) => this.#entries(posix.dirname(path)).some((entry) => entry.path === path));
  }

  /** Those of these files that the base has and the candidate keeps. */
  async kept(paths: string[]): Promise<string[]> {
    return this.inBase(paths.filter((path) => !this.#deleted.has(path)));
  }

  deletesFileNamed(name: string): boolean {
    return [...this.#deleted].some((path) => posix.basename(path) === name);
  }

  /** The names in a folder of the candidate. */
  async namesIn(folder: string): Promise<string[]> {
    await this.#load([folder]);
    const kept = this.#entries(folder).filter(({ path }) => !this.#deleted.has(path));
    return [...kept, ...(this.#createdIn.get(folder) ?? [])].map(({ path }) => posix.basename(path));
  }

  /** The base's files in and below a folder, with one read for each level. */
  async filesBelow(folder: string): Promise<string[]> {
    let files: string[] = [];
    for (let level = [folder], read = 0; level.length > 0 && read < MOST_FOLDERS; read += level.length) {
      await this.#load(level);
      const entries = level.flatMap((each) => this.#entries(each));
      files = files.concat(entries.flatMap(({ path, isFolder }) => (isFolder ? [] : path)));
      level = entries.flatMap(({ path, isFolder }) => (isFolder ? path : []));
    }
    return files;
  }

  async baseTexts(paths: string[]): Promise<string[]> {
    await this.#contents.load([], paths);
    return paths.map((path) => this.#contents.atBase(path) ?? '');
  }

  #load(folders: string[]): Promise<void> {
    return this.#contents.load([], folders.map(treeName));
  }

  /** Of a folder that has been loaded. */
  #entries(folder: string): FolderEntry[] {
    const entries = this.#parsed.get(folder) ?? entriesOf(folder, this.#contents.atBase(treeName(folder)) ?? '');
    this.#parsed.set(folder, entries);
    return entries;
  }
}

function entriesOf(folder: string, tree: string): FolderEntry[] {
  return [...tree.matchAll(TREE_ENTRY)].map(([, mode, name = '']) => ({
    path: posix.join(folder, name),
    isFolder: mode === '40000',
  }));
}

function treeName(folder: string): string {
  return folder === '.' ? '' : folder;
}
