import type { SourceText } from './source-text.ts';

// What a token is, in terms that hold across programming languages.

/** Scripts written without spaces are left out, so that each of their characters is a token. */
const WORD_CHARACTER = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}_$]/u;
const WORDS = /[\p{L}\p{N}\p{M}_$]+/gu;
const OPERATOR_PAIRS = new Set(
  '== != <= >= && || ++ -- += -= *= /= %= &= |= ^= << >> => -> <- :: := ** // /* */ ?? ?. ..'.split(' '),
);
/** `--force-with-lease` and `background-color` are single names. */
const HYPHENATED = /\p{L}-\p{L}/u;
const SHELL_FILE = /\.(?:ba|z|k)?sh$|(?:^|\/)Dockerfile$/;
const SHELL_LINE = /^#![^\n]{0,40}\b(?:ba|da|z|k)?sh\b/;
const SHELL_DELIMITER = /[|&;()<>]/;
const STRING = /"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`|(?<![\p{L}\d]{3}|[&<])'(?:[^'\\]|\\.)*'/gu;
const STRING_REACH = 1000;

const STOCK_WORDS = new Set(
  `if else elif then fi do done for while in end return break continue pass try finally case default switch
  const let var def fn func function class public private static void new this self import export async await
  true false null nil none undefined ok err error e i 0 1`.split(/\s+/),
);

/** Whether the character at `index` and the one before it are one token, unless whitespace parts them. */
export function joins(compact: string, index: number): boolean {
  if (index === 0 || index >= compact.length) return false;
  const [before, after] = [compact.charAt(index - 1), compact.charAt(index)];
  if (WORD_CHARACTER.test(before) && WORD_CHARACTER.test(after)) return true;
  if (after === '.' && /^\d\.\d/.test(compact.slice(index - 1, index + 2))) return true;
  if (before === '.' && index > 1 && /^\d\.\d/.test(compact.slice(index - 2, index + 1))) return true;
  return OPERATOR_PAIRS.has(before + after);
}

/** Whether a quote that started or ended at `index` would have only a part of a token. */
export function cutsToken(source: SourceText, index: number, isShell: boolean): boolean {
  const { compact, text } = source;
  if (index === 0 || index >= compact.length || source.gapBefore(index) !== '') return false;
  if (isShell && joinsInShell(compact, index) && !/["'`=]/.test(compact.slice(index - 1, index + 1))) return true;
  const offset = source.offsetOf(index);
  return joins(compact, index) || HYPHENATED.test(text.slice(Math.max(0, offset - 2), offset + 2));
}

export function isShellScript(path: string, { text }: SourceText): boolean {
  return SHELL_FILE.test(path) || SHELL_LINE.test(text);
}

/** A shell parts words at spaces, so `$dir /tmp` is not `$dir/tmp`. */
export function joinsInShell(compact: string, index: number): boolean {
  return !SHELL_DELIMITER.test(compact.slice(index - 1, index + 1));
}

/** Whether the gap before `index` lies in a one-line string literal, where spaces are part of the value. */
export function isInString(source: SourceText, index: number, ifUnknown = true): boolean {
  const line = source.lineOf(index);
  const offset = source.offsetOf(index);
  const start = source.offsetOf(source.startOfLine(line));
  // On a minified line, reading quotation marks from its start would cost too much, so the caller says what is strict.
  if (offset - start > STRING_REACH) return ifUnknown;
  const end = Math.min(source.offsetOf(source.startOfLine(line + 1)), offset + STRING_REACH);
  return [...source.text.slice(start, end).matchAll(STRING)].some(
    (literal) => start + literal.index < offset && offset < start + literal.index + literal[0].length,
  );
}

/** Whether code such as `});`, `return null;` or a lone name could be quoted without reading the file. */
export function isGeneric({ text, compact }: SourceText): boolean {
  const words = text.match(WORDS) ?? [];
  if (words.length < 4 && words.every((word) => STOCK_WORDS.has(word.toLowerCase()))) return true;
  if (words.length > 1) return compact.length < 4;
  return compact.length < (compact === words[0] && WORD_CHARACTER.test(compact) ? 20 : 6);
}
