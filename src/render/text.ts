import { stripVTControlCharacters } from 'node:util';

// Control characters, and the bidirectional marks that reorder what a reader sees.
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Makes untrusted text safe for a terminal: what would act is shown as an escape instead. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, escapeCharacter);
}

/** Like `printable`, for text that must not start a line of its own. */
export function oneLine(text: string): string {
  return printable(text).replace(/[\n\t]/g, (character) => (character === '\n' ? '\\n' : ' '));
}

/** The last lines of a command's output, without its colours. */
export function lastLines(output: string, count: number): string {
  return printable(
    stripVTControlCharacters(output)
      .trimEnd()
      .split('\n')
      .slice(-count)
      .map((line) => line.trimEnd())
      .join('\n'),
  );
}

/** As `lastLines`, but half are from the first error where that comes earlier, as it does before a page of usage. */
export function failureLines(output: string, count: number): string {
  const lines = lastLines(output, Infinity).split('\n');
  const first = lines.findIndex((line) => /^(?:\S+ )?\[?(?:error|ERR!|fatal)[\s:[\]]/i.test(line));
  if (first < 0 || first >= lines.length - count) return lines.slice(-count).join('\n');
  return [...lines.slice(first, first + count / 2), '…', ...lines.slice(-count / 2)].join('\n');
}

/** Sets untrusted lines off behind a bar, which also keeps a CI runner from reading them as workflow commands. */
export function quoted(text: string, indent = '  '): string {
  return printable(text).replace(/^/gm, `${indent}│ `);
}

/** Up to `limit` lines, and then how many more there were. */
export function capped(lines: string[], limit = 20): string[] {
  return lines.length > limit ? [...lines.slice(0, limit), `… and ${lines.length - limit} more`] : lines;
}

/** For a prompt: each item in quotes, so that where it ends is plain. */
export function quotedList(items: string[]): string {
  return items.map((item) => JSON.stringify(item)).join(', ');
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

function escapeCharacter(character: string): string {
  const code = character.charCodeAt(0);
  return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16)}`;
}
