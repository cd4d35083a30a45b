import { messageOf } from '../../base/outcome.ts';
import { colour } from '../render/colour.ts';
import { oneLine } from '../render/text.ts';
import { layOut, renderTally } from './board.ts';
import { renderDetail } from './detail.ts';
import { cut } from './fit.ts';
import { nameOf } from './row.ts';
import type { Selection } from './selection.ts';

const MOVES: Record<string, number> = { up: -1, k: -1, down: 1, j: 1, home: -Infinity, end: Infinity };
const PAGES: Record<string, number> = { pageup: -1, pagedown: 1, space: 1 };

const clamp = (value: number, most: number): number => Math.max(0, Math.min(value, most));

/** What `watch` shows: the list with a cursor, or one job's detail. It knows nothing of the terminal. */
export class View {
  #detail: boolean;
  /** The cursor is held by name, so that it stays on its job when new ones arrive above it. */
  #chosen?: string;
  #move = 0;
  #top = 0;
  #scroll = 0;
  #page = 1;

  constructor({ detail = false } = {}) {
    this.#detail = detail;
  }

  press(key: string): void {
    const distance = MOVES[key] ?? (PAGES[key] ?? 0) * this.#page;
    if (this.#detail) this.#scroll += distance;
    else this.#move += distance;
    if (key === 'return' || key === 'right') [this.#detail, this.#scroll] = [true, 0];
    if (key === 'escape' || key === 'left' || key === 'backspace') this.#detail = false;
  }

  async frame({ title, rows }: Selection, width: number, height: number): Promise<string[]> {
    const before = Math.max(0, rows.map(nameOf).indexOf(this.#chosen ?? ''));
    const at = clamp(before + (this.#move || 0), rows.length - 1);
    const row = rows[at];
    [this.#chosen, this.#move, this.#page] = [row && nameOf(row), 0, Math.max(1, height - 4)];
    const framed = (body: string[], keys: string): string[] =>
      [colour.bold(cut(oneLine(title), width)), ...body, colour.dim(cut(keys, width))].slice(0, height);
    if (!row) return framed([cut('No jobs yet.', width)], 'q quit');

    if (this.#detail) {
      const lines = await renderDetail(row, width, height - 2).catch((error) => [
        cut(oneLine(messageOf(error)), width),
      ]);
      this.#scroll = clamp(this.#scroll || 0, lines.length - (height - 2));
      return framed(lines.slice(this.#scroll, this.#scroll + height - 2), '↑↓ scroll  esc back  q quit');
    }
    this.#top = clamp(Math.min(at, Math.max(this.#top, at - this.#page + 1)), rows.length - this.#page);
    const { heading, line } = layOut(rows, width - 2);
    const list = rows
      .slice(this.#top, this.#top + this.#page)
      .map((each) => (each === row ? `› ${line(each)}` : `  ${line(each)}`));
    return framed([`  ${heading}`, ...list, renderTally(rows, width)], '↑↓ choose  enter details  q quit');
  }
}
