import { type Reading, readingsOf } from './readings.ts';
import { type Match, Search } from './search.ts';
import type { SourceText } from './source-text.ts';
import { isGeneric } from './tokens.ts';

export interface FileVersions {
  path: string;
  /** Absent when the change under review deletes the file. */
  now?: SourceText;
  before?: SourceText;
  /** Whether a quote may rest on `before` alone, as a finding about deleted code does. */
  hasOldSide?: boolean;
}

export type Side = 'new' | 'old';

export interface Refusal {
  reason: string;
  message: string;
}

export interface Located extends Match {
  side: Side;
  source: SourceText;
}

export interface Citation {
  quote: string;
  line?: number;
  side?: Side;
}

/** How far a cited line may be off and still choose between several copies of the quoted code. */
const NEAR_LINES = 10;
const QUOTE_LIMIT = 20_000;

/** Finds where a quote really is, or says why it proves nothing. */
export function locate(citation: Citation, file: FileVersions): Located | Refusal {
  if (citation.quote.length > QUOTE_LIMIT) {
    return { reason: 'quote_too_long', message: `The quote is longer than ${QUOTE_LIMIT} characters.` };
  }
  let refusal: Refusal = { reason: 'quote_not_found', message: 'The quoted code is not in this file.' };
  for (const reading of readingsOf(citation.quote)) {
    if (reading.fragments.every(isGeneric)) {
      refusal = { reason: 'quote_too_generic', message: 'The quote is too generic to prove anything.' };
    } else if (isOldSideReal(reading, file)) {
      for (const [side, source] of sidesToTry(citation, reading, file)) {
        const found = choose(new Search(source, reading), citation.line ?? reading.numbered);
        if (found && 'reason' in found) return found;
        const isNumberBelieved = !reading.doubtful || [citation.line, found?.line].includes(reading.numbered);
        if (found && isNumberBelieved) return { ...found, side, source };
      }
    }
  }
  return refusal;
}

/** Whether a quote has both sides of a hunk, so that judging it takes the file's earlier text. */
export function quotesBothSides(quote: string): boolean {
  return quote.length <= QUOTE_LIMIT && /-.*\n/.test(quote) && [...readingsOf(quote)].some(({ before }) => before);
}

function isOldSideReal({ before: fragments }: Reading, { before }: FileVersions): boolean {
  if (!fragments) return true;
  return before !== undefined && new Search(before, { fragments, startsLine: true }).matches().length > 0;
}

function sidesToTry({ side }: Citation, { removed }: Reading, file: FileVersions): [Side, SourceText][] {
  const sides: [Side, SourceText][] = [];
  if (file.now) sides.push(['new', file.now]);
  if (file.before && file.hasOldSide) sides.push(['old', file.before]);
  return removed || side === 'old' ? sides.reverse() : sides;
}

function choose(search: Search, cited: number | undefined): Match | Refusal | undefined {
  const near = cited === undefined ? undefined : nearest(search.matches(cited - NEAR_LINES, cited + NEAR_LINES), cited);
  if (near) return near;
  // Matches that end alike differ only in how much an ellipsis skips, and the tightest is meant.
  const matches = [...new Map(search.matches().map((match) => [match.endLine, match])).values()];
  if (matches.length <= 1) return matches[0];
  const lines = `${matches
    .slice(0, 5)
    .map(({ line }) => line)
    .join(', ')}${matches.length > 5 ? ', …' : ''}`;
  return (
    (cited === undefined ? undefined : nearest(matches, cited)) ?? {
      reason: 'quote_ambiguous',
      message: `The quoted code stands at lines ${lines}, and none is near the cited line.`,
    }
  );
}

function nearest(matches: Match[], cited: number): Match | undefined {
  const distance = ({ ranges }: Match): number =>
    Math.min(...ranges.map(([first, last]) => Math.max(first - cited, cited - last, 0)));
  return matches
    .filter((match) => distance(match) <= NEAR_LINES)
    .sort((a, b) => distance(a) - distance(b) || Math.abs(a.line - cited) - Math.abs(b.line - cited))[0];
}
