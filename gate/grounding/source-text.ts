const WIDE_SPACE = /\s/;

/** Text indexed for matching: its characters without whitespace, and where each of them stands. */
export class SourceText {
  readonly text: string;
  readonly compact: string;
  readonly #offsets: Uint32Array;
  /** For each line, where it starts in `compact`. Lines are counted by `\n` alone, as git counts them. */
  readonly #lineStarts = [0];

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
    let [low, high] = [1, this.#lineStarts.length];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.startOfLine(middle) <= index) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
