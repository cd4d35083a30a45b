import type { Reading } from './readings.ts';
import type { SourceText } from './source-text.ts';
import { isInString, joins } from './tokens.ts';

/** First and last line. */
export type LineRange = [number, number];

export interface Match {
  line: number;
  endLine: number;
  /** One range for each fragment of the quote. */
  ranges: LineRange[];
  /** Where it starts in the compact text. */
  index: number;
}

/** Characters that one search may compare, so that a repetitive file cannot stall it. */
const EFFORT_LIMIT = 500_000;

/** Looks for one reading of a quote in one file. */
export class Search {
  readonly #source: SourceText;
  readonly #reading: Reading;
  #effort = 0;

  constructor(source: SourceText, reading: Reading) {
    this.#source = source;
    this.#reading = reading;
  }

  /** The matches that start within the given lines, at most one a line. */
  matches(firstLine = 1, lastLine = Number.POSITIVE_INFINITY): Match[] {
    const source = this.#source;
    const [first] = this.#reading.fragments;
    const limit = source.startOfLine(lastLine + 1);
    const matches: Match[] = [];
    const known: number[] = [];
    for (let from = source.startOfLine(firstLine); first && from < limit; ) {
      const index = this.#next(first, from, limit);
      if (index === -1) break;
      const line = source.lineOf(index);
      if (this.#startsWell(index, line)) {
        const ranges = this.#rangesFrom(index, known);
        if (!ranges) break;
        matches.push({ index, line, endLine: ranges.at(-1)?.[1] ?? line, ranges });
      }
      from = source.startOfLine(line + 1);
    }
    return matches;
  }

  #startsWell(index: number, line: number): boolean {
    const { startsLine, numbered } = this.#reading;
    return !startsLine || line === numbered || index === this.#source.startOfLine(line);
  }

  /** Follows the fragments in order. `known` remembers where each was last found, as starts only move forward. */
  #rangesFrom(start: number, known: number[]): LineRange[] | undefined {
    const ranges: LineRange[] = [];
    let from = start;
    known[0] = start;
    for (const [at, fragment] of this.#reading.fragments.entries()) {
      const earlier = known[at] ?? -1;
      const index = earlier >= from ? earlier : this.#next(fragment, from, Number.POSITIVE_INFINITY);
      if (index === -1) return undefined;
      known[at] = index;
      from = index + fragment.compact.length;
      ranges.push([this.#source.lineOf(index), this.#source.lineOf(from - 1)]);
    }
    return ranges;
  }

  #next(fragment: SourceText, from: number, limit: number): number {
    const { compact } = this.#source;
    let index = compact.indexOf(fragment.compact, from);
    while (index !== -1 && index < limit && this.#effort < EFFORT_LIMIT) {
      this.#effort += fragment.compact.length;
      if (this.#hasSameTokens(fragment, index)) return index;
      index = compact.indexOf(fragment.compact, index + 1);
    }
    return -1;
  }

  /** The characters are equal already. Whitespace may differ only where it parts no token and is in no string. */
  #hasSameTokens(fragment: SourceText, start: number): boolean {
    const source = this.#source;
    const cutsToken = (index: number): boolean => source.gapBefore(index) === '' && joins(source.compact, index);
    if (cutsToken(start) || cutsToken(start + fragment.compact.length)) return false;
    for (let at = 1; at < fragment.compact.length; at++) {
      const [real, quoted] = [source.gapBefore(start + at), fragment.gapBefore(at)];
      if (real === quoted) continue;
      if ((real === '' || quoted === '') && joins(source.compact, start + at)) return false;
      if (!(real + quoted).includes('\n') && isInString(source, start + at)) return false;
    }
    return true;
  }
}
