/** Keeps the end of a stream in bounded memory, and its first `head` bytes. */
export class Tail {
  readonly #limit: number;
  readonly #head: number;
  #kept = Buffer.alloc(0);
  /** All the bytes seen, kept or not. */
  bytes = 0;

  constructor(limit: number, head = 0) {
    this.#limit = limit;
    this.#head = head;
  }

  add(chunk: Buffer): void {
    this.bytes += chunk.length;
    const all = Buffer.concat([this.#kept, chunk]);
    this.#kept = Buffer.concat([all.subarray(0, this.#head), all.subarray(this.#head).subarray(-this.#limit)]);
  }

  text(): string {
    const cut = this.bytes - this.#kept.length;
    if (cut === 0) return this.#kept.toString();
    const [head, tail] = [this.#kept.subarray(0, this.#head), this.#kept.subarray(this.#head)];
    return `${head}${head.length > 0 ? '\n' : ''}[${cut} earlier bytes not kept]\n${tail}`;
  }
}
