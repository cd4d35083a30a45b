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
  /** Every line was marked as removed. */
  removed?: boolean;
  /** The old side of a quoted hunk, which must be real as well. */
  before?: SourceText[];
}

interface Draft extends Omit<Reading, 'fragments' | 'before'> {
  lines: string[];
  before?: string[];
}

const OPENING_FENCE = /^\s*(?:`{3,}|~{3,})[\w+#.:/ -]*$/;
const CLOSING_FENCE = /\s*(?:`{3,}|~{3,})\s*$/;
const INLINE_CODE = /^\s*(`+)([\s\S]*[^`])\1\s*$/;
const LINE_NUMBER = /^\s*([+-]?)\s*(?:> *)?(?:[\w./-]+\.\w+:|L|[Ll]ine )?(\d{1,7})(?: *[|│→] ?|: ?|[.)] |-|\s|$)/;
const HUNK_HEADER = /^(?:@@ .*@@|diff --git |index \w+\.\.|--- (?:a\/|\/dev)|\+\+\+ (?:b\/|\/dev)|\\ No newline)/;

const DOTS = String.raw`(?:\.{3}|…)`;
const REMARK = String.raw`(?:[ ()]{0,3}(?:\d{1,4}|existing|rest|of|the|code|omitted|more|lines?|unchanged|other|snip|truncated)){0,6}\)?`;
const OMITTED_LINE = new RegExp(
  String.raw`^(?:\/\/|#|--|\/\*|\{\/\*|<!--|\[|\()? ?${DOTS}${REMARK} ?${DOTS}? ?(?:\*\/\}?|-->|\]|\))?$`,
  'i',
);
/** Dots that are not a spread (`...rest`), a variadic call (`args...)`) or the end of a message (`wait..."`). */
const OMISSION = /\/\* ?(?:\.{3}|…) ?\*\/|…|(?<=;)\.{3}|(?<![.\w])\.{3}(?![.\w$[({])|(?<=\w)\.{3}(?=\s|$)/;

/** The readings of a quote, the literal one first, so that code which only looks like a prefix is kept. */
export function* readingsOf(quote: string): Generator<Reading> {
  const literal: Draft = { lines: quote.split(/\r\n?|\n/), startsLine: false };
  for (const bare of withAndWithout(literal, unfenced)) {
    for (const unnumbered of withAndWithout(bare, withoutNumbers)) {
      for (const { lines, before, ...marks } of withAndWithout(unnumbered, withoutSigns)) {
        const whole = { ...marks, before: before && fragmentsOf(before) };
        yield { ...whole, fragments: [new SourceText(lines.join('\n'))] };
        if (lines.some((line) => /\.{3}|…/.test(line))) yield { ...whole, fragments: fragmentsOf(lines) };
      }
    }
  }
}

function* withAndWithout(draft: Draft, strip: (draft: Draft) => Draft | undefined): Generator<Draft> {
  yield draft;
  const stripped = strip(draft);
  if (stripped) yield stripped;
}

function unfenced(draft: Draft): Draft | undefined {
  const text = draft.lines.join('\n').trim();
  const [first = '', ...rest] = text.split('\n');
  const fenced = rest.length > 0 && OPENING_FENCE.test(first);
  const code = fenced ? rest.join('\n').replace(CLOSING_FENCE, '') : INLINE_CODE.exec(text)?.[2];
  return code === undefined ? undefined : { ...draft, lines: code.split('\n') };
}

function withoutNumbers(draft: Draft): Draft | undefined {
  const numberOf = (line = ''): number => Number(LINE_NUMBER.exec(line)?.[2]);
  const numbered = numberOf(draft.lines.find(isCode));
  if (Number.isNaN(numbered)) return undefined;
  const lines = draft.lines.flatMap((line, at) => {
    const skips = numberOf(line) > numberOf(draft.lines[at - 1]) + 1;
    return [...(skips ? ['...'] : []), line.replace(LINE_NUMBER, (_, sign) => sign || ' ')];
  });
  const [prefix = '', ...more] = draft.lines.flatMap((line) => LINE_NUMBER.exec(line)?.[0] ?? []);
  return { lines, startsLine: true, numbered, doubtful: more.length === 0 && /\d[ -]?$/.test(prefix) };
}

function withoutSigns(draft: Draft): Draft | undefined {
  const lines = draft.lines.map((line) => (HUNK_HEADER.test(line) ? '...' : line));
  const code = lines.filter(isCode);
  // A sign stands left of all the code, which tells it from an operator that starts a continued line.
  const margin = Math.min(...code.map((line) => line.search(/\S/)));
  const signOf = (line: string): string => /^[+-]/.exec(line.slice(margin))?.[0] ?? ' ';
  const without = (sign: string): string[] =>
    lines.filter((line) => signOf(line) !== sign).map((line) => (signOf(line) === ' ' ? line : line.slice(margin + 1)));
  const signs = new Set(code.map(signOf));
  const marks = { ...draft, startsLine: true };
  if (!signs.has('-')) return signs.has('+') || hasHeader(draft) ? { ...marks, lines: without('-') } : undefined;
  if (signs.has('+')) return { ...marks, lines: without('-'), before: without('+') };
  return { ...marks, lines: without('+'), removed: true };
}

function hasHeader({ lines }: Draft): boolean {
  return lines.some((line) => HUNK_HEADER.test(line));
}

function isCode(line: string): boolean {
  return line.trim() !== '' && !OMITTED_LINE.test(line.trim());
}

function fragmentsOf(lines: string[]): SourceText[] {
  return lines
    .map((line) => (OMITTED_LINE.test(line.trim()) ? '…' : line))
    .join('\n')
    .split(OMISSION)
    .filter((fragment) => fragment.trim() !== '')
    .map((fragment) => new SourceText(fragment));
}
