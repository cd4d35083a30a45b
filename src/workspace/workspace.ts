import { existsSync, mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { foldersAbove, isWithin, lstatIfPresent, removeTree, sha256 } from '../../base/files.ts';
import { type Change, sameEntry } from '../../base/git/change.ts';
import type { Git } from '../../base/git/git.ts';
import { diffTrees, isSubmodule, listTree } from '../../base/git/objects.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import type { Conventions } from '../../base/git/repository.ts';
import { type Failure, messageOf, prerequisiteError } from '../../base/outcome.ts';
import { plainName } from '../../base/sandbox/plain-path.ts';
import { isAttributesFile } from '../../gate/snapshot/attributes.ts';
import { Checkout } from '../../gate/snapshot/checkout.ts';
import { statWithin } from '../../gate/snapshot/disk.ts';
import { mutationsSince } from '../../gate/snapshot/mutations.ts';
import type { Snapshot } from '../../gate/snapshot/snapshot.ts';
import type { Listings } from '../../gate/snapshot/walk.ts';
import { readCached, writeStored } from '../state/stored.ts';
import { haveOwnAttributes } from './attributes.ts';
import { requireLfs } from './lfs.ts';
import { readListings, writeListings } from './listings.ts';
import { leaseSlot, releaseSlot, slotsOf } from './pool.ts';
import { isSpared, NO_PROVISIONS, type Provisions, removeAllBut, restoreSharedFolders } from './provisions.ts';

/** What a workspace needs of a repository, read before any worker starts. */
export interface Origin {
  root: string;
  commonDir: string;
  conventions: Conventions;
}

export interface LayOptions {
  /** Spares a snapshot that the caller has just taken. */
  current?: Snapshot;
  /** Leaves unchanged files as the base's attributes made them, so that no conversion of ours looks like an edit. */
  forWorker?: boolean;
}

/** `contents.json` says what the files were last set to. It is absent while they are in between. */
const ContentsSchema = z.object({
  version: z.literal(1),
  tree: z.string(),
  conventions: z.string(),
  reused: z.boolean(),
});

/** `since` is when they were set. */
type Contents = z.infer<typeof ContentsSchema> & { since: number };

/** Beyond this many files with new times, it pays to rewrite the index rather than to read them at each snapshot. */
const MOST_TOUCHED = 200;

/** Files that are there already keep their name. */
function rootIn(slot: string, origin: Origin): string {
  const named = join(slot, 'files', basename(origin.root));
  return existsSync(named) ? named : join(slot, 'files', plainName(basename(origin.root)));
}

/** A leased folder of working files that can be set, exactly and cheaply, to any tree. It is not a git worktree. */
export class Workspace {
  /** Holds `root`, and beside it, out of the sandbox's reach, our index and notes. */
  readonly slot: string;
  readonly root: string;
  readonly index: string;
  provisions: Provisions = NO_PROVISIONS;
  /** How the tree that was last laid differs from the base. */
  laid: Change[] = [];
  readonly #origin: Origin;
  #checkout?: Checkout;
  #listings: Listings = new Map();

  /** Whether the job still holds a workspace with its files, which the user may have deleted. */
  static isKept(job: string, origin: Origin): boolean {
    return slotsOf(job).some((slot) => existsSync(rootIn(slot, origin)));
  }

  /** Workspaces are reused only for the same checkout and `setup` commands. A job gets back one that it still holds. */
  constructor(job: string, { origin, setup }: { origin: Origin; setup: string[] }) {
    this.slot = leaseSlot(job, origin.commonDir, 'edit', [basename(origin.root), ...setup]);
    this.root = rootIn(this.slot, origin);
    this.index = join(this.slot, 'index');
    this.#origin = origin;
  }

  /** What snapshots pass over. */
  get spared(): ReadonlySet<string> {
    return this.provisions.spared;
  }

  /** The files that `lay` last added to the base. */
  get added(): string[] {
    return this.laid.flatMap(({ path, before, after }) => (before || isSubmodule(after) ? [] : path));
  }

  /** The files, seen against the tree that they were reset to. */
  get checkout(): Checkout {
    if (!this.#checkout) throw new Error('The workspace has no base yet.');
    return this.#checkout;
  }

  /** Takes up files that were reset to `tree` earlier, with whatever has been done to them since. */
  reopen(tree: string, listings: Listings = new Map()): Checkout {
    this.#listings = listings;
    this.#checkout?.close();
    this.#checkout = new Checkout({
      ...this.#origin,
      root: this.root,
      tree,
      index: this.index,
      listingsFor: () => listings,
    });
    return this.#checkout;
  }

  /** Makes the files exactly `tree`, apart from `spared`. Gives whether the earlier files could be reused. */
  async reset(tree: string, { cold = false } = {}): Promise<boolean> {
    this.laid = [];
    const notes = join(this.slot, 'contents.json');
    const conventions = sha256(JSON.stringify([this.root, this.#origin.conventions]));
    const [earlier, since = 0] = [readCached(notes, ContentsSchema), lstatIfPresent(notes)?.mtimeMs];
    const listings = readListings(join(this.slot, 'listings.json'));
    for (const file of [notes, join(this.slot, 'listings.json')]) rmSync(file, { force: true });
    // Whatever keeps the old files from being reused, starting afresh is the cure.
    const warm =
      !cold &&
      earlier?.conventions === conventions &&
      (await this.#move({ ...earlier, since }, tree, listings).catch(() => false));
    if (!warm) {
      for (const path of [join(this.slot, 'files'), this.index, `${this.index}.lock`]) removeTree(path);
      mkdirSync(this.root, { recursive: true });
      this.provisions = NO_PROVISIONS;
      await this.#readTree(tree).catch((error: unknown) => {
        throw /cannot read object|unable to read sha1/.test(messageOf(error)) ? objectsMissing(tree) : error;
      });
      await requireLfs(this.#git, this.#origin.conventions);
    }
    writeStored(notes, { version: 1, tree, conventions, reused: warm }, { durable: false });
    return warm;
  }

  /**
   * Makes the files exactly `tree`, at a cost that follows its difference from the base. Touched files are written
   * afresh from git, even where it sees no change, as in line endings that it converts. So they hold the very bytes
   * that would land. Gives false if only a cold `reset` can do it.
   */
  async lay(tree: string, { current, forWorker }: LayOptions = {}): Promise<boolean> {
    const { checkout } = this;
    const [snapshot, wanted] = await Promise.all([
      current ?? this.snapshot(),
      diffTrees(checkout.git, checkout.tree, tree),
    ]);
    if (checkout.indexIsDamaged || !this.#clear(snapshot)) return false;
    const undone = [...snapshot.changes, ...snapshot.touched].map(({ path, before }) => ({ path, after: before }));
    const restyled = await this.#restyledBy(wanted);
    // Written first, they come under the base's attributes.
    if (forWorker && restyled.length > 0) await checkout.write(undone.splice(0));
    const writes = new Map([...undone, ...(forWorker ? [] : restyled), ...wanted].map((each) => [each.path, each]));
    const stat = statWithin(this.root);
    for (const { path } of wanted) if (stat(path)) removeTree(onDisk(this.root, path));
    for (const { path, after } of wanted) if (!after) removeEmptyFolders(this.root, path);
    await checkout.write([...writes.values()]);
    this.laid = wanted;
    return true;
  }

  snapshot(): Promise<Snapshot> {
    return this.checkout.snapshot({ skip: this.spared, store: false });
  }

  /** Gives a way to ask which of the laid tree's own files have changed since. What else appears is no part of it. */
  async watch(tree: string): Promise<() => Promise<string[]>> {
    const { checkout, spared } = this;
    const before = await this.#asLaid();
    return async () => {
      const mutated = await mutationsSince(before, checkout, spared);
      const files = new Set(mutated.length > 0 ? (await listTree(checkout.git, tree)).map(({ path }) => path) : []);
      const folders = new Set(['.', ...[...files].flatMap(foldersAbove)]);
      // A file above a path is a submodule.
      return mutated.filter(
        (path) => folders.has(path) || [path, ...foldersAbove(path)].some((part) => files.has(part)),
      );
    };
  }

  /** Stops counting as touched the files that only got new times, as when an installer hard-links them. */
  async settle(): Promise<void> {
    await this.#git.run(['update-index', '-q', '--ignore-submodules', '--refresh']);
    this.reopen(this.checkout.tree, this.#listings);
  }

  /** Keeps the lease, so that the files stay as they are. */
  close(): void {
    this.#checkout?.close();
    this.#checkout = undefined;
  }

  release(poolSize: number): void {
    writeListings(join(this.slot, 'listings.json'), this.#listings);
    this.close();
    releaseSlot(this.slot, poolSize);
  }

  /** git with our own index, which describes the base. */
  get #git(): Git {
    return this.checkout.git.with({ GIT_INDEX_FILE: this.index });
  }

  /** What a snapshot would show just after `lay`, at a cost that follows the tree's difference from the base. */
  async #asLaid(): Promise<Pick<Snapshot, 'changes' | 'oddities'>> {
    const { checkout, laid, spared } = this;
    if (laid.some(({ path, before, after }) => isAttributesFile(path) || isSubmodule(before) || isSubmodule(after)))
      return checkout.snapshot({ keep: new Set(this.added), skip: spared, store: false });
    const stored = await checkout.read(laid);
    const changes = laid.map(({ path, before }) => ({ path, before, after: stored.get(path) }));
    return {
      changes: changes.filter(
        ({ path, before, after }) => !sameEntry(before, after) && !isSpared(this.provisions, path),
      ),
      oddities: [],
    };
  }

  /** The base's files that come under other attributes with these changes. */
  async #restyledBy(changes: Change[]): Promise<Change[]> {
    const folders = changes.flatMap(({ path }) => (isAttributesFile(path) ? dirname(path) : []));
    if (folders.length === 0) return [];
    return (await listTree(this.checkout.git, this.checkout.tree))
      .filter(({ path }) => folders.some((folder) => folder === '.' || isWithin(folder, path)))
      .map(({ path, ...after }) => ({ path, after }));
  }

  async #move({ tree: from, reused, since }: Contents, to: string, listings: Listings): Promise<boolean> {
    const { git } = this.reopen(from, listings);
    const [snapshot, changes] = await Promise.all([this.snapshot(), diffTrees(git, from, to)]);
    // Attributes decide the bytes on disk of files that have not changed themselves.
    const unsettling = ({ path }: Change): boolean =>
      isAttributesFile(path) ||
      [path, ...foldersAbove(path)].some((part) => this.spared.has(part) || this.provisions.shared.has(part));
    if (changes.some(unsettling) || (await this.#hasOddFolder(since))) return false;
    // An index fresh from a checkout is as new as the files, so git would read them all until it is rewritten once.
    const staysPut = from === to && reused && snapshot.touched.length <= MOST_TOUCHED;
    if (staysPut) return this.lay(to, { current: snapshot });
    if (!this.#clear(snapshot)) return false;
    // The other folders hold the same tracked names as before.
    for (const folder of ['', ...changes.flatMap(({ path }) => [path, ...foldersAbove(path)])]) listings.delete(folder);
    await this.#readTree(to, listings);
    return true;
  }

  /** git neither sees nor restores a folder's permissions or extended attributes. To set one moves its change time. */
  async #hasOddFolder(since: number): Promise<boolean> {
    const parent = dirname(this.root);
    const usual = lstatIfPresent(parent)?.mode;
    const listings = [...this.#listings];
    if (listings.some(([, { mode = usual }]) => mode !== usual)) return true;
    const stat = statWithin(this.root);
    const folders = [
      ...listings.flatMap(([folder, { changed = since }]) => (changed >= since ? folder : [])),
      ...this.provisions.shared.keys(),
    ].filter((folder) => folder === '' || stat(folder)?.isDirectory());
    return haveOwnAttributes(
      parent,
      folders.map((folder) => join(basename(this.root), folder)),
    );
  }

  async #readTree(tree: string, listings?: Listings): Promise<void> {
    this.reopen(tree, listings);
    await this.#git.run(['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', tree]);
  }

  /** Removes everything that differs from the base. */
  #clear({ changes, oddities, untracked }: Snapshot): boolean {
    const stuck = oddities.some(
      ({ kind, ignored }) => !ignored && (kind === 'submodule_edit' || kind === 'unreadable'),
    );
    if (stuck || changes.some(({ before }) => isSubmodule(before))) return false;
    removeAllBut(this.provisions, this.root, untracked);
    // Looked at only now, when no link is left where a folder should be.
    const stat = statWithin(this.root);
    for (const { path } of [...changes, ...oddities]) if (stat(path)) removeTree(onDisk(this.root, path));
    restoreSharedFolders(this.provisions, this.root);
    return true;
  }
}

/** Our git never uses the network, whereas the user's fetches what a diff needs. */
function objectsMissing(tree: string): Failure {
  const fetch = `git diff --shortstat $(git hash-object -t tree /dev/null) ${tree}`;
  const message = `The repository lacks some files of the base, as a partial clone does. Fetch them with \`${fetch}\`.`;
  return prerequisiteError('objects_missing', message);
}

/** git has no empty folders, so one that loses its last file goes too. */
export function removeEmptyFolders(root: string, path: string): void {
  try {
    for (const folder of foldersAbove(path)) rmdirSync(onDisk(root, folder));
  } catch {
    // It holds something else, or has gone already.
  }
}
