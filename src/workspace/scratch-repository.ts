import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { removeTree } from '../../base/files.ts';
import { Git } from '../../base/git/git.ts';

/** Gives `work` a new temporary folder, and removes it however the work ends. */
export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'agy-gate-')));
  try {
    return await work(folder);
  } finally {
    removeTree(folder);
  }
}

/** A repository with one commit of `files`, which owes nothing to the user's identity, templates or ignore rules. */
export async function createScratchRepository(root: string, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const git = new Git(root, {
    HOME: root,
    XDG_CONFIG_HOME: root,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
  });
  await git.run(['init', '--quiet', '--template=', '--initial-branch=main']);
  await git.run(['add', '--all']);
  await git.run(['-c', 'user.name=agy-gate', '-c', 'user.email=agy-gate@localhost', 'commit', '--message=Start']);
}
