import { markdownText } from '../../src/render/markdown.ts';
import { oneLine } from '../../src/render/text.ts';

export interface Table {
  /** The first row is the heading. */
  rows: string[][];
  /** Paragraphs below it. */
  notes: string[];
}

export function renderTable({ rows, notes }: Table, markdown = false): string {
  // No list can start inside a cell, so the point of a leading number needs no escape there.
  const asCell = (text: string): string => (markdown ? markdownText(text).replace(/^(\d+)\\\./, '$1.') : oneLine(text));
  const [heading = [], ...body] = rows.map((row) => row.map(asCell));
  const widths = heading.map((title, at) => Math.max(title.length, ...body.map((row) => row[at]?.length ?? 0)));
  const lines = [heading, widths.map((width) => '-'.repeat(width)), ...body].map((row) => {
    const cells = row.map((cell, at) => cell.padEnd(widths[at] ?? 0));
    return markdown ? `| ${cells.join(' | ')} |` : cells.join('  ').trimEnd();
  });
  return [lines.join('\n'), ...notes.map(markdown ? markdownText : oneLine)].join('\n\n');
}
