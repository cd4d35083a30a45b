import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, removeTree, unlessMissing } from '../../base/files.ts';
import { byPath, type Change, type Entry, Mode, sameEntry } from '../../base/git/change.ts';
import { type Git, nulTerminated } from '../../base/git/git.ts';
import { editTree, indexInfo, isSubmodule } from '../../base/git/objects.ts';
import { conventionsOf, isEnabled, type Repository } from '../../base/git/repository.ts';
import { copyAttributes, isAttributesFile } from './attributes.ts';
import { statWithin } from './disk.ts';
import { Hasher } from './hasher.ts';
import { IndexFile } from './index-file.ts';
import { hiddenInKeywords } from './keywords.ts';
import { escapingLinks } from './links.ts';
import { createShadow, type ShadowSource } from './shadow.ts';
import type { Snapshot, SnapshotOptions } from './snapshot.ts';
import { sparseRulesOf } from './sparse.ts';
import { inspectSubmodule } from './submodule.ts';
import { Surveyor, type SurveySource } from './survey.ts';

export interface CheckoutSource extends ShadowSource, SurveySource {
  /** Set where git's configuration says that the file system has no modes or links. Files keep the base's modes. */
  lacks?: { modes: boolean; links: boolean };
  /** Whether a submodule has been checked out here, so that finding it empty is an edit. */
  wasCheckedOut?: (path: string) => boolean;
}

/** Working files, seen against a base tree. Call `close` when done. */
export class Checkout {
  readonly root: string;
  readonly tree: string;
  /** git on these files and the repository's objects, blind to its configuration and refs. */
  readonly git: Git;
  readonly #source: CheckoutSource;
  readonly #shadow: string;
  readonly #converted = new Map<string, Entry>();
  readonly #hasher: Hasher;
  readonly #surveyor: Surveyor;

  /** `trusted` says that no worker has had the chance to write to the repository's configuration. */
  static of(
    repository: Repository,
    tree: string,
    {
      trusted,
      ...given
    }: { trusted: boolean } & Partial<Pick<CheckoutSource, 'conventions' | 'listingsFor' | 'forgeable'>>,
  ): Checkout {
    const { root, commonDir, gitDir } = repository;
    const lacks = (key: string): boolean => trusted && isEnabled(repository, key) === false;
    return new Checkout({
      root,
      commonDir,
      tree,
      conventions: given.conventions ?? conventionsOf(repository, { trusted }),
      listingsFor: given.listingsFor,
      forgeable: given.forgeable,
      index: join(gitDir, 'index'),
      sparse: sparseRulesOf(repository),
      trusted,
      lacks: { modes: lacks('core.filemode'), links: lacks('core.symlinks') },
      wasCheckedOut: (path) =>
        isEnabled(repository, `submodule.${path}.url`) !== undefined && existsSync(join(gitDir, 'modules', path)),
    });
  }

