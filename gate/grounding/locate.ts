import { FINDERS, type Finder, type Matches } from './finders.ts';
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

export interface Located extends Omit<Match, 'end'> {
  side: Side;
  source: SourceText;
}

export interface Citation {
  quote: string;
  line?: number;
  side?: Side;
}

type Preference<T = Located> = (place: T) => boolean;

/** How far a cited line may be off and still choose between several copies of the quoted code. */
const NEAR_LINES = 10;
const QUOTE_LIMIT = 20_000;
const REFUSALS = {
  quote_too_long: `The quote is longer than ${QUOTE_LIMIT} characters.`,
  quote_not_found: 'The quoted code is not in this file.',
  quote_too_generic: 'The quote is too generic to prove anything.',
  removed_lines_not_found: 'The lines that the quote marks as removed are in no earlier version of this file.',
};

/**
 * Finds where a quote really is, or says why it proves nothing. When the cited line lies between copies of the code,
 * one that `isPreferred` is chosen.
 */
export function locate(citation: Citation, file: FileVersions, isPreferred?: Preference): Located | Refusal {
  if (citation.quote.length > QUOTE_LIMIT) return refusal('quote_too_long');
  let reason: keyof typeof REFUSALS = 'quote_not_found';
  for (const finder of FINDERS) {
    for (const reading of readingsOf(citation.quote)) {
      if (reading.fragments.every(isGeneric)) {
        reason = 'quote_too_generic';
        continue;
      }
      const found = locateReading(citation, reading, file, finder, isPreferred);
      if (found && isOldSideReal(reading, file)) return found;
      if (found && !reading.removed) reason = 'removed_lines_not_found';
    }
  }
  return refusal(reason);
}

function refusal(reason: keyof typeof REFUSALS): Refusal {
  return { reason, message: REFUSALS[reason] };
}

function locateReading(
  citation: Citation,
  reading: Reading,
  file: FileVersions,
  finder: Finder,
  isPreferred: Preference = () => true,
): Located | Refusal | undefined {
  for (const [side, source] of sidesToTry(citation, reading, file)) {
    const matches = finder(file.path, source, reading);
    const found = choose(matches, citation.line ?? reading.numbered, (match) =>
      isPreferred({ ...match, side, source }),
    );
    if (found && 'reason' in found) return found;
    const isNumberBelieved = !reading.doubtful || [citation.line, found?.line].includes(reading.numbered);
    if (found && isNumberBelieved) return { ...found, side, source };
  }
  return undefined;
}

/** Whether a quote has both sides of a hunk, so that judging it takes the file's earlier text. */
export function quotesBothSides(quote: string): boolean {
  return (
    quote.length <= QUOTE_LIMIT &&
    quote.includes('-') &&
    quote.includes('\n') &&
    [...readingsOf(quote)].some(({ before }) => before)
  );
}

function isOldSideReal({ before: fragments }: Reading, { path, before }: FileVersions): boolean {
  if (!fragments) return true;
  return before !== undefined && new Search(path, before, { fragments, startsLine: true }).matches().length > 0;
}

function sidesToTry({ side }: Citation, { removed }: Reading, file: FileVersions): [Side, SourceText][] {
  const sides: [Side, SourceText][] = [];
  if (file.now) sides.push(['new', file.now]);
  if (file.before && file.hasOldSide) sides.push(['old', file.before]);
  return removed || side === 'old' ? sides.reverse() : sides;
}

function choose(
  matchesIn: Matches,
  cited: number | undefined,
  isPreferred: Preference<Match>,
): Match | Refusal | undefined {
  const near = cited && nearest(matchesIn(cited - NEAR_LINES, cited + NEAR_LINES), cited, isPreferred);
  if (near) return near;
  // Matches that end alike differ only in how much an ellipsis skips, and the tightest is meant.
  const matches = [...new Map(matchesIn().map((match) => [match.endLine, match])).values()];
  if (matches.length <= 1) return matches[0];
  const lines = matches.slice(0, 6).map(({ line }, at) => (at < 5 ? line : '…'));
  const message = `The quoted code stands at lines ${lines.join(', ')}, and none is near the cited line.`;
  return (cited && nearest(matches, cited, isPreferred)) || { reason: 'quote_ambiguous', message };
}

function nearest(matches: Match[], cited: number, isPreferred: Preference<Match>): Match | undefined {
  const distance = ({ ranges }: Match): number =>
    Math.min(...ranges.map(([first, last]) => Math.max(first - cited, cited - last, 0)));
  const near = matches
    .filter((match) => distance(match) <= NEAR_LINES)
    .sort((a, b) => distance(a) - distance(b) || Math.abs(a.line - cited) - Math.abs(b.line - cited));
  return near.find((match) => distance(match) === 0 || isPreferred(match)) ?? near[0];
}
