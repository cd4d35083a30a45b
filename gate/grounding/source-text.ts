import { countBelow, GRAM_LENGTH, GramIndex } from './gram-index.ts';

const WIDE_SPACE = /\s/;
/** An index costs about as much as reading the text this often. */
const SCANS_BEFORE_INDEX = 100;

/** Text indexed for matching: its characters without whitespace, and where each of them stands. */
export class SourceText {
  readonly text: string;
  readonly compact: string;
  readonly #offsets: Uint32Array;
  /** For each line, where it starts in `compact`. Lines are counted by `\n` alone, as git counts them. */
  readonly #lineStarts = [0];
  #scanned = 0;
  #index?: GramIndex;

  constructor(text: string) {
    const codes = new Uint16Array(text.length);
    const offsets = new Uint32Array(text.length);
    let length = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === 10) this.#lineStarts.push(length);
      if (code === 32 || (code >= 9 && code <= 13) || (code > 127 && WIDE_SPACE.test(text.charAt(at)))) continue;
      codes[length] = code;
      offsets[length++] = at;
    }
    this.text = text;
    this.compact = Buffer.from(codes.buffer, 0, length * 2).toString('utf16le');
    this.#offsets = offsets.subarray(0, length);
  }

  /** Where `needle` first starts in `compact`, from `from` and before `limit`, or -1. */
  find(needle: string, from = 0, limit = this.compact.length): number {
    if (this.#scanned > SCANS_BEFORE_INDEX * this.compact.length && needle.length >= GRAM_LENGTH) {
      this.#index ??= new GramIndex(this.compact);
      return this.#index.find(needle, from, limit);
    }
    const window = this.compact.slice(from, limit + needle.length - 1);
    const index = window.indexOf(needle);
    this.#scanned += index === -1 ? window.length : index;
    return index === -1 ? -1 : from + index;
  }

  /** Where a character of `compact` stands in `text`. */
  offsetOf(index: number): number {
    return this.#offsets[index] ?? this.text.length;
  }

  /** The whitespace between a character of `compact` and the one before it. */
  gapBefore(index: number): string {
    return this.text.slice(index === 0 ? 0 : this.offsetOf(index - 1) + 1, this.offsetOf(index));
  }

  startOfLine(line: number): number {
    return this.#lineStarts[Math.max(0, line - 1)] ?? this.compact.length;
  }

  lineOf(index: number): number {
    return Math.max(1, countBelow(this.#lineStarts, index + 1));
  }
}
