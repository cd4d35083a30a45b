import { Git } from '../../../base/git/git.ts';

export interface Mention {
  path: string;
  name: string;
}

/** `--no-index` reads the snapshot's plain files, which is several times quicker than unpacking a tree. */
const GREP = [
  'grep',
  '--no-index',
  '--only-matching',
  '--null',
  '-I',
  '-w',
  '-F',
  '--max-count=20',
  '--no-line-number',
  '--no-column',
];

/** Which files below a folder hold which of the names. */
export async function mentionsIn(folder: string, names: string[]): Promise<Mention[]> {
  if (names.length === 0) return [];
  const git = new Git(folder, { GIT_DIR: '/dev/null' });
  const found = await git.text([...GREP, ...names.flatMap((name) => ['-e', name])], { answers: [1] });
  const lines = new Set(found.match(/[^\0]+\0[^\n]+\n?/g)?.map((line) => line.trimEnd()));
  return [...lines].map((line) => {
    const [path = '', name = ''] = line.split('\0');
    return { path, name };
  });
}
