import { posix } from 'node:path';
import { escape as escapeGlob } from 'minimatch';
import { usageError } from '../../base/outcome.ts';
import { singleQuoted } from '../../base/shell/words.ts';

// A file's name comes from the repository, so wherever `each` puts it, it has to stay text.

/** `{file}`, or `{{ file }}` as other tools write it. `${file}` is the shell's own. */
const PLACEHOLDER = /(?<!\$\{?)(?:\{\{ ?(file|dir|name|stem) ?\}\}|\{(file|dir|name|stem)\})/g;
/** Means nothing special to a shell, inside or outside quotes. */
const PLAIN = /^[\p{L}\p{M}\p{N}_@+./-]*$/u;
/** Here the shell reads its input twice, or by rules that `quoteAround` does not follow. */
const READS_TWICE = /`|\$(?!\{\w+\})[({']|<<|#|\b(eval|xargs|ssh|trap|watch)\b|\|\s*\w*sh\b/;
const WORD = /(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s;&|()<>'"\\])+/gs;

function fill(template: string, file: string, encode: (value: string, at: number) => string): string {
  const { dir, base, name } = posix.parse(file);
  const values: Record<string, string> = { file, dir: dir || '.', name: base, stem: name };
  return template.replace(PLACEHOLDER, (_, double: string | undefined, single: string, at: number) =>
    encode(values[double ?? single] ?? '', at),
  );
}

export function hasPlaceholder(template: string): boolean {
  return template.search(PLACEHOLDER) >= 0;
}

export function fillPath(template: string, file: string): string {
  return fill(template, file, (value) => value);
}

export function fillPrompt(template: string, file: string): string {
  return fill(template, file, (value) => (PLAIN.test(value) ? value : JSON.stringify(value)));
}

export function fillGlob(template: string, file: string): string {
  return fill(template, file, literalGlob);
}

/** A pattern that matches just this path. */
export function literalGlob(path: string): string {
  // Braces are expanded first, and that step takes one backslash off what it treats as special.
  return escapeGlob(path).replace(/\\\\|[{},]/g, (special) => (special === '\\\\' ? '[\\\\]' : `\\${special}`));
}

/** Quotes a name for the place where it stands in the command, and refuses where no quoting is sure to hold. */
export function fillCommand(command: string, file: string): string {
  const template = command.replace(PLACEHOLDER, '{$1$2}');
  return fill(template, file, (value, at) => {
    const refuse = (): never => {
      const fix = 'Give the placeholder as an argument of its own, or leave this file out of `each`.';
      throw usageError('unsafe_name', `${JSON.stringify(file)} cannot be put safely into \`${command}\`. ${fix}`);
    };
    const startsWord = /(^|[\s;&|(])['"]?$/.test(template.slice(0, at));
    let text = value;
    if (startsWord && value.startsWith('-'))
      text = value === file || value === posix.dirname(file) ? `./${value}` : refuse();
    if (PLAIN.test(text)) return text;
    const quote = quoteAround(template, at) ?? refuse();
    return `${quote}${singleQuoted(text)}${quote}`;
  });
}

/** The quote that is open at `at`, provided that the word there is a path or an option, and not a program's text. */
function quoteAround(command: string, at: number): string | undefined {
  const word = [...command.matchAll(WORD)].find(({ index, 0: text }) => index <= at && at < index + text.length);
  if (!word || READS_TWICE.test(command) || /sh\s+-\w*c\s+$/.test(command.slice(0, word.index))) return undefined;
  const isPath = PLAIN.test(word[0].replace(PLACEHOLDER, '').replace(/['"=:*]|\$\{\w+\}|\$\w+\//g, ''));
  const open = command.slice(word.index, at).replace(/'[^']*'|"[^"]*"|(['"]).*|./gs, '$1');
  return isPath ? open : undefined;
}
