import stringWidth from 'string-width';
import { colour } from '../render/colour.ts';
import { painted } from '../render/layout.ts';
import { oneLine } from '../render/text.ts';
import { cell, cut } from './fit.ts';
import { type BoardRow, clock, MARKS, nameOf, stageOf, tally, tokenCount } from './row.ts';

interface Column {
  title: string;
  text(row: BoardRow): string;
  /** The least width at which it is worth showing, and the most that it takes. */
  least: number;
  most: number;
  right?: boolean;
  keep?: 'end';
  paint?(text: string, row: BoardRow): string;
}

const GAP = '  ';
const LONGEST_TEXT = 400;
const dim = (text: string): string => colour.dim(text);
const byState = (text: string, { state }: BoardRow): string => (state === 'waiting' ? dim(text) : painted(state, text));

// A lane's id ends in its file and a job's in its suffix, which is what tells them apart.
const NAME: Column = { title: 'JOB', text: nameOf, least: 12, most: 44, keep: 'end' };
const STAGE: Column = { title: 'STATE', text: stageOf, least: 13, most: 13, paint: byState };
const TIME: Column = { title: 'TIME', text: clock, least: 5, most: 8, right: true, paint: dim };
const TOKENS: Column = {
  title: 'TOKENS',
  text: ({ tokens }) => tokenCount(tokens),
  least: 6,
  most: 6,
  right: true,
  paint: dim,
};
const STEP: Column = { title: 'STEP', text: stepOf, least: 12, most: 56 };
const TASK: Column = { title: 'TASK', text: ({ title }) => title, least: 30, most: LONGEST_TEXT, paint: dim };
/** In the order shown, which is also the order in which a narrow terminal keeps them. */
const COLUMNS = [NAME, STAGE, TIME, TOKENS, STEP, TASK];

function stepOf({ state, step, skipped, id, job, reasons }: BoardRow): string {
  if (state === 'running') return step ?? '';
  if (skipped) return 'passed earlier';
  return id === undefined ? '' : (job ?? reasons?.[0]?.code ?? '');
}

/** A heading, one line for each job, and a tally. No line is wider than `width`, whatever the jobs' text holds. */
export function renderBoard(rows: BoardRow[], width: number): string[] {
  const { heading, line } = layOut(rows, width);
  return rows.length === 0 ? [cut('No jobs yet.', width)] : [heading, ...rows.map(line), renderTally(rows, width)];
}

/** The columns that suit all of `rows`, for a caller that shows only some. */
export function layOut(rows: BoardRow[], width: number): { heading: string; line(row: BoardRow): string } {
  // Widths follow only what seldom changes, so that the columns hold still.
  const wanted = (column: Column): number =>
    column === NAME || column === TIME
      ? rows.reduce(
          (most, row) => Math.max(most, widthsOf(row)[column === NAME ? 'name' : 'time']),
          column === TIME ? 5 : 3,
        )
      : column.most;
  const widths = share(width - 2, (column) => Math.min(column.most, wanted(column)));
  const join = (text: (column: Column, columns: number) => string): string =>
    [...widths]
      .map(([column, columns]) => text(column, columns))
      .join(GAP)
      .trimEnd();
  const heading = dim(`  ${join((column, columns) => cell(column.title, columns, column))}`.trimEnd());
  const line = (row: BoardRow): string => {
    const cells = join((column, columns) => {
      const text = cell(textOf(column, row), columns, column);
      return column.paint && text.trim()
        ? text.replace(/^.*\S/s, (shown) => column.paint?.(shown, row) ?? shown)
        : text;
    });
    return `${byState(cut(MARKS[row.state], width), row)} ${cells}`.trimEnd();
  };
  return { heading, line };
}

function textOf(column: Column, row: BoardRow): string {
  return oneLine(column.text(row).slice(0, LONGEST_TEXT));
}

/** A job that has ended has the same row in every frame. */
const measured = new WeakMap<BoardRow, { name: number; time: number }>();

function widthsOf(row: BoardRow): { name: number; time: number } {
  const widths = measured.get(row) ?? { name: stringWidth(textOf(NAME, row)), time: textOf(TIME, row).length };
  measured.set(row, widths);
  return widths;
}

/** Gives each column that fits its least width, and then deals out the rest in turn. */
function share(width: number, wanted: (column: Column) => number): Map<Column, number> {
  const widths = new Map<Column, number>();
  const wishes = new Map(COLUMNS.map((column) => [column, wanted(column)]));
  let room = width + GAP.length;
  for (const [column, wish] of wishes) {
    const least = Math.min(column === TIME ? wish : column.least, wish, column === NAME ? width : Infinity);
    if (least < 1 || least + GAP.length > room - (column === TASK ? 24 : 0)) break;
    widths.set(column, least);
    room -= least + GAP.length;
  }
  for (let round = room; round > 0; round--) {
    for (const [column, columns] of widths) {
      if (room === 0 || columns >= (wishes.get(column) ?? 0)) continue;
      widths.set(column, columns + 1);
      room--;
    }
  }
  return widths;
}

export function renderTally(rows: BoardRow[], width: number): string {
  const tokens = tokenCount(rows.reduce((sum, row) => sum + (row.skipped ? 0 : (row.tokens ?? 0)), 0));
  const parts = tally(rows).map(([state, count]) => `${count} ${state}`);
  return dim(cut([...parts, ...(tokens ? [`${tokens} tokens`] : [])].join(', '), width));
}