  constructor(source: CheckoutSource) {
    this.root = source.root;
    this.tree = source.tree;
    this.#source = source;
    ({ folder: this.#shadow, git: this.git } = createShadow(source));
    this.#hasher = new Hasher(source.root, source.tree.length === 64 ? 'sha256' : 'sha1');
    this.#surveyor = new Surveyor(this.git, this.#shadow, source);
  }

  /** Whether a snapshot has had to do without the index. */
  get indexIsDamaged(): boolean {
    return this.#surveyor.indexIsDamaged;
  }

  close(): void {
    removeTree(this.#shadow);
  }

  async snapshot(options: SnapshotOptions = {}): Promise<Snapshot> {
    const { suspects, snapshot, index, isMissed } = await this.#surveyor.survey(options);
    const stat = statWithin(this.root);
    const differing: Change[] = [];
    for (const [path, before] of suspects) {
      try {
        const stats = stat(path);
        if (stats?.isFile() || stats?.isSymbolicLink()) {
          const after = this.#withKnownMode(this.#hasher.entry(path, stats), before);
          if (!sameEntry(before, after)) differing.push({ path, before, after });
        } else if (stats?.isDirectory() && before && isSubmodule(before)) {
          const context = {
            outer: snapshot,
            options,
            snapshotOfHead: snapshotOfHead.bind(null, !this.#source.trusted),
          };
          const after = await inspectSubmodule(
            { root: this.root, path, recorded: before, expected: this.#source.wasCheckedOut?.(path) },
            context,
          );
          if (!sameEntry(before, after)) snapshot.changes.push({ path, before, after });
        } else if (stats?.isDirectory() && isSubmodule(index.entry(path))) {
          snapshot.oddities.push({ kind: 'nested_repository', path, ignored: false });
        } else if (before && isMissed(path)) {
          snapshot.changes.push({ path, before });
        }
      } catch (error) {
        if (!hasCode(error, 'EACCES', 'EPERM')) throw error;
        snapshot.oddities.push({ kind: 'unreadable', path, ignored: false });
      }
    }
    const converted = await this.#convert(differing, options.store ?? true);
    const rewritten = converted.filter(({ after }, at) => after && after.oid !== differing[at]?.after?.oid);
    snapshot.oddities.push(...(await hiddenInKeywords(this.git, rewritten)));
    for (const change of converted) {
      const { path, before, after } = change;
      if (!after) snapshot.oddities.push({ kind: 'special_file', path, ignored: false });
      else if (!sameEntry(before, after)) snapshot.changes.push(change);
    }
    snapshot.oddities.push(...escapingLinks(this.root, snapshot.changes, index.links));
    const changed = new Set(snapshot.changes.map(({ path }) => path));
    snapshot.touched = snapshot.touched.filter(({ path }) => !changed.has(path));
    snapshot.changes.sort(byPath);
    return snapshot;
  }

  /** What git would store for each of these paths that is a file or link, ignored or not. `before` is the base's. */
  async read(paths: Change[]): Promise<Map<string, Entry | undefined>> {
    const stat = statWithin(this.root);
    const raw = paths.flatMap(({ path, before }) => {
      const stats = stat(path);
      return stats?.isFile() || stats?.isSymbolicLink()
        ? { path, before, after: this.#withKnownMode(this.#hasher.entry(path, stats), before) }
        : [];
    });
    const differing = raw.filter(({ before, after }) => !sameEntry(before, after));
    return new Map([...raw, ...(await this.#convert(differing, true))].map(({ path, after }) => [path, after]));
  }

  /** Stores the base with these changes made, and gives the tree's id. */
  freeze(changes: Change[]): Promise<string> {
    return editTree(this.git, this.tree, changes);
  }

  /** Writes each change's new content below `folder`, as a checkout would: with line endings and filters applied. */
  async write(changes: Change[], folder = this.root): Promise<void> {
    const files = changes.filter(({ after }) => after && !isSubmodule(after));
    if (files.length === 0) return;
    const git = await this.#scratchIndex(files.map(({ path, after }) => [path, after]));
    const checkOut = ['checkout-index', '--all', '--force'];
    if (folder === this.root) await git.run(checkOut);
    else if (!changes.some(({ path }) => isAttributesFile(path))) await git.run([...checkOut, `--prefix=${folder}/`]);
    else {
      // git runs in `folder`, since in the checkout it would read the old `.gitattributes`.
      copyAttributes(this.root, folder, changes);
      await git.run(['-C', folder, ...checkOut], { env: { GIT_WORK_TREE: folder } });
    }
  }

  #withKnownMode(entry: Entry, before: Entry | undefined): Entry {
    const { modes, links } = this.#source.lacks ?? {};
    if (entry.mode === Mode.link) return entry;
    if (before?.mode === Mode.link) return links ? { ...entry, mode: Mode.link } : entry;
    return modes ? { ...entry, mode: before?.mode === Mode.executable ? Mode.executable : Mode.file } : entry;
  }

  /** Replaces each raw entry with what git stores for the file. One that git refuses is left without. */
  async #convert(raw: Change[], store: boolean): Promise<Change[]> {
    const key = ({ path, after }: Change, stored: boolean): string => `${stored} ${after?.mode} ${after?.oid} ${path}`;
    const unknown = raw.filter((change) => !this.#converted.has(key(change, store)));
    if (unknown.length > 0) {
      // git leaves CRLF alone in a file whose base has it, so it must see the base's entries.
      const withReturns = unknown.filter(({ path }) => this.#hasher.withReturns.has(path));
      const git = await this.#scratchIndex(withReturns.map(({ path, before }) => [path, before]));
      const flags = ['--add', '--replace', ...(store ? [] : ['--info-only']), '-z', '--stdin'];
      await git.run(['update-index', ...flags], { input: nulTerminated(unknown.map(({ path }) => path)) });
      const data = unlessMissing(() => readFileSync(join(this.#shadow, 'scratch-index')));
      const index = data && new IndexFile(data, this.tree.length / 2);
      for (const change of unknown) {
        const entry = index?.entry(change.path);
        if (entry)
          for (const stored of [store, false])
            this.#converted.set(key(change, stored), this.#withKnownMode(entry, change.before));
      }
    }
    return raw.map((change) => ({ ...change, after: this.#converted.get(key(change, store)) }));
  }

  async #scratchIndex(entries: [string, Entry | undefined][]): Promise<Git> {
    const file = join(this.#shadow, 'scratch-index');
    rmSync(file, { force: true });
    const git = this.git.with({ GIT_INDEX_FILE: file });
    const input = indexInfo(entries);
    if (input) await git.run(['update-index', '-z', '--index-info'], { input });
    return git;
  }
}

/** How a checkout's files differ from its own HEAD. */
async function snapshotOfHead(forgeable: boolean, repository: Repository, options: SnapshotOptions): Promise<Snapshot> {
  const checkout = Checkout.of(repository, repository.head?.tree ?? repository.emptyTree, {
    trusted: false,
    forgeable,
  });
  try {
    return await checkout.snapshot(options);
  } finally {
    checkout.close();
  }
}
