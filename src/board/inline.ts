import { createLogUpdate } from 'log-update';
import { colour } from '../render/colour.ts';
import { layOut, renderTally } from './board.ts';
import { cut } from './fit.ts';
import type { BoardRow } from './row.ts';

const FRAME_MS = 250;
/** When not every row fits, these come first, in this order. */
const URGENT: BoardRow['state'][] = ['running', 'queued', 'rejected', 'failed', 'held', 'interrupted'];

/** The board within `height` lines. */
export function renderWithin(rows: BoardRow[], width: number, height: number): string[] {
  const rank = ({ state }: BoardRow): number => (URGENT.indexOf(state) + URGENT.length + 1) % (URGENT.length + 1);
  const shown = new Set(rows.toSorted((a, b) => rank(a) - rank(b)).slice(0, Math.max(1, height - 2)));
  const { heading, line } = layOut(rows, width);
  return [heading, ...rows.filter((row) => shown.has(row)).map(line), renderTally(rows, width)];
}

/** Keeps a board drawn on stderr below what is already there, until the function returned clears it. It reads no keys. */
export function showInline(rows: () => BoardRow[], hint: string): () => void {
  const { stderr } = process;
  const draw = createLogUpdate(stderr, { showCursor: true });
  const timer = setInterval(() => {
    const width = (stderr.columns || 80) - 1;
    try {
      draw([...renderWithin(rows(), width, (stderr.rows || 24) - 3), colour.dim(cut(hint, width))].join('\n'));
    } catch {
      // A frame that cannot be drawn must not stop the work that it shows.
    }
  }, FRAME_MS);
  return () => {
    clearInterval(timer);
    draw.clear();
  };
}
