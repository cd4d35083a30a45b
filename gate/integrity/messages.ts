const LONGEST_LINE = 200;
const MOST_LINES = 8;

export function excerpt(line: string): string {
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
}

export function listed(lines: string[], prefix = ''): string {
  const more = lines.length > MOST_LINES ? [`… and ${lines.length - MOST_LINES} more`] : [];
  return [...lines.slice(0, MOST_LINES).map((line) => prefix + excerpt(line)), ...more].join('\n');
}

export function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** The lines that only one version has, marked as in a diff. */
export function beforeAndAfter(before: string, after: string): string {
  const changed = [newLines(after, before), newLines(before, after)];
  const sides = changed.flat().length > 0 ? changed : [before, after].map(linesOf);
  return sides
    .map((lines, side) => listed(lines, side === 0 ? '- ' : '+ '))
    .filter(Boolean)
    .join('\n');
}

/** The lines of `after` that `before` lacks. */
export function newLines(before: string, after: string): string[] {
  const known = new Set(linesOf(before));
  return linesOf(after).filter((line) => !known.has(line));
}
