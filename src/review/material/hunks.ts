import { Mode } from '../../../base/git/change.ts';
import type { Git } from '../../../base/git/git.ts';
import type { TargetFile } from '../target/subject.ts';
import type { Hunk } from './document.ts';

const DIFF_FLAGS = ['-p', '-U0', '--text', '--no-renames', '--no-ext-diff', '--no-textconv', '--indent-heuristic'];
const HEADERS = /(?<=^|\n)(?:diff --git a\/(\d+) |@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)/g;

/**
 * The hunks of each change. The blobs are compared in two trees that name them by number, so that no attribute,
 * driver or odd file name has a say.
 */
export async function hunksOf(git: Git, files: TargetFile[]): Promise<Hunk[][]> {
  const hunks = files.map((): Hunk[] => []);
  if (files.every(({ kind }) => kind === 'whole')) return hunks;
  const treeOf = (side: 'before' | 'after'): Promise<string> => {
    const entries = files.map((file, at) => (file[side] ? `${Mode.file} blob ${file[side]}\t${at}\n` : ''));
    return git.text(['mktree'], { input: entries.join('') });
  };
  const trees = await Promise.all([treeOf('before'), treeOf('after')]);
  const { stdout } = await git.run(['diff-tree', ...DIFF_FLAGS, ...trees]);
  let current: Hunk[] | undefined;
  for (const [, file, oldStart, oldCount = 1, newStart, newCount = 1] of stdout.toString('latin1').matchAll(HEADERS)) {
    if (file) current = hunks[Number(file)];
    else {
      current?.push({
        oldStart: Number(oldStart) + Number(oldCount === '0'),
        oldCount: Number(oldCount),
        newStart: Number(newStart) + Number(newCount === '0'),
        newCount: Number(newCount),
      });
    }
  }
  return hunks;
}
