import { mkdirSync } from 'node:fs';
import { Readable } from 'node:stream';
import { execa } from 'execa';
import { gitEnvironment } from '../../base/git/environment.ts';
import { Git } from '../../base/git/git.ts';
import type { File } from './generate.ts';

const NO_SETTINGS = {
  HOME: '/dev/null',
  XDG_CONFIG_HOME: '',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
};

/** git, with none of the user's settings. */
export function plainGit(cwd: string): Git {
  return new Git(cwd, NO_SETTINGS);
}

/** Makes a bare repository with one commit, whose id depends on `files` alone. */
export async function createOrigin(folder: string, files: Iterable<File>): Promise<{ commit: string; tree: string }> {
  mkdirSync(folder, { recursive: true });
  const git = plainGit(folder);
  await git.run(['init', '--quiet', '--bare', '--initial-branch=main', '--object-format=sha1']);
  // Streamed, because a large parent is slow to fork, and that would be added to every timing.
  const input = Readable.from(importStream(files), { objectMode: false });
  await execa('git', ['fast-import', '--quiet'], {
    cwd: folder,
    env: gitEnvironment(NO_SETTINGS),
    extendEnv: false,
    input,
  });
  return { commit: await git.text(['rev-parse', 'HEAD']), tree: await git.text(['rev-parse', 'HEAD^{tree}']) };
}

/** Without hard links, which would touch the origin's files. */
export async function clone(origin: string, root: string): Promise<void> {
  await plainGit(origin).run(['clone', '--quiet', '--no-hardlinks', '--', origin, root], {
    env: { GIT_ALLOW_PROTOCOL: 'file' },
  });
}

function* importStream(files: Iterable<File>): Generator<string> {
  yield 'commit refs/heads/main\ncommitter Benchmark <benchmark@example.invalid> 1700000000 +0000\ndata 6\nStart\n';
  for (const [path, text] of files) {
    yield `M 100644 inline ${JSON.stringify(path)}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
  }
}
