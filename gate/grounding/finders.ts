import { isSameComment, withoutComments } from './comments.ts';
import type { Reading } from './readings.ts';
import { type Match, Search } from './search.ts';
import { SourceText } from './source-text.ts';
import { isGeneric } from './tokens.ts';

/** The matches that start within the given lines. */
export type Matches = Search['matches'];
export type Finder = (path: string, source: SourceText, reading: Reading) => Matches;

const TRAILING_COMMA = /,(?=[ \t\r]*\n\s*[)\]}])/g;
const LACKS_TRAILING_COMMA = /[^,;}\s][ \t]*\n\s*[)\]}]/;

const withoutCommas = new WeakMap<SourceText, SourceText>();

/** The ways to look for a reading, the strictest first. */
export const FINDERS: Finder[] = [findWhole, findAmongComments, findRewrapped];

function findWhole(path: string, source: SourceText, reading: Reading): Matches {
  const search = new Search(path, source, reading);
  return (first, last) => search.matches(first, last);
}

/** A quote may leave comments out. Those that it keeps must be the file's own, from that very place. */
function findAmongComments(
  path: string,
  source: SourceText,
  reading: Reading,
  tidy = (text: SourceText) => text,
): Matches {
  const quoted = reading.fragments.map((fragment) => withoutComments(path, fragment));
  const fragments = quoted.map(({ code }) => code).filter(({ compact }) => compact !== '');
  if (fragments.every(isGeneric)) return () => [];
  const { comments, ...uncommented } = withoutComments(path, source);
  const code = tidy(uncommented.code);
  const search = new Search(path, code, { ...reading, fragments });
  const kept = quoted.flatMap((each) => each.comments);
  const hasComments = ({ index, end }: Match): boolean => {
    if (kept.length === 0) return true;
    const [from, to] = [index === 0 ? 0 : code.offsetOf(index - 1), code.offsetOf(end)];
    const around = comments.filter(({ offset }) => from <= offset && offset < to);
    let next = 0;
    return kept.every(({ text }) => {
      next = around.findIndex((real, at) => at >= next && isSameComment(text, real.text)) + 1;
      return next > 0;
    });
  };
  return (first, last) =>
    search
      .matches(first, last)
      .filter(hasComments)
      .map((match) => ({ ...match, index: source.startOfLine(match.line) }));
}

/** Whoever puts a list on one line drops the comma after its last item, as a formatter does. */
function findRewrapped(path: string, source: SourceText, reading: Reading): Matches {
  if (reading.fragments.some(({ text }) => LACKS_TRAILING_COMMA.test(text))) return () => [];
  return findAmongComments(path, source, reading, (code) => {
    const text = withoutCommas.get(code) ?? new SourceText(code.text.replace(TRAILING_COMMA, ' '));
    withoutCommas.set(code, text);
    return text;
  });
}
