import type { Git } from '../../../base/git/git.ts';
import type { LineRange } from '../../../gate/grounding/index.ts';
import type { Claim } from '../../../gate/reproduction/index.ts';
import { readTexts } from '../material/blobs.ts';
import { type Hunk, overlaps } from '../material/document.ts';
import { hunksOf } from '../material/hunks.ts';
import { NAME } from '../material/touched.ts';
import type { ReviewFinding } from '../result.ts';
import { definitionsIn } from '../target/definitions.ts';
import type { TargetFile } from '../target/subject.ts';
import type { ReproductionPlan } from './plan.ts';

/** The code that a finding blames. `file` is the change to its file, if there is one. */
export async function claimOf(
  git: Git,
  plan: ReproductionPlan,
  finding: ReviewFinding,
  file?: TargetFile,
): Promise<Claim> {
  const { file: path, side, line, end_line } = finding;
  const textOf = async (tree: string | undefined, name: string): Promise<string> =>
    (tree && (await readTexts(git, tree, [name])).get(name)) || '';
  const [now, before] = [await textOf(plan.tree, path), await textOf(plan.before, file?.renamedFrom ?? path)];
  const isDeleted = side === 'old';
  const [definitions, oldDefinitions] = [await definitionsIn(path, now), await definitionsIn(path, before)];
  const around = (isDeleted ? oldDefinitions : definitions).filter(({ range }) => overlaps([line, line], [range]));
  // Deleted code stands for what is left of the function that held it.
  const left = around.flatMap((each) =>
    isDeleted ? definitions.filter(({ names }) => names.join() === each.names.join()) : each,
  );
  const cited: LineRange[] = isDeleted ? [] : [[line, end_line]];
  const claim = { path, cited, scope: [...cited, ...left.slice(-1).map(({ range }) => range)] };
  if (file?.kind !== 'modified' || before === '') return claim;

  const [lines, oldLines] = [now.split('\n'), before.split('\n')];
  // A definition that comes or goes cannot be undone without its uses.
  const outermost = around[0]?.names[0];
  const name = (isDeleted ? definitions : oldDefinitions).some(({ names }) => names[0] === outermost)
    ? undefined
    : outermost;
  const isBlamed = ({ oldStart, oldCount, newStart, newCount }: Hunk): boolean => {
    const code = [
      ...oldLines.slice(oldStart - 1, oldStart - 1 + oldCount),
      ...lines.slice(newStart - 1, newStart - 1 + newCount),
    ];
    return (
      overlaps([newStart, newStart + Math.max(newCount - 1, 0)], claim.scope) ||
      (isDeleted && overlaps([oldStart, oldStart + oldCount - 1], [[line, end_line]])) ||
      (code.join('\n').match(NAME) ?? []).some((word) => word === name)
    );
  };
  const blamed = ((await hunksOf(git, [file]))[0] ?? []).filter(isBlamed);
  return blamed.length > 0 ? { ...claim, undone: undo(blamed, lines, oldLines) } : claim;
}

function undo(hunks: Hunk[], now: string[], before: string[]): string {
  let lines = now;
  for (const { oldStart, oldCount, newStart, newCount } of hunks.toReversed()) {
    const restored = before.slice(oldStart - 1, oldStart - 1 + oldCount);
    lines = [...lines.slice(0, newStart - 1), ...restored, ...lines.slice(newStart - 1 + newCount)];
  }
  return lines.join('\n');
}
