import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { lstatIfPresent, unlessMissing } from '../files.ts';
import { Failure, messageOf, usageError } from '../outcome.ts';
import { singleQuoted } from '../shell/words.ts';
import { Git } from './git.ts';

/** How a repository converts and ignores files: all of its configuration that a snapshot heeds. */
export interface Conventions {
  settings: [key: string, value: string][];
  exclude: string;
  attributes: string;
}

export interface Repository {
  root: string;
  gitDir: string;
  /** Holds the objects and refs. It differs from `gitDir` in a linked worktree. */
  commonDir: string;
  /** Absent before the first commit. */
  head?: Commit;
  emptyTree: string;
  /** Bound to this repository alone. Give it plumbing only: porcelain runs programs that the repository names. */
  git: Git;
  settings: { scope: string; key: string; value: string }[];
}

export interface Commit {
  id: string;
  tree: string;
}

const EMPTY_TREE: Record<string, string> = {
  sha1: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  sha256: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
};

/** git blocks for ever on a pipe that stands where it expects a file. */
export const QUICK = { timeoutMs: 15_000 };

/** The root of the checkout that holds `start`. */
export function findRoot(start: string): string | undefined {
  const real = unlessMissing(() => realpathSync.native(start));
  if (real === undefined) return undefined;
  for (let folder = real; ; folder = dirname(folder)) {
    if (lstatIfPresent(join(folder, '.git'))) return folder;
    if (folder === '/') return undefined;
  }
}

export function requireRoot(start = '.'): string {
  const root = findRoot(start);
  if (root !== undefined) return root;
  throw usageError(
    'not_a_repository',
    `${resolve(start)} is not in a git repository. Run this in one, or pass --repo DIR.`,
  );
}

/** Opens the checkout whose root is `folder`. It never looks further up, where another repository might be. */
export async function openRepository(folder: string): Promise<Repository> {
  const root = requireRoot(folder);
  if (root !== realpathSync.native(folder)) {
    throw usageError(
      'not_a_repository',
      `${resolve(folder)} has no .git of its own. If you mean ${root}, pass that as --repo.`,
    );
  }
  const git = new Git(root, { GIT_DIR: join(root, '.git'), GIT_WORK_TREE: root });
  const layout = ['--path-format=absolute', '--show-object-format', '--git-dir', '--git-common-dir'];
  const [answer, config] = await Promise.all([
    git.text(['rev-parse', ...layout, '--revs-only', 'HEAD', 'HEAD^{tree}'], QUICK),
    git.fields(['config', '--list', '--show-scope', '-z'], QUICK),
  ]).catch((error: unknown) => {
    throw error instanceof Failure ? error : usageError('not_a_repository', messageOf(error));
  });
  const [format = '', gitDir = '', commonDir = '', id, tree] = answer.split('\n');
  return {
    root,
    gitDir,
    commonDir,
    head: id && tree ? { id, tree } : undefined,
    emptyTree: EMPTY_TREE[format] ?? '',
    git: git.with({ GIT_DIR: gitDir }),
    settings: parseSettings(config),
  };
}

function parseSettings(fields: string[]): Repository['settings'] {
  return fields.flatMap((scope, at) => {
    if (at % 2) return [];
    const [key = '', ...value] = (fields[at + 1] ?? '').split('\n');
    return { scope, key, value: value.length > 0 ? value.join('\n') : 'true' };
  });
}

export async function resolveCommit({ git, head }: Repository, name: string): Promise<Commit | undefined> {
  if (name === 'HEAD' || name === head?.id) return head;
  const resolveName = (revision: string): Promise<string> =>
    git.text(['rev-parse', '--verify', '--quiet', '--end-of-options', revision], { ...QUICK, answers: [1, 128] });
  const id = await resolveName(`${name}^{commit}`);
  return /^[0-9a-f]+$/.test(id) ? { id, tree: await resolveName(`${id}^{tree}`) } : undefined;
}

const INERT = /^core\.(autocrlf|eol|precomposeunicode|sharedrepository)$/;
const ACTIVE = /^(filter\..+|core\.(excludesfile|attributesfile)|lfs\.storage)$/;

/**
 * The settings that name programs or rewrite content are taken from the repository itself only when it is
 * `trusted`, which means read before any worker could have written to it.
 */
export function conventionsOf({ settings, commonDir }: Repository, { trusted }: { trusted: boolean }): Conventions {
  const heeded = settings.filter(
    ({ scope, key }) => INERT.test(key) || (ACTIVE.test(key) && (trusted || scope === 'global' || scope === 'system')),
  );
  return {
    settings: heeded.map(({ key, value }) => [key, value]),
    exclude: readInfoFile(commonDir, 'exclude'),
    attributes: trusted ? readInfoFile(commonDir, 'attributes') : '',
  };
}

/**
 * The settings, for use from another git folder. A filter such as git-crypt keeps its key in the repository's own,
 * and asks git where that is.
 */
export function settingsOutside(commonDir: string, { settings }: Conventions): Conventions['settings'] {
  const home = `export GIT_DIR=${singleQuoted(commonDir).replaceAll('%', '%%')}; `;
  const isCommand = (key: string): boolean => /^filter\.(?!lfs\.).+\.(clean|smudge)$/.test(key);
  return settings.map(([key, value]) => [key, isCommand(key) && value ? home + value : value]);
}

export function configText(settings: Conventions['settings']): string {
  return settings.map(configSection).join('');
}

function configSection([key, value]: [string, string]): string {
  const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const [section, ...rest] = key.split('.');
  const name = rest.pop();
  return `[${section}${rest.length > 0 ? ` ${quote(rest.join('.'))}` : ''}]\n${name} = ${quote(value)}\n`;
}

export function readInfoFile(gitDir: string, name: string): string {
  const path = join(gitDir, 'info', name);
  return unlessMissing(() => (statSync(path).isFile() ? readFileSync(path, 'utf8') : '')) ?? '';
}

/** A boolean setting, or `undefined` where it is not set. */
export function isEnabled({ settings }: Repository, key: string): boolean | undefined {
  const value = settings.findLast((setting) => setting.key === key && setting.scope !== 'command')?.value;
  return value === undefined ? undefined : /^(true|yes|on|1)$/i.test(value);
}

/** The git folder, and those that a `--shared` or `--reference` clone borrows objects from. */
export function gitFoldersOf(commonDir: string): string[] {
  const objects = join(commonDir, 'objects');
  const borrowed = readInfoFile(objects, 'alternates').split('\n');
  return [commonDir, ...borrowed.filter((line) => /\/objects\/?$/.test(line)).map((line) => resolve(objects, line))];
}
