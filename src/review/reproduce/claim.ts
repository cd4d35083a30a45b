import type { Git } from '../../../base/git/git.ts';
import type { LineRange } from '../../../gate/grounding/index.ts';
import type { Claim } from '../../../gate/reproduction/index.ts';
import { readTexts } from '../material/blobs.ts';
import { type Hunk, overlaps } from '../material/document.ts';
import { hunksOf } from '../material/hunks.ts';
import type { ReviewFinding } from '../result.ts';
import { definitionsIn } from '../target/definitions.ts';
import type { TargetFile } from '../target/subject.ts';
import type { ReproductionPlan } from './plan.ts';

/** The code that a finding blames. `file` is the change to its file, if there is one. */
export async function claimOf(
  git: Git,
  { tree, before }: ReproductionPlan,
  { file: path, side, line, end_line, new_line = 1 }: ReviewFinding,
  file?: TargetFile,
): Promise<Claim> {
  const text = (await readTexts(git, tree, [path])).get(path) ?? '';
  const place: LineRange = side === 'old' ? [new_line, new_line] : [line, end_line];
  const around = (await definitionsIn(path, text)).findLast(({ range }) => overlaps([place[0], place[0]], [range]));
  const [first, last] = around?.range ?? place;
  const claim: Claim = { path, cited: side === 'old' ? [] : [place], scope: [first, Math.max(last, place[1])] };
  if (file?.kind !== 'modified' || before === undefined) return claim;

  const oldPath = file.renamedFrom ?? path;
  const old = (await readTexts(git, before, [oldPath])).get(oldPath) ?? '';
  const [hunks = []] = await hunksOf(git, [file]);
  const within = hunks.filter(({ newStart, newCount }) =>
    overlaps([newStart, newStart + Math.max(newCount - 1, 0)], [claim.scope]),
  );
  return within.length > 0 ? { ...claim, undone: undo(within, text, old) } : claim;
}

function undo(hunks: Hunk[], now: string, before: string): string {
  const oldLines = before.split('\n');
  let lines = now.split('\n');
  for (const { oldStart, oldCount, newStart, newCount } of hunks.toReversed()) {
    const restored = oldLines.slice(oldStart - 1, oldStart - 1 + oldCount);
    lines = [...lines.slice(0, newStart - 1), ...restored, ...lines.slice(newStart - 1 + newCount)];
  }
  return lines.join('\n');
}
