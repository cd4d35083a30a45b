export const GRAM_LENGTH = 4;

/** Where each run of four characters stands in a text, so that a search costs what its rarest run does. */
export class GramIndex {
  readonly #text: string;
  readonly #shift: number;
  /** For each hash, where its positions start in `#positions`. They ascend. */
  readonly #starts: Uint32Array;
  readonly #positions: Uint32Array;

  constructor(text: string) {
    const count = Math.max(0, text.length - GRAM_LENGTH + 1);
    this.#text = text;
    this.#shift = Math.max(Math.clz32(count | 1), 10);
    const starts = new Uint32Array(2 ** (32 - this.#shift) + 1);
    for (let at = 0; at < count; at++) {
      const hash = this.#hash(text, at);
      starts[hash] = (starts[hash] ?? 0) + 1;
    }
    for (let hash = 1; hash < starts.length; hash++) starts[hash] = (starts[hash] ?? 0) + (starts[hash - 1] ?? 0);
    this.#positions = new Uint32Array(count);
    for (let at = count - 1; at >= 0; at--) {
      const hash = this.#hash(text, at);
      starts[hash] = (starts[hash] ?? 0) - 1;
      this.#positions[starts[hash] ?? 0] = at;
    }
    this.#starts = starts;
  }

  /** Where `needle`, which is at least one run long, first starts from `from` and before `limit`, or -1. */
  find(needle: string, from: number, limit: number): number {
    const { offset, positions } = this.#rarestRun(needle);
    for (let at = countBelow(positions, from + offset); at < positions.length; at++) {
      const start = (positions[at] ?? 0) - offset;
      if (start >= limit) break;
      if (this.#text.startsWith(needle, start)) return start;
    }
    return -1;
  }

  /** A bound on how often `needle` occurs. */
  atMost(needle: string): number {
    return this.#rarestRun(needle).positions.length;
  }

  #rarestRun(needle: string): { offset: number; positions: Uint32Array } {
    let [offset, positions] = [0, this.#positionsOf(needle, 0)];
    for (let at = 1; at + GRAM_LENGTH <= needle.length && positions.length > 0; at++) {
      const others = this.#positionsOf(needle, at);
      if (others.length < positions.length) [offset, positions] = [at, others];
    }
    return { offset, positions };
  }

  #positionsOf(text: string, at: number): Uint32Array {
    const hash = this.#hash(text, at);
    return this.#positions.subarray(this.#starts[hash], this.#starts[hash + 1]);
  }

  #hash(text: string, at: number): number {
    let hash = 0;
    for (let next = at; next < at + GRAM_LENGTH; next++) hash = Math.imul(hash + text.charCodeAt(next), 0x9e3779b1);
    return hash >>> this.#shift;
  }
}

/** How many of some ascending numbers are less than `value`. */
export function countBelow(ascending: ArrayLike<number>, value: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ascending[middle] ?? value) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
