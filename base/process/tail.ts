/** Keeps the end of a stream in bounded memory. */
export class Tail {
  readonly #limit: number;
  #kept = Buffer.alloc(0);
  /** All the bytes seen, kept or not. */
  bytes = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(chunk: Buffer): void {
    this.bytes += chunk.length;
    this.#kept = Buffer.concat([this.#kept, chunk]).subarray(-this.#limit);
  }

  text(): string {
    const cut = this.bytes - this.#kept.length;
    return `${cut > 0 ? `[${cut} earlier bytes not kept]\n` : ''}${this.#kept.toString()}`;
  }
}
