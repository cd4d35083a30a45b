import { colour } from '../render/colour.ts';
import { painted } from '../render/layout.ts';
import { oneLine } from '../render/text.ts';
import { cut } from './fit.ts';
import { type BoardRow, clock, MARKS, stageOf, tokenCount } from './row.ts';

/** One job in two to four lines, none wider than `width`. */
export function renderCard(row: BoardRow, width: number): string[] {
  const { state, id, job, title, step, tokens } = row;
  const fitted = (parts: (string | number | undefined)[]): string =>
    cut(oneLine(parts.filter(Boolean).join('  ')), width);
  return [
    painted(state, fitted([`${MARKS[state]} ${stageOf(row)}`, id, job])),
    fitted([title]),
    colour.dim(job === undefined ? '' : fitted([clock(row), tokens && `${tokenCount(tokens)} tokens`])),
    state === 'running' ? fitted([step]) : '',
  ].filter((line, at) => at < 2 || (at === 2 ? job !== undefined : line !== ''));
}
