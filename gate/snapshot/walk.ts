import { foldersAbove, lstatIfPresent } from '../../base/files.ts';
import { type Git, nulTerminated } from '../../base/git/git.ts';
import { isSubmodule } from '../../base/git/objects.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { Exit, Failure } from '../../base/outcome.ts';
import { type Item, isSettled, listFolder } from './disk.ts';
import type { Children, IndexFile } from './index-file.ts';
import type { Oddity, SnapshotOptions } from './snapshot.ts';

/** What a walk of the disk found besides the index's own files. */
export interface Strays {
  topmost: string[];
  /** Ignored folders that were not listed. */
  unlisted: string[];
  files: string[];
  ignored: string[];
  oddities: Oddity[];
}

/** For each tracked folder, what it held when it was last listed. It is true only while the index has the same paths. */
export type Listings = Map<string, Listing>;

export interface Listing {
  /** Absent if the folder had changed too recently for its time to prove anything. */
  changed?: number;
  mode?: number;
  folders: string[];
  strays: Item[];
  oddities: Oddity[];
}

/** Finds untracked things by walking the disk, because git lists no pipe, socket or nested `.git`. */
export class Walker {
  readonly #git: Git;
  readonly #index: IndexFile;
  readonly #listings?: Listings;
  /** Another file system that is mounted below the root may keep no times. */
  readonly #device?: number;

  constructor(git: Git, index: IndexFile, listings?: Listings) {
    this.#listings = listings;
    this.#git = git;
    this.#index = index;
    this.#device = lstatIfPresent(git.cwd)?.dev;
  }

  async strays({ keep, skip, unlisted = () => true }: SnapshotOptions): Promise<Strays> {
    const found: Strays = { topmost: [], unlisted: [], files: [], ignored: [], oddities: [] };
    let pending = this.#walkTracked(found).filter(({ path }) => !skip?.has(path));
    found.topmost = pending.map(({ path }) => path);
    const holdsKept = new Set([...(keep ?? [])].flatMap(foldersAbove));
    const mayPass = (folder: string): boolean => unlisted(folder) && !holdsKept.has(folder);

    // Each round asks git once. A folder that might go unlisted waits for the next, to learn if it is ignored.
    while (pending.length > 0) {
      const ignoredPaths = await ignoredAmong(
        this.#git,
        pending.map(({ path }) => path),
      );
      const next: Item[] = [];
      const record = ({ path, type }: Item, ignored: boolean): void => {
        if (type === 'special') found.oddities.push({ kind: 'special_file', path, ignored });
        else if (type === 'file') (ignored && !keep?.has(path) ? found.ignored : found.files).push(path);
        else if (ignored && mayPass(path)) found.unlisted.push(path);
        else enter(path, ignored);
      };
      const enter = (folder: string, ignored: boolean): void => {
        const items = this.#list(folder);
        if (!items || items.some(({ path }) => path === `${folder}/.git`)) {
          found.oddities.push({ kind: items ? 'nested_repository' : 'unreadable', path: folder, ignored });
          return;
        }
        for (const item of items) {
          if (skip?.has(item.path)) continue;
          if (ignored) record(item, true);
          else if (item.type === 'folder' && !mayPass(item.path)) enter(item.path, false);
          else next.push(item);
        }
      };
      for (const item of pending) record(item, ignoredPaths.has(item.path));
      pending = next;
    }
    return found;
  }

  #walkTracked({ oddities }: Strays): Item[] {
    const strays: Item[][] = [];
    const folders = [''];
    for (const folder of folders) {
      const listing = this.#listings ? this.#recall(folder, this.#listings) : this.#listTracked(folder);
      for (const child of listing.folders) folders.push(child);
      strays.push(listing.strays);
      oddities.push(...listing.oddities);
    }
    return strays.flat();
  }

  /** A folder's change time moves whenever it gains or loses an entry, so a second walk lists few folders. */
  #recall(folder: string, listings: Listings): Listing {
    const { ctimeMs = Number.NaN, mode, dev } = lstatIfPresent(onDisk(this.#git.cwd, folder)) ?? {};
    const known = listings.get(folder);
    if (known?.changed === ctimeMs) return known;
    const changed = isSettled(ctimeMs) && dev === this.#device ? ctimeMs : undefined;
    const listing = { changed, mode, ...this.#listTracked(folder) };
    listings.set(folder, listing);
    return listing;
  }

  #listTracked(folder: string): Listing {
    const listing: Listing = { folders: [], strays: [], oddities: [] };
    const tracked = this.#index.childrenOf(folder);
    const items = this.#list(folder, tracked);
    if (!items) listing.oddities.push({ kind: 'unreadable', path: folder, ignored: false });
    for (const item of items ?? []) {
      const { path, type } = item;
      if (path === '.git') continue;
      if (path.endsWith('/.git')) listing.oddities.push({ kind: 'nested_repository', path, ignored: false });
      else if (type === 'folder' && tracked.folders.has(nameOf(path))) listing.folders.push(path);
      else if (type !== 'folder' || !isSubmodule(this.#index.entry(path))) listing.strays.push(item);
    }
    return listing;
  }

  /** What a folder holds besides its tracked files. */
  #list(folder: string, tracked?: Children): Item[] | undefined {
    const items = listFolder(this.#git.cwd, folder, tracked?.files);
    const trap = items?.find(
      ({ path, type }) => type === 'special' && /^\.git(ignore|attributes|modules)$/.test(nameOf(path)),
    );
    if (trap) {
      const message = 'is a special file, which git would wait on for ever. Remove it.';
      throw new Failure(Exit.scope, { code: 'special_file', path: trap.path, message });
    }
    return process.platform === 'darwin' ? items?.flatMap((item) => composed(item, tracked)) : items;
  }
}

/** The paths that git's ignore rules match, tracked or not. */
export async function ignoredAmong(git: Git, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // The prefix keeps a name that starts with a colon from being read as pathspec magic.
  const input = nulTerminated(paths.map((path) => `./${path}`));
  const ignored = await git.fields(['check-ignore', '--no-index', '--stdin', '-z'], { input, answers: [1] });
  return new Set(ignored.map((path) => path.slice(2)));
}

/** macOS may list a name decomposed that git stores composed. */
function composed({ path, type }: Item, tracked?: Children): Item | [] {
  const name = nameOf(path);
  if (tracked?.folders.has(name) || tracked?.files.has(name)) return { path, type };
  return type === 'file' && tracked?.files.has(name.normalize('NFC')) ? [] : { path: path.normalize('NFC'), type };
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
