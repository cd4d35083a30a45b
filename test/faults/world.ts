import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { ScriptedTurn, Step } from '../support/agy.ts';
import { project } from '../support/job.ts';

export const lines = (first: string, last: string) => `${first}\n2\n3\n4\n5\n${last}\n`;

const FILES = { 'a.txt': lines('1', '6'), 'b.txt': 'b\n', 'old/gone.txt': 'x\n', 'mine.txt': 'x\n', link: 'x' };
const CHANGES = { 'a.txt': 'modified', 'b.txt': 'modified', 'new/work.txt': 'created', 'old/gone.txt': 'deleted' };
const files_changed = Object.entries({ ...CHANGES, link: 'modified' }).map(([path, change]) => ({ path, change }));

/** Only the worker has this file, so it shows whether its work survives. */
export const WORK = 'new/work.txt';

/** An attempt that leaves `word` in a.txt. The verifier wants "fixed". */
export const attempt = (word: string, ...first: Step[]): ScriptedTurn => ({
  steps: [
    ...first,
    { read: WORK },
    { write: { [WORK]: 'precious\n', 'a.txt': lines(word, '6'), 'b.txt': 'job\n' } },
    { shell: 'rm -rf old; ln -sf b.txt link', force: true },
  ],
  envelope: { files_changed },
});

export const SETUP = 'mkdir -p deps && echo ready > deps/lib';
export const VERIFY = 'grep -q ready deps/lib && grep -q fixed a.txt';

/** A user with a branch, a stash, and staged, unstaged, untracked and ignored work. The worker needs one repair. */
export function createWorld() {
  const world = project([attempt('broken'), attempt('fixed')], { ...FILES, '.gitignore': 'deps\n.env\n' });
  world.repo.sh(`ln -sf a.txt link; git commit -qam Link; git branch topic; echo stashed > mine.txt; git stash -q
    echo staged > mine.txt; git add mine.txt; echo unstaged >> mine.txt; echo new > untracked; echo secret > .env`);
  return world;
}

export type World = ReturnType<typeof createWorld>;

/** Each working file's mode and content. */
export function filesOf({ repo }: World): Record<string, string> {
  const paths = readdirSync(repo.root, { recursive: true, encoding: 'utf8' }).filter((path) => !/^\.git\b/.test(path));
  return Object.fromEntries(
    paths.flatMap((path) => {
      const [file, stats] = [join(repo.root, path), lstatSync(join(repo.root, path))];
      if (stats.isDirectory()) return [];
      return [[path, stats.isFile() ? `${stats.mode.toString(8)} ${repo.read(path)}` : readlinkSync(file)]];
    }),
  );
}

/** What the user has in git, which no command of ours may change. */
export function gitStateOf({ repo }: World) {
  const names = ['index', 'config', 'HEAD', 'logs/refs/stash', 'refs/stash', 'refs/heads/main', 'refs/heads/topic'];
  return names.map((name) => readFileSync(join(repo.root, '.git', name), 'latin1'));
}

/** Whatever a job has left in the repository or the state folder. */
export function tracesOf({ repo, agy }: World): string[] {
  const folders = [join(repo.root, '.git/worktrees'), join(agy.env.AGY_GATE_HOME, 'workspaces')];
  return [
    ...repo.git('for-each-ref', 'refs/agy-gate', 'refs/agy-gate.*', 'refs/heads/agy').split('\n').filter(Boolean),
    ...[...folders, join(agy.env.AGY_GATE_HOME, 'jobs')].filter(existsSync).flatMap((folder) => readdirSync(folder)),
  ];
}
