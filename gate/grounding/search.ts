import { leavesBracket } from './brackets.ts';
import { joinsDefinitions, movesLines, type Piece } from './nesting.ts';
import type { Reading } from './readings.ts';
import type { SourceText } from './source-text.ts';
import { cutsToken, isInString, isShellScript, joins, joinsInShell } from './tokens.ts';

/** First and last line. */
export type LineRange = [number, number];

export interface Match {
  line: number;
  endLine: number;
  /** One range for each fragment of the quote. */
  ranges: LineRange[];
  /** Where it starts and ends in the compact text. */
  index: number;
  end: number;
}

/** Characters that one search may compare, so that a repetitive file cannot stall it. */
const EFFORT_LIMIT = 500_000;
/** A bracket that stays open for this many characters is not followed further. */
const BRACKET_REACH = 2000;

/** Looks for one reading of a quote in one file. */
export class Search {
  readonly #path: string;
  readonly #source: SourceText;
  readonly #reading: Reading;
  readonly #isShell: boolean;
  #effort = 0;

  constructor(path: string, source: SourceText, reading: Reading) {
    this.#isShell = isShellScript(path, source);
    this.#path = path;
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
    if (this.#reading.fragments.slice(1).some(({ compact }) => source.find(compact) === -1)) return [];
    for (let from = source.startOfLine(firstLine); first && from < limit; ) {
      const index = this.#next(first, from, limit);
      if (index === -1) break;
      const line = source.lineOf(index);
      from = source.startOfLine(line + 1);
      if (!this.#startsWell(index, line)) continue;
      const pieces = this.#piecesFrom(index, known);
      if (!pieces) break;
      if (this.#belongTogether(pieces) && this.#keepsNesting(pieces)) {
        const ranges = pieces.map(({ start, end }): LineRange => [source.lineOf(start), source.lineOf(end - 1)]);
        matches.push({ index, end: pieces.at(-1)?.end ?? index, line, endLine: ranges.at(-1)?.[1] ?? line, ranges });
      } else from = index + 1;
    }
    return matches;
  }

  #startsWell(index: number, line: number): boolean {
    const { startsLine, numbered } = this.#reading;
    return !startsLine || line === numbered || index === this.#source.startOfLine(line);
  }

  /** Follows the fragments in order. `known` remembers where each was last found, as starts only move forward. */
  #piecesFrom(first: number, known: number[]): Piece[] | undefined {
    const pieces: Piece[] = [];
    let end = first;
    known[0] = first;
    for (const [at, fragment] of this.#reading.fragments.entries()) {
      const earlier = known[at] ?? -1;
      const start = earlier >= end ? earlier : this.#next(fragment, end);
      if (start === -1) return undefined;
      known[at] = start;
      end = start + fragment.compact.length;
      pieces.push({ fragment, start, end });
    }
    return pieces;
  }

  /** Whole lines may be left out. An ellipsis that cuts into a line must stay within its brackets. */
  #belongTogether(pieces: Piece[]): boolean {
    const source = this.#source;
    return pieces.every((right, at) => {
      const left = pieces[at - 1];
      if (!left) return true;
      const cutsNoLine = [left.end, right.start].every((index) => source.gapBefore(index).includes('\n'));
      if (this.#reading.skipsLines) return cutsNoLine && right.start > left.end;
      if (cutsNoLine) return true;
      const skipped = Math.min(right.start, left.end + BRACKET_REACH);
      this.#effort += skipped - left.end;
      return !leavesBracket(left.fragment, right.fragment, source, [left.end, skipped]);
    });
  }

  #keepsNesting(pieces: Piece[]): boolean {
    const [path, source] = [this.#path, this.#source];
    const isSpliced = pieces.some((right, at) => {
      const left = pieces[at - 1];
      return left && joinsDefinitions(path, source, left, right);
    });
    return !isSpliced && !movesLines(path, source, pieces, Number(this.#reading.startsLine));
  }

  #next(fragment: SourceText, from: number, limit?: number): number {
    let index = this.#source.find(fragment.compact, from, limit);
    while (index !== -1 && this.#effort < EFFORT_LIMIT) {
      this.#effort += fragment.compact.length;
      if (this.#hasSameTokens(fragment, index)) return index;
      index = this.#source.find(fragment.compact, index + 1, limit);
    }
    return -1;
  }

  /** The characters are equal already. Whitespace may differ only where it parts no token and is in no string. */
  #hasSameTokens(fragment: SourceText, start: number): boolean {
    const source = this.#source;
    if ([start, start + fragment.compact.length].some((index) => cutsToken(source, index, this.#isShell))) return false;
    for (let at = 1; at < fragment.compact.length; at++) {
      const [real, quoted] = [source.gapBefore(start + at), fragment.gapBefore(at)];
      if (real === quoted) continue;
      const isParted = real === '' || quoted === '';
      if (isParted && joins(source.compact, start + at)) return false;
      if ((real + quoted).includes('\n')) continue;
      if (isInString(source, start + at)) return false;
      if (isParted && this.#isShell && joinsInShell(source.compact, start + at)) return false;
    }
    return true;
  }
}
