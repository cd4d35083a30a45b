import type { Secret } from '../../../base/secrets/index.ts';
import type { LineRange, Located } from '../../../gate/grounding/index.ts';
import type { TargetFile } from '../target/subject.ts';

/** Lines that a change replaces. Where a count is 0, its start is the line that follows. */
export interface Hunk {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
}

/** A file of the target, with its texts as a model may see them. */
export interface Document extends Pick<TargetFile, 'path' | 'kind' | 'renamedFrom'> {
  now?: string;
  before?: string;
  language?: string;
  /** Empty unless it is a change. */
  hunks: Hunk[];
  /** The lines of `now` that were written or named. */
  ranges: LineRange[];
  secrets: Secret[];
}

/** A change often breaks the lines beside it, so the context of an ordinary diff belongs to the target. */
const MARGIN_LINES = 3;
/** agy drops these from a prompt, which would hide them from the review. */
const INVISIBLE = /[^\P{Cc}\t-\r]|[\p{Cf}\p{Co}]/gu;

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

export function withInvisiblesShown(text: string): string {
  return text.replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

export function overlaps([first, last]: LineRange, ranges: LineRange[]): boolean {
  return ranges.some(([from, to]) => first <= to && from <= last);
}

export function isInTarget({ kind, ranges, hunks }: Document, place: Located): boolean {
  const around = (start: number, count: number): LineRange => [start - MARGIN_LINES, start + count - 1 + MARGIN_LINES];
  const changed = hunks.map((hunk) =>
    place.side === 'old' ? around(hunk.oldStart, hunk.oldCount) : around(hunk.newStart, hunk.newCount),
  );
  // What an ellipsis skips is part of what the finding is about.
  return overlaps([place.line, place.endLine], kind === 'whole' ? ranges : changed);
}

/** Where a line of the old text is, or was, in the new one. */
export function newLineOf({ hunks, now = '' }: Document, oldLine: number): number {
  const hunk = hunks.findLast(({ oldStart }) => oldStart <= oldLine);
  const beyond = hunk ? oldLine - hunk.oldStart - hunk.oldCount : 0;
  const line = hunk ? hunk.newStart + (beyond < 0 ? 0 : hunk.newCount + beyond) : oldLine;
  return Math.max(1, Math.min(line, linesOf(now).length));
}
