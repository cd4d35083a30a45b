import { mkdirSync, readdirSync, realpathSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { hasCode, isWithin, lstatIfPresent, removeTree, unlessMissing } from '../../base/files.ts';
import { type Change, Mode } from '../../base/git/change.ts';
import type { Git } from '../../base/git/git.ts';
import { diffTrees, listTree } from '../../base/git/objects.ts';
import { onDisk, textOfBytes } from '../../base/git/path-bytes.ts';
import { VERSION } from '../../base/package.ts';
import { redactSecrets } from '../../base/secrets/index.ts';
import { instructsAgy } from '../../gate/agent-files.ts';
import { readCached } from '../state/stored.ts';
import { LARGE_BYTES, readBlobs } from './material/blobs.ts';
import { isAdmitted } from './material/file-kinds.ts';

/** Another release may redact other things, so it starts afresh. */
const stateSchema = z.object({
  version: z.literal(VERSION),
  tree: z.string(),
  /** The paths at which the files are not those of `tree`. */
  differing: z.array(z.string()),
  /** What the folder itself holds. Its change time says nothing, since agy's agent file comes and goes there. */
  top: z.array(z.string()),
});
type State = z.infer<typeof stateSchema>;

/**
 * A tree's text files with their secrets redacted, and nothing else: no history, credentials, agent hooks or links
 * that lead outside. It lives in a leased directory, and only what differs from the last use is rewritten.
 */
export class Snapshot {
  readonly folder: string;
  readonly #git: Git;
  /** Written last, so that whatever is newer was not put there by us. */
  readonly #stateFile: string;
  #top: string[] = [];

  constructor(git: Git, directory: string) {
    this.#git = git;
    this.folder = join(realpathSync.native(directory), 'files');
    this.#stateFile = join(directory, 'snapshot.json');
  }

  /**
   * Instruction files among `changed` are left out, since agy would take them as orders from the code's author.
   * The next review starts from `anchor`, a tree that will still exist by then.
   */
  async prepare(tree: string, changed: string[] = [], anchor = tree): Promise<void> {
    const withheld = changed.filter((path) => instructsAgy(path));
    const earlier = await this.#reusableState();
    rmSync(this.#stateFile, { force: true });
    if (!earlier) removeTree(this.folder);
    mkdirSync(this.folder, { recursive: true });
    const updates = new Map((await this.#updates(earlier, tree)).map((update) => [update.path, update]));
    const paths = [...updates.keys(), ...withheld].filter(isAdmitted);
    if (earlier) for (const path of paths) this.#remove(path);
    const missing = await this.#write(
      paths.flatMap((path) => (withheld.includes(path) ? [] : (updates.get(path) ?? []))),
    );
    const differing = [...withheld, ...missing, ...(await diffTrees(this.#git, anchor, tree)).map(({ path }) => path)];
    this.#top = readdirSync(this.folder);
    writeFileSync(
      this.#stateFile,
      JSON.stringify({ version: VERSION, tree: anchor, differing, top: this.#top } satisfies State),
    );
  }

  /** What was created, changed or removed since `prepare`. It goes by change times, which a program cannot set. */
  async touched(): Promise<string[]> {
    const found = await execa('find', [this.folder, '-cnewer', this.#stateFile, '-print0'], { reject: false });
    const paths = found.stdout.split('\0').slice(0, -1);
    if (found.failed && paths.length === 0) return ['.'];
    const removed = this.#top.filter((name) => !lstatIfPresent(join(this.folder, name)));
    return [...paths.flatMap((path) => posix.relative(this.folder, path) || []), ...removed];
  }

  async #reusableState(): Promise<State | undefined> {
    const state = readCached(this.#stateFile, stateSchema);
    this.#top = state?.top ?? [];
    if (!state || (await this.touched()).length > 0) return undefined;
    const { exitCode } = await this.#git.run(['cat-file', '-e', state.tree], { answers: [1, 128] });
    return exitCode === 0 ? state : undefined;
  }

  /** What has to be rewritten: the difference, and wherever the last review had something else. */
  async #updates(earlier: State | undefined, tree: string): Promise<Change[]> {
    const changes = earlier ? await diffTrees(this.#git, earlier.tree, tree) : [];
    const stale = new Set(earlier?.differing);
    for (const { path } of changes) stale.delete(path);
    if (earlier && stale.size === 0) return changes;
    const entries = (await listTree(this.#git, tree)).filter(({ path }) => !earlier || stale.has(path));
    return [
      ...changes,
      ...[...stale].map((path) => ({ path })),
      ...entries.map(({ path, ...after }) => ({ path, after })),
    ];
  }

  /** A folder goes with its last file, or its name would tell of an earlier review. */
  #remove(path: string): void {
    unlessMissing(() => removeTree(onDisk(this.folder, path)));
    try {
      for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) rmdirSync(onDisk(this.folder, folder));
    } catch (error) {
      if (!hasCode(error, 'ENOTEMPTY', 'ENOENT', 'ENOTDIR')) throw error;
    }
  }

  /** Links come last, so that nothing is ever written through one. Gives the files that a partial clone lacks. */
  async #write(changes: Change[]): Promise<string[]> {
    const updates = changes.flatMap(({ path, after }) => (after ? { path, ...after } : []));
    const files = updates.filter(({ mode }) => mode === Mode.file || mode === Mode.executable);
    const entries = [...files, ...updates.filter(({ mode }) => mode === Mode.link)];
    const folders = new Set<string>();
    const missing: string[] = [];
    for await (const [index, content] of readBlobs(
      this.#git,
      entries.map(({ oid }) => oid),
      (size) => size <= LARGE_BYTES,
    )) {
      const entry = entries[index];
      if (entry && content === 'missing') missing.push(entry.path);
      if (!entry || typeof content === 'string') continue;
      const [folder, file] = [dirname(entry.path), onDisk(this.folder, entry.path)];
      if (!folders.has(folder)) mkdirSync(onDisk(this.folder, folder), { recursive: true });
      folders.add(folder);
      if (entry.mode === Mode.link) this.#link(entry.path, textOfBytes(content));
      else
        writeFileSync(file, await redactSecrets(content.toString(), entry.path), {
          mode: Number(`0o${entry.mode.slice(3)}`),
        });
    }
    return missing;
  }

  /** With `..` allowed only at the start of a target, no chain of links can climb further than each appears to. */
  #link(path: string, target: string): void {
    const folder = dirname(join(this.folder, path));
    const isPlain = !target.startsWith('/') && !/(?:^|\/)\.\.(?:\/|$)/.test(target.replace(/^(?:\.\.\/)*/, ''));
    if (!isPlain || isWithin('..', posix.join(dirname(path), target)) || instructsAgy(path)) return;
    if (unlessMissing(() => realpathSync.native(folder)) !== folder) return;
    try {
      symlinkSync(target, onDisk(this.folder, path));
    } catch (error) {
      if (!hasCode(error, 'EEXIST', 'ENAMETOOLONG', 'ENOENT')) throw error;
    }
  }
}
