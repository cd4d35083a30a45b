import type { Random } from './random.ts';

export type Mangling = (lines: string[], firstLine: number, random: Random) => string;

/** The study's own idea of a token. It shares nothing with the code under test. */
export const TOKEN = /[\p{L}\p{N}_$]+|[=!<>]==?|&&|\|\||\+\+|--|[-=]>|::|:=|\S/gu;

const numbered: Mangling = (lines, firstLine, random) => {
  const separator = random.pick([': ', ' | ', '\t', '→', '  ']);
  return lines.map((line, at) => `${String(firstLine + at).padStart(4)}${separator}${line}`).join('\n');
};
const signed: Mangling = (lines, _, random) =>
  lines.map((line, at) => `${at === 0 ? '+' : random.pick(['+', ' '])}${line}`).join('\n');
const fenced = (text: string): string => `\`\`\`code\n${text}\n\`\`\``;

/** What models do to real code. Each must still ground. */
export const FORGIVEN: Record<string, Mangling> = {
  exact: (lines) => lines.join('\n'),
  'no indentation': (lines) => lines.map((line) => line.trim()).join('\n'),
  'other indentation': (lines) => lines.map((line) => `\t${line.replace(/^ {2}|^\t/, ' ')}`).join('\n'),
  'joined lines': (lines) => lines.map((line) => line.trim()).join(' '),
  'split lines': (lines) => lines.join('\n').replace(/([(,]) ?/g, '$1\n    '),
  CRLF: (lines) => `${lines.join('\r\n')}\r\n`,
  'code fence': (lines) => fenced(lines.join('\n')),
  'line numbers': numbered,
  'diff signs': signed,
  'fence and numbers': (...args) => fenced(numbered(...args)),
  'fence and signs': (...args) => fenced(signed(...args)),
  ellipsis: (lines, _, random) =>
    lines.length < 3
      ? `${lines.join('\n')}\n...`
      : [lines[0], lines.at(-1)].join(random.pick(['\n...\n', '\n  // ...\n', ' ... '])),
};

const OTHER_OPERATORS = ['+', '-', '*', '<', '>', '==', '!=', '&&', '||', '!', '=', ',', '.'];

/** What changes the code. None may ground. */
export const ALTERATIONS: Record<string, (token: string, random: Random) => string> = {
  changed: (token, random) =>
    /\w/.test(token)
      ? random.pick([`${token}s`, `x${token}`, token.slice(0, -1) || 'q', token.toUpperCase(), '42'])
      : random.pick(OTHER_OPERATORS),
  added: (token, random) => `${random.pick(['not ', 'await ', '0 ', '!', '*', '(', ', '])}${token}`,
  removed: () => '',
};
