import { constants, copyFileSync, mkdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { removeTree, unlessMissing } from '../../base/files.ts';
import { type Change, sameEntry } from '../../base/git/change.ts';
import { Git, nulTerminated } from '../../base/git/git.ts';
import { indexInfo } from '../../base/git/objects.ts';
import { bytesOfText } from '../../base/git/path-bytes.ts';
import { type Commit, type Conventions, configText } from '../../base/git/repository.ts';
import { branchOf, storeGit } from './refs.ts';
import type { Origin, Workspace } from './workspace.ts';

/**
 * A throwaway repository in a workspace's `.git`, which borrows the user's objects and has a copy of their refs.
 * Commands may install hooks in it, commit and tag, and none of that reaches the user's. We never read it back.
 */
export class PrivateGit {
  readonly #workspace: Workspace;
  readonly #origin: Origin;
  readonly #base: Commit;
  readonly #branch: string;
  #copied?: Promise<[refs: string, remotes: string[]]>;

  constructor(workspace: Workspace, job: string, { origin, base }: { origin: Origin; base: Commit }) {
    this.#workspace = workspace;
    this.#origin = origin;
    this.#base = base;
    this.#branch = `refs/heads/${branchOf(job)}`;
  }

  /** With `tree`, the one that is laid, it is like a fresh clone of that. Without, the change is uncommitted. */
  async create(tree?: string): Promise<void> {
    const { root, checkout, laid, added } = this.#workspace;
    const folder = join(root, '.git');
    const files = await this.#files();
    removeTree(folder);
    for (const name of ['refs/tags', 'hooks']) mkdirSync(join(folder, name), { recursive: true });
    const write = (name: string, text: string): void => {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), bytesOfText(text));
    };
    for (const [name, text] of Object.entries(files)) write(name, text);
    unlessMissing(() => copyFileSync(join(this.#origin.commonDir, 'shallow'), join(folder, 'shallow')));
    const index = join(folder, 'index');
    const git = checkout.git.with({ GIT_INDEX_FILE: index });
    copyIndex(this.#workspace, index);
    // Or else `git ls-files`, `git grep` and `git diff` would pass new files over.
    if (tree === undefined) await announce(git, added);
    else if (laid.length > 0) {
      const commit = ['commit-tree', '-p', this.#base.id, '-m', 'Candidate', tree];
      const [id] = await Promise.all([
        new Git(root, { GIT_DIR: folder }).text(commit),
        stageChanges(git, this.#workspace),
      ]);
      write(this.#branch, `${id}\n`);
    }
    await passOverFiltered(git, this.#origin.conventions);
  }

  async #files(): Promise<Record<string, string>> {
    const { commonDir, conventions } = this.#origin;
    const git = storeGit(commonDir);
    this.#copied ??= Promise.all([
      git.text(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes', 'refs/tags']),
      git.fields(['config', '-z', '--local', '--get-regexp', String.raw`^remote\..*\.url$`], { answers: [1] }),
    ]);
    const [refs, remotes] = await this.#copied;
    const config = configText([
      ['core.repositoryformatversion', this.#base.id.length === 64 ? '1' : '0'],
      ...(this.#base.id.length === 64 ? [['extensions.objectformat', 'sha256'] as [string, string]] : []),
      ['user.name', 'agy-gate'],
      ['user.email', 'agy-gate@localhost'],
      ['commit.gpgsign', 'false'],
      ['lfs.storage', join(commonDir, 'lfs')],
      // Any other filter may need a key, which commands do not get.
      ...conventions.settings.filter(([key]) => /^(core|lfs|filter\.lfs)\./.test(key)),
      ...remotes.map((entry): [string, string] => {
        const [key = '', url = ''] = entry.split('\n');
        return [key, url.replace(/(?<=^https?:\/\/)[^/]*@/, '')];
      }),
    ]);
    const others = refs.split('\n').filter((line) => line && !line.includes(` refs/heads/${branchOf('')}`));
    return {
      config,
      HEAD: `ref: ${this.#branch}\n`,
      [this.#branch]: `${this.#base.id}\n`,
      'packed-refs': others.map((line) => `${line}\n`).join(''),
      'objects/info/alternates': `${join(commonDir, 'objects')}\n`,
      'info/exclude': conventions.exclude,
      'info/attributes': conventions.attributes,
    };
  }
}

/** Each call rewrites the whole index. Files are added from the disk where they can be, which records their times too. */
async function stageChanges(git: Git, { checkout, laid }: Workspace): Promise<void> {
  const stored = await checkout.read(laid);
  const isOnDisk = ({ path, after }: Change): boolean => after !== undefined && sameEntry(stored.get(path), after);
  const gone = { mode: '0', oid: '0'.repeat(checkout.tree.length) };
  // Deletions go first, because a file may take the place of a folder.
  const others = [...laid.filter(({ after }) => !after), ...laid.filter((each) => each.after && !isOnDisk(each))];
  const entries = indexInfo(others.map(({ path, after }) => [path, after ?? gone]));
  const files = nulTerminated(laid.filter(isOnDisk).map(({ path }) => path));
  if (entries) await git.run(['update-index', '-z', '--index-info'], { input: entries });
  if (files) await git.run(['update-index', '--add', '--replace', '--info-only', '-z', '--stdin'], { input: files });
}

/** Without its filter, git would take every decrypted file for a changed one. */
async function passOverFiltered(git: Git, { settings }: Conventions): Promise<void> {
  const filters = settings.flatMap(([key]) => /^filter\.(?!lfs\.)([\w.-]+)\.clean$/.exec(key)?.[1] ?? []);
  if (filters.length === 0) return;
  const { stdout } = await git.run(['ls-files', '-z', ...filters.map((name) => `:(attr:filter=${name})`)]);
  await git.run(['update-index', '--assume-unchanged', '-z', '--stdin'], { input: stdout });
}

/** Commands get a copy of our index, while ours stays out of their reach. */
export function copyIndex({ index }: Workspace, copy: string): void {
  const { atime, mtime } = statSync(index);
  for (const stale of [copy, `${copy}.lock`]) removeTree(stale);
  // Without the flag Node truncates the copy first, which makes ext4 write it to disk at once.
  copyFileSync(index, copy, constants.COPYFILE_EXCL);
  utimesSync(copy, atime, mtime);
}

async function announce(git: Git, paths: string[]): Promise<void> {
  const args = [
    '--literal-pathspecs',
    'add',
    '--intent-to-add',
    '--force',
    '--pathspec-from-file=-',
    '--pathspec-file-nul',
  ];
  if (paths.length > 0) await git.run(args, { input: nulTerminated(paths) });
}
