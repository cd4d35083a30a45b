import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { realPath } from '../../base/files.ts';
import type { Git } from '../../base/git/git.ts';
import { readObjects } from '../../base/git/objects.ts';
import { gitFoldersOf } from '../../base/git/repository.ts';
import type { SandboxPolicy } from '../../base/sandbox/policy.ts';
import type { Origin } from '../workspace/workspace.ts';
import { movedEnvironment } from './checkout-links.ts';

/** What every command gets. Nothing in it leads to the user's checkout. */
export function commandEnvironment({ root: checkout }: Origin, root: string): NodeJS.ProcessEnv {
  const env = movedEnvironment(process.env, checkout, root);
  return {
    ...env,
    // In the home folder, a virtual environment would keep the packages that a candidate removes.
    POETRY_VIRTUALENVS_IN_PROJECT: 'true',
    PIPENV_VENV_IN_PROJECT: '1',
    // No cache may replay a pass.
    TURBO_FORCE: 'true',
    NX_SKIP_NX_CACHE: 'true',
    NX_DAEMON: 'false',
    GRADLE_OPTS: `${env.GRADLE_OPTS ?? ''} -Dorg.gradle.caching=false`.trim(),
  };
}

const SETTINGS = [
  '.npmrc',
  '.yarnrc',
  '.yarnrc.yml',
  'bunfig.toml',
  'uv.toml',
  'pyproject.toml',
  'requirements.txt',
  '.cargo/config.toml',
  'pom.xml',
  ...['build', 'settings'].flatMap((name) => [`${name}.gradle`, `${name}.gradle.kts`]),
];
const NAMES_REGISTRY = /registry|index|\burl\b|\bmaven\(|^-i /i;
const ADDRESS = /https?:\/\/((localhost|127\.0\.0\.1):\d+|([\w-]+\.)+[a-z][\w-]*(:\d+)?)/g;

/** The registries that the user's own tree names, which a sandbox reaches even on this machine or a private network. */
export async function registriesNamedIn(git: Git, tree: string, setup: string[]): Promise<string[]> {
  const files = await readObjects(
    git,
    SETTINGS.map((name) => `${tree}:${name}`),
  );
  const lines = [...files.flatMap((file) => file?.toString().split('\n') ?? []), ...setup].filter((line) =>
    NAMES_REGISTRY.test(line),
  );
  return lines.flatMap((line) => line.replace(/(?<=:\/\/)[^/]*@/g, '').match(ADDRESS) ?? []);
}

/** What commands in a workspace may reach of the repository: its objects, and nothing that it is configured with. */
export function workspacePolicy(root: string, origin: Origin, shown: string[]): SandboxPolicy {
  const { commonDir } = origin;
  const [, ...borrowed] = gitFoldersOf(commonDir);
  return {
    workspace: root,
    writable: [root],
    readable: [...['objects', 'lfs', 'modules'].map((name) => join(commonDir, name)), ...borrowed],
    // The main checkout too, when the job was started from a linked worktree.
    hidden: [basename(commonDir) === '.git' ? dirname(commonDir) : commonDir],
    beside: shown.filter(
      (path) => existsSync(path) && realPath(dirname(path)) === dirname(origin.root) && realPath(path) !== origin.root,
    ),
    network: false,
    lfsStore: join(commonDir, 'lfs'),
  };
}
