import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import { isWithin, realPath } from '../../../base/files.ts';
import { conventionsOf, findRoot, openRepository, requireRoot } from '../../../base/git/repository.ts';
import { usageError } from '../../../base/outcome.ts';
import type { EditPlan } from '../../edit/plan.ts';
import { fleetStatus, isFleet } from '../../fleet/index.ts';
import { jobStatus } from '../../job/status.ts';

/** What a host reads as its own settings, and so keeps its agent from writing. */
const HOST_SETTINGS = /(^|\/)(\.(git|codex|agents|claude|pi|gemini|cursor|vscode)|\.mcp\.json)(\/|$)/i;

const NAMES_PROGRAM = /^(merge\..+\.driver|gpg\.(.+\.)?(program|defaultkeycommand))$/;

/**
 * The folders that an agent's host has given it. Tools run outside the host's sandbox, so every path and job
 * that an argument names is checked against these.
 */
export class Boundary {
  readonly #folders: string[];

  constructor(folders: string[]) {
    this.#folders = folders.map((folder) => realPath(resolve(folder)));
  }

  /** A host with no project open starts its servers in the home folder or above, which grants nothing. */
  static around(folder: string): Boundary {
    return new Boundary(isWithin(realPath(folder), realPath(homedir())) ? [] : [folder]);
  }

  /** The real folder that a `repo` argument names: by default, the first of ours. */
  async folder(given = '.'): Promise<string> {
    const folder = realPath(resolve(this.#folders[0] ?? '/', given));
    if (!this.#holdsRepository(folder)) throw this.#outside(given);
    const root = findRoot(folder);
    if (root !== undefined && !this.#isOwnRoot(root)) await requireInert(root);
    return folder;
  }

  /** For work that can do without a folder. */
  async folderIfAny(given?: string): Promise<string | undefined> {
    return given === undefined && this.#folders.length === 0 ? undefined : this.folder(given);
  }

  /** The real path of a file or folder to be read. */
  readable(given: string, from = this.#folders[0] ?? '/'): string {
    const path = realPath(resolve(from, given));
    if (!this.#holdsRepository(path)) throw this.#outside(given);
    return path;
  }

  /** An agent can write `.agy-gate.yaml`, and name an ignored link there. */
  requireCopiesWithin({ copy, origin }: EditPlan): void {
    for (const path of copy) this.readable(path, origin.root);
  }

  requireWritable(path: string): void {
    const real = realPath(path);
    const folder = this.#folders.find((each) => isWithin(each, real));
    if (folder === undefined) throw this.#outside(path);
    if (HOST_SETTINGS.test(relative(folder, real))) {
      throw usageError('host_settings', `${path} configures an agent or git, so only the user may write it.`);
    }
  }

  /** The id of a job that is ours to see and steer. */
  job(name: string): string {
    const status = jobStatus(name);
    if (!this.holdsJob(status)) throw this.#outside(`The folder of ${status.job}`);
    return status.job;
  }

  /** Whether `name` is a fleet's id. One that is not ours is refused. */
  isFleet(name: string): boolean {
    if (!isFleet(name)) return false;
    if (!this.holdsJob(fleetStatus(name))) throw this.#outside(`The repository of ${name}`);
    return true;
  }

  /** A job from no folder at all was started by a tool, and saw nothing but that tool's arguments. */
  holdsJob({ repo, folder = repo }: { repo?: string; folder?: string }): boolean {
    return folder === undefined || this.#holdsRepository(repo ?? folder);
  }

  /** A host opened on part of a repository may read all of it. */
  #holdsRepository(path: string): boolean {
    return this.#folders.some((folder) => isWithin(projectOf(folder), path));
  }

  #isOwnRoot(root: string): boolean {
    return this.#folders.some((folder) => projectOf(folder) === root);
  }

  #outside(what: string): Error {
    const folders = this.#folders.join(', ') || 'none';
    return usageError(
      'outside_workspace',
      `${what} is outside the folders that these tools may use (${folders}). The user can open the agent there, or start the server as \`agy-gate mcp --root DIR\`.`,
    );
  }
}

/** A repository of dotfiles does not make the whole home folder a project. */
function projectOf(folder: string): string {
  const root = findRoot(folder);
  return root === undefined || isWithin(root, realPath(homedir())) ? folder : root;
}

/** Reading files runs a repository's filters unconfined, as merging and signing do its programs, and an agent can make a repository. */
async function requireInert(root: string): Promise<void> {
  const repository = await openRepository(requireRoot(root));
  const filters = (trusted: boolean): number =>
    conventionsOf(repository, { trusted }).settings.filter(([key]) => key.startsWith('filter.')).length;
  const isOwn = ({ scope }: { scope: string }): boolean => scope === 'local' || scope === 'worktree';
  const programs = repository.settings.filter((setting) => isOwn(setting) && NAMES_PROGRAM.test(setting.key));
  if (filters(true) === filters(false) && programs.length === 0) return;
  throw usageError(
    'untrusted_repository',
    `${root} is not the repository that the agent was opened in, and its own git configuration names programs to run. The user can open the agent there, or start the server as \`agy-gate mcp --root DIR\`.`,
  );
}
