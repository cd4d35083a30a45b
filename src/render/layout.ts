import { colour } from './colour.ts';

/** A label, and the plain lines beside it. Each format of report lays these out in its own way. */
export type Row = [label: string, lines: string[]];

const LABEL_WIDTH = 9;

/** Paints text in the colour of a verdict or job state. */
export function painted(state: string, text = state): string {
  if (state === 'passed') return colour.green(text);
  if (state === 'rejected' || state === 'failed') return colour.red(text);
  return state === 'running' || state === 'queued' ? colour.cyan(text) : colour.yellow(text);
}

export function headline(verdict: string, exit: number): string {
  return colour.bold(painted(verdict, verdict.toUpperCase())) + (exit === 0 ? '' : ` (exit ${exit})`);
}

/** A titled, indented list, or nothing when the list is empty. */
export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', colour.bold(title), ...lines.map((line) => line.replace(/^/gm, '  '))];
}

/** Rows as a column of labels with their lines beside them, after a blank line. Empty rows are left out. */
export function labelled(rows: Row[]): string[] {
  const lines = rows.flatMap(([label, texts]) =>
    texts
      .flatMap((text) => text.split('\n'))
      .map((line, at) => `${at === 0 ? colour.bold(label.padEnd(LABEL_WIDTH)) : ' '.repeat(LABEL_WIDTH)}${line}`),
  );
  return lines.length > 0 ? ['', ...lines] : [];
}
