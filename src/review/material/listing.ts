import type { LineRange } from '../../../gate/grounding/index.ts';
import { type Document, linesOf } from './document.ts';

const CONTEXT_LINES = 10;
const CONTEXT_WIDTH = 1000;
const GAP = '...';

/** The lines that a reviewer is shown: numbered, and marked `+` or `-` where a change wrote or removed them. */
export function listingOf({ kind, now = '', before = '', ranges, hunks }: Document): string[] {
  if (kind === 'whole') return rangeListing(now, ranges);
  const [newLines, oldLines] = [linesOf(now), linesOf(before)];
  const blocks: string[][] = [];
  let shown = 0;
  for (const [at, { oldStart, oldCount, newStart, newCount }] of hunks.entries()) {
    const first = Math.max(shown + 1, newStart - CONTEXT_LINES);
    const after = newStart + newCount;
    const last = Math.min(after + CONTEXT_LINES, hunks[at + 1]?.newStart ?? newLines.length + 1) - 1;
    blocks.push(
      first > shown + 1 ? [GAP] : [],
      numbered(newLines, ' ', [first, newStart - 1]).map(shortened),
      numbered(oldLines, '-', [oldStart, oldStart + oldCount - 1]),
      numbered(newLines, '+', [newStart, after - 1]),
      numbered(newLines, ' ', [after, last]).map(shortened),
    );
    shown = last;
  }
  return blocks.flat();
}

export function rangeListing(text: string, ranges: LineRange[]): string[] {
  const lines = linesOf(text);
  let shown = 0;
  return ranges
    .toSorted(([a], [b]) => a - b)
    .flatMap(([first, last]) => {
      const gap = shown > 0 && first > shown + 1 ? [GAP] : [];
      const block = numbered(lines, ' ', [Math.max(first, shown + 1), last]);
      shown = Math.max(shown, last);
      return [...gap, ...block];
    });
}

function numbered(lines: string[], mark: string, [first, last]: LineRange): string[] {
  return lines.slice(first - 1, last).map((line, at) => `${mark}${first + at} | ${line.trimEnd()}`);
}

/** Only for unchanged lines. What is under review is never cut. */
function shortened(line: string): string {
  return line.length > CONTEXT_WIDTH ? `${line.slice(0, CONTEXT_WIDTH)} ...` : line;
}
