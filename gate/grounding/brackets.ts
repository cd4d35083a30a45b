import type { SourceText } from './source-text.ts';
import { isInString } from './tokens.ts';

/** Indexes into a compact text. */
type Span = [from: number, to: number];

/**
 * Whether an ellipsis would skip the end of a bracket that the quote shows as enclosing it. That is how
 * `grant(user, ..., true)` could be pieced together from two calls.
 */
export function leavesBracket(left: SourceText, right: SourceText, source: SourceText, skipped: Span): boolean {
  return ['()', '[]', '{}'].some((pair) => {
    const { lowest, last } = depthsOf(pair, left);
    const open = last - lowest;
    return open > 0 && depthsOf(pair, right).lowest < 0 && depthsOf(pair, source, skipped, -open).lowest === -open;
  });
}

/** The lowest and the last depth of one kind of bracket. It stops at `floor`. */
function depthsOf(
  pair: string,
  text: SourceText,
  [from, to]: Span = [0, text.compact.length],
  floor = Number.NEGATIVE_INFINITY,
): { lowest: number; last: number } {
  let [lowest, last] = [0, 0];
  for (let at = from; at < to && lowest > floor; at++) {
    const side = pair.indexOf(text.compact.charAt(at));
    if (side === -1 || isInString(text, at, false)) continue;
    last += side === 0 ? 1 : -1;
    lowest = Math.min(lowest, last);
  }
  return { lowest, last };
}
