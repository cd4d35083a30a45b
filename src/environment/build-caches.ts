import { constants, cpSync, existsSync, lutimesSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readFolder, removeTree } from '../../base/files.ts';
import { listTree } from '../../base/git/objects.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { FILES } from '../../gate/dependencies/files.ts';
import { statWithin } from '../../gate/snapshot/disk.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface Additions {
  env: Record<string, string>;
  writable: string[];
}

/**
 * What compilers may keep from one tree to the next, since Go and cargo would otherwise spend most of a job on code
 * that nobody changed. Nothing that a candidate's code could have written is there for a run that is not `warm`.
 */
export class BuildCaches {
  readonly #workspace: Workspace;
  readonly #commands: string[];
  readonly #base: string;
  readonly #work: string;
  readonly #target: string;

  constructor(workspace: Workspace, commands: string[]) {
    this.#workspace = workspace;
    this.#commands = commands;
    this.#base = join(workspace.slot, 'go-base');
    this.#work = join(workspace.slot, 'go-work');
    this.#target = join(workspace.slot, 'cargo-target');
  }

  /** Whether every candidate would compile Go's own library anew, because the base has not been run here. */
  get lackBase(): boolean {
    return this.#isGo && readFolder(this.#base).length === 0;
  }

  /** Call it whenever the next commands must start from what the base alone has compiled. */
  cool(): void {
    removeTree(this.#work);
  }

  /** Keeps cargo's folder across `change`, which gives whether it is still of use. cargo goes by files' times. */
  async carry(change: () => Promise<boolean>): Promise<void> {
    const { root, spared } = this.#workspace;
    const target = join(root, 'target');
    const isThere = statWithin(root)('target/CACHEDIR.TAG') !== undefined && !spared.has('target');
    removeTree(this.#target);
    if (isThere) renameSync(target, this.#target);
    if ((await change()) && isThere && !statWithin(root)('target')) renameSync(this.#target, target);
    removeTree(this.#target);
  }

  /** For one command. Go's cache goes by content, so a candidate can start from a copy of the base's. */
  forCommand({ onBase }: { onBase: boolean }): Additions {
    if (!this.#isGo) return { env: {}, writable: [] };
    mkdirSync(this.#base, { recursive: true });
    const cache = onBase ? this.#base : this.#work;
    if (!existsSync(cache)) cpSync(this.#base, cache, { recursive: true, mode: constants.COPYFILE_FICLONE });
    // This is all that `go clean -testcache` does, and it keeps a pass from being replayed.
    const expiry = join(cache, 'testexpire.txt');
    removeTree(expiry);
    writeFileSync(expiry, `${Date.now()}000000\n`, { flag: 'wx' });
    return { env: { GOCACHE: cache }, writable: [cache] };
  }

  get #isGo(): boolean {
    const isModule = existsSync(join(this.#workspace.root, 'go.mod'));
    return isModule || this.#commands.some((each) => /\bgo (test|build|vet)\b/.test(each));
  }
}

/** uv keeps what it built of a local project until its manifest has a new time, and would install that of another tree. */
export async function outdatePythonBuilds({ root, checkout }: Workspace, tree: string): Promise<void> {
  const now = new Date();
  for (const { path } of await listTree(checkout.git, tree))
    if (FILES.pyproject.test(path) || FILES.setupPy.test(path)) lutimesSync(onDisk(root, path), now, now);
}
