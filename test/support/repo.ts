import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export type Files = Record<string, string | Buffer | null>;

export const tempDir = () => mkdtempSync(join(tmpdir(), 'd-'));

/** Writes files below `root`; `null` deletes one. */
export function writeFiles(root: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path);
    if (content === null) {
      rmSync(file, { recursive: true });
    } else {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    }
  }
}

/** A real repository whose first commit, `base`, holds `files`. */
export function createRepo(files: Files = { 'README.md': 'hello\n' }, initFlags: string[] = []) {
  const root = tempDir();
  const run = (program: string, args: string[]) =>
    execFileSync(program, args, { cwd: root, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 }).trimEnd();
  const git = (...args: string[]) => run('git', args);
  const commit = (changes: Files = {}, message = 'Change') => {
    writeFiles(root, changes);
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  };
  git('init', '--quiet', ...initFlags);
  return {
    root,
    base: commit(files, 'Start'),
    git,
    commit,
    sh: (script: string) => run('bash', ['-ec', script]),
    write: (changes: Files) => writeFiles(root, changes),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    has: (path: string) => existsSync(join(root, path)),
  };
}

export type Repo = ReturnType<typeof createRepo>;
