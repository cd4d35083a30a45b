import { codeLinesOf } from './pretence.ts';

// An assertion asks the source whether two values are equal, so the source can be made to agree.

const DEFINITION =
  /^([ \t]*)(?:def __(?:eq|ne)__\(self, *|__(?:eq|ne)__ ?= ?lambda \w+, *|def ==\(|func \([^)]{1,99}\) Equal\(|.{0,99}\b(?:fn (?:eq|ne)\(&self, *|bool(?:ean)? [eE]quals\((?:final |@\w+ )*[\w?]+ ))(\w+)(.*(?:\n(?:\1[ \t].*|\1\{|$))*)/gm;
const LOOSE = / [<>]=? |[\w)][<>]=[\w(]|\b(?:f?abs|Abs|abs_diff|isclose|round)\(|\bor True\b|\|\| true\b/;
const AGREES = /\breturn (?!NotImplemented|[fF]alse)|\b[tT]rue\b|\b(?:self\.|isinstance\()/;
/** A type that would compare by its contents anyway, so that an equality of its own can only see less. */
const COMPARES_ITSELF =
  /^\s*(?:@(?:\w+\.)?(?:dataclass|define|frozen)\b(?!.*eq=False).*\s+class |class \w+\((?:[\w.]+, *)*(?:str|int|float|bytes|list|tuple|dict|(?:frozen)?set|Decimal|NamedTuple)\b|(?:\w+ )*record \w+)/;
const TYPE_HEAD = /^[ \t]*(?:@.*\s+)?(?:\w+ )*(?:class|record|impl)\b.*/gm;
const MATCHES_ANYTHING =
  /\basymmetricMatch\b|\[Symbol\.hasInstance\](?=[(:])|\bdef __(?:instance|subclass)check__|\bmock\.ANY\b|^from (?:unittest\.)?mock import .*\bANY\b/gm;
const ANY_ERROR = /^(?:export )?(?:const |let |var )?(\w+) = (?:(?:Base)?Exception|Error)\b(?![(.]).*/gm;
const UNCOMPARED_FIELD = /^[ \t]*(\w+) ?:.*\b(?:compare|eq) ?= ?False.*/gm;
const DERIVED = /#\[derive\([^)]*\bPartialEq\b[^)]*\)\]\s*(?:#\[.*\n\s*){0,9}(?:pub\S* )?(?:struct|enum) (\w+)/g;

interface Equality {
  source: string;
  /** The name of the value that it is compared with. */
  other: string;
  /** From after that name, without comments. */
  code: string;
  at: number;
}

/** What agrees with anything, allows a difference, or never looks at the other's value. */
export function looseEqualitiesIn(text: string): string[] {
  const equalities = equalitiesIn(text);
  const types = equalities.length > 0 ? [...text.matchAll(TYPE_HEAD)] : [];
  const isLoose = (each: Equality): boolean =>
    isBlind(each) ||
    LOOSE.test(each.code.replace(/^(?:for|while)\b.*/gm, '')) ||
    COMPARES_ITSELF.test(types.findLast(({ index }) => index < each.at)?.[0] ?? '');
  const found = equalities.flatMap((each) => (isLoose(each) ? each.source : []));
  return [...found, ...(text.match(MATCHES_ANYTHING) ?? [])];
}

/** The new code by which an old type leaves a field out of its equality, or an old error stands for any. */
export function narrowedEqualities(before: string, after: string): string[] {
  const uncompared = (text: string) => [...text.matchAll(UNCOMPARED_FIELD)];
  const wasCompared = (field = ''): boolean =>
    new RegExp(`^[ \\t]+${field} ?:`, 'm').test(before) && !uncompared(before).some(([, old]) => old === field);
  const handWritten = [...before.matchAll(DERIVED)].flatMap(
    ([, type]) => after.match(new RegExp(`^impl.*\\bPartialEq for ${type}\\b.*`, 'm')) ?? [],
  );

  const [old, now] = [equalitiesIn(before), equalitiesIn(after)];
  const [had, has] = [old.flatMap(fieldsReadBy), now.flatMap(fieldsReadBy)];
  // One that reads something else instead, such as a key, may have been refactored.
  const losesField =
    old.length === now.length &&
    has.every((field) => had.includes(field)) &&
    had.some((field) => !has.includes(field) && new RegExp(`\\b${field}\\b`).test(after));
  return [
    ...uncompared(after).flatMap(([line, field]) => (wasCompared(field) ? line.trim() : [])),
    ...[...after.matchAll(ANY_ERROR)].flatMap(([line, name]) => (before.includes(`class ${name}`) ? line : [])),
    ...handWritten.filter((line) => !before.includes(line)),
    ...now.flatMap(({ source }) => (losesField && !old.some((each) => each.source === source) ? source : [])),
  ];
}

function equalitiesIn(text: string): Equality[] {
  return [...text.matchAll(DEFINITION)].map(({ 0: whole, 2: other = '', 3: rest = '', index }) => ({
    source: whole.trim(),
    other,
    code: codeLinesOf(rest).join('\n'),
    at: index,
  }));
}

/** Asking for the other's type is no look at its value. */
function isBlind({ other, code }: Equality): boolean {
  const typeTest = new RegExp(
    `\\b(?:isinstance|type|hasattr)\\(${other}\\b|\\b${other}(?: instanceof [\\w.]+(?= ?[;)&|])| is (?:not )?None| [!=]= null|\\.(?:getClass|__class__))`,
    'g',
  );
  return !code.replace(typeTest, '').split(/\W+/).includes(other) && AGREES.test(code);
}

function fieldsReadBy({ other, code }: Equality): string[] {
  return [...code.matchAll(new RegExp(`\\b(?:${other}|that)\\.(\\w+)`, 'g'))].map(([, field = '']) => field);
}
