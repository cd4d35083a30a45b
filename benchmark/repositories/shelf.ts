import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { removeTree } from '../../base/files.ts';
import { messageOf, usageError } from '../../base/outcome.ts';
import { editablePaths, edited } from './edits.ts';
import { dependencyFiles, type File, GENERATOR_VERSION, projectFiles } from './generate.ts';
import { clone, createOrigin, plainGit } from './git.ts';

const EDITED_FILES = 3;
/** git and the gate distrust change times from the last second or two, which only a new clone is full of. */
const SETTLE_MS = 2100;

/** A repository of the user's. It is only ever cloned. */
export interface RealRepository {
  path: string;
  commit: string;
  files: number;
}

/** A real repository, or how many files to generate. */
export type Source = RealRepository | number;

export interface Project {
  root: string;
  base: string;
  /** The files that a worker edits. */
  paths: string[];
}

interface State {
  /** Whether `paths` are edited already, as uncommitted work. */
  dirty?: boolean;
  ignored?: number;
}

export async function realRepository(path: string): Promise<RealRepository> {
  try {
    const git = plainGit(realpathSync(path));
    const commit = await git.text(['rev-parse', '--verify', 'HEAD^{commit}']);
    const files = await git.fields(['ls-tree', '-r', '-z', '--full-tree', '--name-only', commit]);
    return { path: await git.text(['rev-parse', '--absolute-git-dir']), commit, files: files.length };
  } catch (error) {
    throw usageError('not_a_repository', `${path} is not a git repository with a commit: ${messageOf(error)}`);
  }
}

/** Clones in a given state, each made once and then kept in a folder. */
export class Shelf {
  readonly #folder: string;
  readonly #seed: number;

  constructor(parent: string, seed: number) {
    const folder = join(parent, `agy-gate-bench-v${GENERATOR_VERSION}`);
    mkdirSync(folder, { recursive: true });
    this.#folder = realpathSync(folder);
    this.#seed = seed;
  }

  async project(source: Source, { dirty = false, ignored = 0 }: State = {}): Promise<Project> {
    const origin = typeof source === 'number' ? `seed-${this.#seed}-files-${source}` : `real-${source.commit}`;
    const name = `${origin}${ignored ? `-ignored-${ignored}` : ''}-${dirty ? 'dirty' : 'clean'}`;
    const root = await this.#once(name, async (folder) => {
      const from = typeof source === 'number' ? await this.#generate(`${origin}.git`, source) : source.path;
      await checkOut(from, folder, dirty, dependencyFiles(ignored, this.#seed));
    });
    await forgetJobs(root);
    const base = await plainGit(root).text(['rev-parse', 'HEAD']);
    return { root, base, paths: await editablePaths(root, EDITED_FILES) };
  }

  /** A clone in `parent`, for a case that leaves its files or objects changed. */
  async ownProject(source: Source, parent: string): Promise<Project> {
    const [project, root] = [await this.project(source), join(parent, 'project')];
    await clone(project.root, root);
    return { ...project, root };
  }

  #generate(name: string, files: number): Promise<string> {
    return this.#once(name, (folder) => createOrigin(folder, projectFiles(files, this.#seed)));
  }

  /** The mark is written last, so a folder that was left half made is made again. */
  async #once(name: string, make: (folder: string) => Promise<unknown>): Promise<string> {
    const folder = join(this.#folder, name);
    if (existsSync(folder) && existsSync(`${folder}.ready`)) return folder;
    for (const path of [`${folder}.ready`, folder]) removeTree(path);
    await make(folder);
    writeFileSync(`${folder}.ready`, '');
    return folder;
  }
}

async function checkOut(origin: string, root: string, dirty: boolean, ignored: Iterable<File>): Promise<void> {
  await clone(origin, root);
  const edits = (dirty ? await editablePaths(root, EDITED_FILES) : []).map((path) => edited(root, path, 'Edited.'));
  for (const files of [ignored, edits]) writeAll(root, files);
  await sleep(SETTLE_MS);
  await plainGit(root).run(['update-index', '-q', '--refresh', '--force-write-index'], { answers: [1] });
}

export function writeAll(root: string, files: Iterable<File>): void {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

/** Removes the refs and worktree records of earlier cases, which would slow each case more than the last. */
async function forgetJobs(root: string): Promise<void> {
  const git = plainGit(root);
  removeTree(join(root, '.git/worktrees'));
  const input = (
    await git.run(['for-each-ref', '--format=delete %(refname)', 'refs/heads/agy', 'refs/agy-gate', 'refs/agy-gate.*'])
  ).stdout;
  await git.run(['update-ref', '--stdin'], { input });
}
