import { unescapings } from './escapes.ts';
import { SourceText } from './source-text.ts';

/** One way to read a quote, once some of what a model may have put around the code is taken off. */
export interface Reading {
  /** Pieces of code that must be found in this order. */
  fragments: SourceText[];
  /** A prefix was taken off, so the code starts a line. Otherwise `- b` would ground in `a + b`. */
  startsLine: boolean;
  /** The line number that was taken off. On that very line, the code may start anywhere. */
  numbered?: number;
  /** Only a space set that one number off, so it may as well be code that the model added. */
  doubtful?: boolean;
  /** Lines were marked as removed, and none as added. */
  removed?: boolean;
  /** Its dots could be code, such as a spread, so they are an ellipsis only where they stand for whole lines. */
  skipsLines?: boolean;
  /** The old side of a quoted hunk, which must be real as well. */
  before?: SourceText[];
}

interface Draft extends Omit<Reading, 'fragments' | 'before'> {
  lines: string[];
  before?: string[];
}

/** With a language, and perhaps a file or attributes. Plain words after it would be code. */
const FENCE_LINE = /^\s*(?:`{3,}|~{3,}) ?[\w+#.:/-]*(?: [\w-]+[=./][^\s();]+){0,3}\s*$/;
const CLOSING_FENCE = /(?<![`~])(?:`{3,}|~{3,})$/;
const INLINE_CODE = /^\s*(`{1,3})([\s\S]+)\1\s*$/;
const LINE_NUMBER =
  /^\s*(?:([+-])\s*)?(?:> *)?(?:[\w@[\]-]*[./][\w@./[\]-]+:|L|[Ll]ines? )?(\d{1,7})(?:[:-]L?\d{1,7}: | *[|│→] ?|: ?|[.)] |-|\s|$)/;
const HUNK_HEADER = /^(?:@@ .*@@|diff --git |index \w+\.\.|--- (?:a\/|\/dev)|\+\+\+ (?:b\/|\/dev)|\\ No newline)/;

