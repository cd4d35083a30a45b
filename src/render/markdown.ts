import { capped, oneLine, printable } from './text.ts';

/** Untrusted text as one run of Markdown that renders as that text, in a table cell too. */
export function markdownText(text: string): string {
  return oneLine(text.replace(/\s*\n\s*/g, ' '))
    .replace(/[\\`*_{}[\]()<>#+!|~&$@=]|:(?=\/\/)|(?<=www|^\s*\d+)\.|^\s*-/g, (mark) => `\\${mark.trim()}`)
    .trim();
}

/** An item's lines after its first are code or output, and stay as they are. */
export function markdownList(items: string[]): string {
  return capped(items, 100)
    .map((item) => {
      const [first = '', ...rest] = item.trim().split('\n');
      const language = rest.every((line) => /^[-+] /.test(line)) ? 'diff' : 'text';
      const block = rest.length > 0 ? `\n${markdownBlock(rest.join('\n'), language)}` : '';
      return `- ${markdownText(first)}${block.replaceAll('\n', '\n  ')}`;
    })
    .join('\n');
}

export function markdownCode(text: string): string {
  const ticks = backticksBeyond(text, 1);
  return text.includes('`') ? `${ticks} ${oneLine(text)} ${ticks}` : `\`${oneLine(text)}\``;
}

/** A code block that its content cannot close. Prompts use it too, to keep data apart from instructions. */
export function fenced(text: string, language = ''): string {
  const fence = backticksBeyond(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function markdownBlock(text: string, language = ''): string {
  return fenced(printable(text), language);
}

function backticksBeyond(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}
