import { isKnownError } from '../failures.ts';

const KEPT_LINES = 40;

/** Keeps what matters of stderr in bounded memory: its end, and the known errors that a flood would push out. */
export class Diagnostics {
  readonly #earlier: string[] = [];
  readonly #last: string[] = [];

  add(line: string): void {
    this.#last.push(line);
    const dropped = this.#last.length > KEPT_LINES && this.#last.shift();
    if (!dropped || !isKnownError(dropped)) return;
    this.#earlier.push(dropped);
    if (this.#earlier.length > KEPT_LINES) this.#earlier.shift();
  }

  text(): string {
    return [...this.#earlier, ...this.#last].join('\n');
  }
}
