import which from 'which';
import * as z from 'zod';
import { FILES } from '../../gate/dependencies/files.ts';
import { type Ecosystem, manifestOf, type Project, textOf } from './project.ts';

const PackageSchema = z.object({
  packageManager: z.string().catch(''),
  scripts: z.record(z.string(), z.unknown()).catch({}),
  workspaces: z.unknown().optional(),
});

/** In the order of trust, for a project that has lock files of several. */
const MANAGERS = {
  pnpm: { lock: FILES.pnpmLock, locked: 'install --frozen-lockfile', unlocked: 'install' },
  yarn: { lock: FILES.yarnLock, locked: 'install --frozen-lockfile', unlocked: 'install' },
  bun: { lock: /^bun\.lockb?$/, locked: 'install --frozen-lockfile', unlocked: 'install' },
  npm: { lock: FILES.npmLock, locked: 'ci', unlocked: 'install --no-package-lock' },
};
type Manager = keyof typeof MANAGERS;

const TYPE_CHECKS = ['typecheck', 'type-check', 'check-types'];
const PLACEHOLDER = /no test specified|^\s*$/;
const WATCHES = /--watch(All)?(?![\w=-])/;

export const node: Ecosystem = {
  markers: ['package.json'],
  async propose(project) {
    const { packageManager, scripts, workspaces } = await manifestOf(
      project,
      'package.json',
      JSON.parse,
      PackageSchema,
    );
    const manager = managerOf(project, packageManager);
    const program = programOf(manager);
    const script = (name: string): string => String(scripts[name] ?? '');
    const run = (name: string): string => `${program} ${name === 'test' && manager !== 'bun' ? name : `run ${name}`}`;
    const has = (name: string): boolean => !PLACEHOLDER.test(script(name));

    const tests = has('test') ? [run('test')] : testsWithoutScript(project, manager, program, workspaces !== undefined);
    const verify = [...TYPE_CHECKS.filter(has).slice(0, 1).map(run), ...tests];
    const notes = [
      tests.length === 0 && 'package.json has no test script.',
      WATCHES.test(script('test')) && 'The test script watches for changes. Give verify a command that ends.',
    ];
    return {
      toolchain: `Node (${manager})`,
      setup: [`${program} ${await installArguments(project, manager, packageManager)}`],
      verify: verify.length === 0 && has('build') ? [run('build')] : verify,
      notes: notes.filter((note) => note !== false),
    };
  },
};

function managerOf({ files }: Project, declared: string): Manager {
  const names = Object.keys(MANAGERS) as Manager[];
  const locked = names.filter((name) => hasLock(files, name));
  return (
    names.find((name) => declared.startsWith(`${name}@`)) ??
    locked.find(isInstalled) ??
    locked[0] ??
    (files.has('pnpm-workspace.yaml') ? 'pnpm' : 'npm')
  );
}

function isInstalled(program: string): boolean {
  return which.sync(program, { nothrow: true }) !== null;
}

function programOf(manager: Manager): string {
  const needsCorepack = (manager === 'pnpm' || manager === 'yarn') && !isInstalled(manager) && isInstalled('corepack');
  return needsCorepack ? `corepack ${manager}` : manager;
}

async function installArguments(project: Project, manager: Manager, declared: string): Promise<string> {
  const { locked, unlocked } = MANAGERS[manager];
  if (!hasLock(project.files, manager)) return unlocked;
  if (manager !== 'yarn') return locked;
  const isModern = /^yarn@(?!1\.)/.test(declared) || /^__metadata:/m.test(await textOf(project, 'yarn.lock'));
  return isModern ? 'install --immutable' : locked;
}

function testsWithoutScript({ files }: Project, manager: Manager, program: string, hasWorkspaces: boolean): string[] {
  if (manager === 'pnpm' && files.has('pnpm-workspace.yaml')) return [`${program} --recursive test`];
  if (manager === 'npm' && hasWorkspaces) return ['npm test --workspaces --if-present'];
  return manager === 'bun' && [...files].some((path) => /[._](test|spec)\.[jt]sx?$/.test(path)) ? ['bun test'] : [];
}

function hasLock(files: Project['files'], manager: Manager): boolean {
  return [...files].some((path) => !path.includes('/') && MANAGERS[manager].lock.test(path));
}
