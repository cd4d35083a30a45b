import { SourceText } from './source-text.ts';

// Quotes are fragments in any language, which no parser would take, so comments are told by their marks alone.

export interface Uncommented {
  /** With spaces for its comments, so that all else keeps its line and column. */
  code: SourceText;
  comments: { text: string; offset: number }[];
}

const SLASHES = String.raw`(?<![:\\/])\/\/.*|(?<![\w/*\\])\/\*[^]*?(?:\*\/|$(?![^]))`;
const HASH = String.raw`(?<!\S)#.*`;
const MARKUP = '<!--[^]*?(?:-->|$(?![^]))';
/** A string that is a whole statement, at the top of a file, class or function. */
const DOCSTRING = String.raw`(?=[ru]?["']{3})(?<=(?::(?:[ \t]*#.*)?|(?<![^])(?:#[^\n]*\n\s*)*)\s*)[ru]?(?:"""(?:(?!""")[^])*"""|'''(?:(?!''')[^])*''')(?=[ \t]*$)`;
/** Marks within these start no comment. One that is never closed is not a string, and ends with its line. */
export const STRINGS = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\[^]){0,2000}"|(?<![\p{L}\d]{3}|[&<])'(?:[^'\\\n]|\\[^]){0,2000}'|\x60[^\x60]*\x60`;

const STYLES: [files: RegExp, comments: string[]][] = [
  [/\.pyi?$/, [DOCSTRING, '#.*']],
  [/\.(?:rb|(?:ba|z|k)?sh|ya?ml|toml|ini|cfg|conf|pl|r|exs?|ps1|cmake|mk)$|(?:^|\/)(?:Make|Docker|Gem)file$/i, [HASH]],
  [/\.(?:sql|lua|hs|elm)$/, ['--.*', SLASHES]],
  [/\.(?:xml|svg|md)$/, [MARKUP]],
  [/\.(?:html?|vue|svelte)$/, [MARKUP, SLASHES]],
  [/\.[jt]sx$/, [String.raw`(?=\{\/\*)(?<=^[ \t]*)\{\/\*[^]*?\*\/\}`, SLASHES]],
  [/\.(?:php|tf)$|(?:^|\/)[^./]+$/, [String.raw`(?<!\S)#\s.*`, SLASHES]],
];
const LEXERS = STYLES.map(([files, comments]) => ({ files, lexer: lexerFor(comments) }));
const DEFAULT_LEXER = lexerFor([SLASHES]);
const CLOSING_MARK = /(?:["']{3}|\*\/)$/;

const known = new WeakMap<SourceText, Uncommented>();

export function withoutComments(path: string, source: SourceText): Uncommented {
  const uncommented = known.get(source) ?? blanked(path, source);
  known.set(source, uncommented);
  return uncommented;
}

/** Whether a quoted comment is the real one: whole, cut short after one of its lines, or with dots for a part. */
export function isSameComment(quoted: string, real: string): boolean {
  const compact = (text: string): string => text.replace(/\s/g, '');
  const [start = '', ...rest] = compact(quoted).split(/\.{3}|…/);
  const whole = compact(real);
  if (rest.length > 0) return whole.startsWith(start) && rest.every((piece) => whole.includes(piece));
  const body = start.replace(CLOSING_MARK, '');
  const endsLine = (): boolean => {
    let length = 0;
    return real.split('\n').some((line) => {
      length += compact(line).length;
      return length === body.length;
    });
  };
  return start === whole || (whole.startsWith(body) && endsLine());
}

function blanked(path: string, source: SourceText): Uncommented {
  const lexer = LEXERS.find(({ files }) => files.test(path))?.lexer ?? DEFAULT_LEXER;
  const comments: Uncommented['comments'] = [];
  const text = source.text.replace(lexer, (token, comment: string | undefined, offset: number) => {
    if (comment === undefined) return token;
    comments.push({ text: comment, offset });
    return comment.replace(/[^\n]+/g, (line) => ' '.repeat(line.length));
  });
  return { code: comments.length > 0 ? new SourceText(text) : source, comments };
}

function lexerFor(comments: string[]): RegExp {
  return new RegExp(`(${comments.join('|')})|${STRINGS}`, 'gmu');
}
