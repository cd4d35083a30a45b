const NEWLINE = 0x0a;

/** Cuts a byte stream into lines in bounded memory. Of a line past the limit, only the start is passed on. */
export class Lines {
  readonly #limit: number;
  readonly #onLine: (line: string, whole: boolean) => void;
  #parts: Buffer[] = [];
  #length = 0;

  constructor(limit: number, onLine: (line: string, whole: boolean) => void) {
    this.#limit = limit;
    this.#onLine = onLine;
  }

  add(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#keep(chunk.subarray(start, end));
      this.flush();
      start = end + 1;
    }
    this.#keep(chunk.subarray(start));
  }

  /** Ends the current line, as the end of the stream does. */
  flush(): void {
    if (this.#length === 0) return;
    const line = new TextDecoder().decode(Buffer.concat(this.#parts));
    const whole = this.#length <= this.#limit;
    this.#parts = [];
    this.#length = 0;
    this.#onLine(line.trimEnd(), whole);
  }

  #keep(part: Buffer): void {
    const room = this.#limit - this.#length;
    if (room > 0 && part.length > 0) this.#parts.push(part.subarray(0, room));
    this.#length += part.length;
  }
}
