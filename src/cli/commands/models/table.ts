import { colour } from '../../../render/colour.ts';
import { oneLine } from '../../../render/text.ts';

/** Aligned columns under a header. Cells may hold untrusted text. */
export function table(header: string[], rows: string[][]): string {
  const cells = [header, ...rows].map((row) => row.map(oneLine));
  const widths = header.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const [first = '', ...rest] = cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
  return [colour.dim(first), ...rest].join('\n');
}

export function fields(values: Record<string, string>): string {
  return Object.entries(values)
    .map(([name, value]) => `${colour.dim(name.padEnd(9))} ${oneLine(value)}`)
    .join('\n');
}