const DOTS = String.raw`(?:\.{3}|…)`;
const REMARK = String.raw`(?:[ ()]{0,3}(?:\d{1,4}|existing|rest|of|the|code|omitted|more|lines?|unchanged|other|snip|truncated)){0,6}\)?`;
const COMMENT = String.raw`(?:\/\/|#|--|\{?\/\*|<!--)`;
/** In a comment, any few plain words may follow the dots. */
const OMITTED_LINE = new RegExp(
  String.raw`^(?:(?:${COMMENT}|\[|\()? ?${DOTS}${REMARK}|${COMMENT} ?${DOTS}(?: \(?[a-z]+\)?){1,8}) ?${DOTS}? ?(?:\*\/\}?|-->|\]|\))?$`,
  'i',
);
/** Dots that are not a spread (`...rest`), a variadic call (`args...)`) or the end of a message (`wait..."`). */
const OMISSION = /\/\* ?(?:\.{3}|…) ?\*\/|…|(?<=;)\.{3}|(?<![.\w])\.{3}(?![.\w$[({])|(?<=\w)\.{3}(?=\s|$)/;
const ANY_DOTS = /\.{3}(?!\.)|…/;

/** The readings of a quote, the literal one first, so that code which only looks like a prefix is kept. */
export function* readingsOf(quote: string): Generator<Reading> {
  for (const text of unescapings(quote)) yield* readingsOfPlain(text);
}

function* readingsOfPlain(quote: string): Generator<Reading> {
  const literal: Draft = { lines: quote.split(/\r\n?|\n/), startsLine: false };
  for (const bare of [literal, ...unfenced(literal)]) {
    for (const unnumbered of [bare, ...withoutNumbers(bare)]) {
      for (const { lines, before, ...marks } of [unnumbered, ...untrimmed(unnumbered).flatMap(withoutSigns)]) {
        const whole = { ...marks, before: before && fragmentsOf(before) };
        yield { ...whole, fragments: [new SourceText(lines.join('\n'))] };
        if (!lines.some((line) => ANY_DOTS.test(line))) continue;
        yield { ...whole, fragments: fragmentsOf(lines) };
        const fragments = fragmentsOf(lines, ANY_DOTS);
        if (fragments.length > 1) yield { ...whole, fragments, skipsLines: true };
      }
    }
  }
}

function unfenced(draft: Draft): Draft[] {
  const text = draft.lines.join('\n').trim();
  const [first = '', ...rest] = text.split('\n');
  if (rest.length === 0 || !FENCE_LINE.test(first)) {
    const code = INLINE_CODE.exec(text)?.[2];
    return code === undefined ? [] : [{ ...draft, lines: code.split('\n') }];
  }
  const lines = rest.join('\n').replace(CLOSING_FENCE, '').split('\n');
  // Further fences part several excerpts.
  return [{ ...draft, lines: lines.map((line) => (FENCE_LINE.test(line) ? '...' : line)) }];
}

function withoutNumbers(draft: Draft): Draft[] {
  const numberOf = (line = ''): number => Number(LINE_NUMBER.exec(line)?.[2]);
  const numbered = numberOf(draft.lines.find(isCode));
  if (Number.isNaN(numbered)) return [];
  const lines = draft.lines.flatMap((line, at) => {
    const skips = numberOf(line) > numberOf(draft.lines[at - 1]) + 1;
    return [...(skips ? ['...'] : []), line.replace(LINE_NUMBER, (_, sign) => sign || ' ')];
  });
  const [prefix = '', ...more] = draft.lines.flatMap((line) => LINE_NUMBER.exec(line)?.[0] ?? []);
  return [{ lines, startsLine: true, numbered, doubtful: more.length === 0 && /\d[ -]?$/.test(prefix) }];
}

/** A hunk that was trimmed has lost the space that set its first line, such as a YAML list item, off from the signs. */
function untrimmed(draft: Draft): Draft[] {
  const [first = '', ...rest] = draft.lines;
  return /^[+-]/.test(first) && rest.length > 0 ? [draft, { ...draft, lines: [` ${first}`, ...rest] }] : [draft];
}

function withoutSigns(draft: Draft): Draft[] {
  const lines = draft.lines.map((line) => (HUNK_HEADER.test(line) ? '...' : line));
  const code = lines.filter(isCode);
  // A sign stands left of all the code, which tells it from an operator that starts a continued line.
  const margin = Math.min(...code.map((line) => line.search(/\S/)));
  const signOf = (line: string): string => /^[+-]/.exec(line.slice(margin))?.[0] ?? ' ';
  const without = (sign: string): string[] =>
    lines.filter((line) => signOf(line) !== sign).map((line) => (signOf(line) === ' ' ? line : line.slice(margin + 1)));
  const signs = new Set(code.map(signOf));
  const marks = { ...draft, startsLine: true };
  if (!signs.has('-')) return signs.has('+') || hasHeader(draft) ? [{ ...marks, lines: without('-') }] : [];
  const hunk = { ...marks, lines: without('-'), before: without('+') };
  if (signs.has('+')) return [hunk];
  // Where the old side does not count, the lines around a removal still show its place.
  const around = signs.has(' ') ? [hunk] : [];
  return [{ ...marks, lines: without('+') }, ...around].map((each) => ({ ...each, removed: true }));
}

function hasHeader({ lines }: Draft): boolean {
  return lines.some((line) => HUNK_HEADER.test(line));
}

function isCode(line: string): boolean {
  return line.trim() !== '' && !OMITTED_LINE.test(line.trim());
}

function fragmentsOf(lines: string[], omission = OMISSION): SourceText[] {
  return lines
    .map((line) => (OMITTED_LINE.test(line.trim()) ? line.replace(/\S.*/, '…') : line))
    .join('\n')
    .split(omission)
    .filter((fragment) => fragment.trim() !== '')
    .map((fragment) => new SourceText(fragment));
}
