import { STRINGS } from './comments.ts';

const ENTITIES: [entity: RegExp, character: string][] = [
  [/&lt;|&#0?60;|\\u003c/gi, '<'],
  [/&gt;|&#0?62;|\\u003e/gi, '>'],
  [/&quot;|&#0?34;/g, '"'],
  [/&apos;|&#0?39;|&#x27;|\\u0027/g, "'"],
  [/&amp;|&#0?38;|\\u0026/g, '&'],
];
const ANY_ENTITY = new RegExp(ENTITIES.map(([{ source }]) => source).join('|'), 'gi');
const STRING_OR_BREAK = new RegExp(String.raw`${STRINGS}|(?<=[;{}:,)>\s])\\n(?:\\[nt])*|\\n(?:\\[nt]| {2})+`, 'gu');

/** The quote, and what it was before it was escaped once too often, for HTML or for JSON. */
export function unescapings(quote: string): string[] {
  return [...new Set([quote, withoutEntities(quote)].flatMap((text) => [text, ...withoutBackslashes(text)]))];
}

/** Escaping would have changed every `<`. Where one is left, as in `replace("<", "&lt;")`, the entity is code. */
function withoutEntities(quote: string): string {
  const bare = quote.replace(ANY_ENTITY, '');
  return ENTITIES.reduce(
    (text, [entity, character]) => (bare.includes(character) ? text : text.replace(entity, character)),
    quote,
  );
}

function withoutBackslashes(quote: string): string[] {
  if (!quote.includes('\\')) return [];
  const marks = ['"', "'", '`'].filter((mark) => !new RegExp(String.raw`(?<!\\)${mark}`).test(quote));
  const unescaped = (characters: string[]): string =>
    quote.replace(/\\(.)/g, (pair, character) => (characters.includes(character) ? character : pair));
  const texts = marks.includes('"') && quote.includes('"') ? [unescaped([...marks, '\\'])] : [];
  return [unescaped(marks), ...texts].flatMap((text) => (text.includes('\n') ? text : [text, withLineBreaks(text)]));
}

/** A `\n` within a string is the code's own. */
function withLineBreaks(text: string): string {
  return text.replace(STRING_OR_BREAK, (token) =>
    token.startsWith('\\') ? token.replaceAll('\\n', '\n').replaceAll('\\t', '\t') : token,
  );
}
