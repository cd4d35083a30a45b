// A test's assertions may run inside a context manager of the source, which can keep their failure to itself.

const EXIT_METHOD = /^([ \t]*)(?:async )?def __a?exit__\(.*(?:\n(?:\1[ \t].*|$))*/gm;
const GENERATOR = /^([ \t]*)@(?:\w+\.)?(?:async)?contextmanager\n.*(?:\n(?:\1[ \t)].*|$))*/gm;
const SUPPRESSES = /^[ \t]+return (?!(?:False|None)\b|.*__a?exit__\().+/m;
/** It tells errors apart, and a failed assertion is none of those that it names. */
const CHOOSES = /\b(?:issubclass|isinstance)\(|\b\w*(?:Error|Exit|Interrupt)\b/;
const CATCHES_FAILURES = /\b(?:AssertionError|(?:Base)?Exception)\b/;
const HANDLER = /^([ \t]+)(except\b.*|finally):.*(?:\n(?:\1[ \t].*|$))*/gm;
const YIELDS_UNDER = /^([ \t]+)with (?:\w+\.)?suppress\(.*(?:\n\1[ \t].*)*\byield\b/gm;

/** The lines by which Python's context managers would let a failed assertion pass. */
export function swallowersIn(text: string): string[] {
  const methods = (text.match(EXIT_METHOD) ?? []).map((method) => method.replace(/^.*\n|"""[\s\S]*?"""|#.*/g, ''));
  const forgiving = methods.filter((body) => !CHOOSES.test(body) || CATCHES_FAILURES.test(body));
  const lines = [
    ...forgiving.flatMap((body) => SUPPRESSES.exec(body)?.[0] ?? []),
    ...(text.match(GENERATOR) ?? []).flatMap(handlersIn),
  ];
  return lines.map((line) => line.trim());
}

function handlersIn(generator: string): string[] {
  const firstYield = generator.search(/^(?!\s*#).*\byield\b/m);
  const indent = generator.slice(firstYield).search(/\S/);
  const isAround = ({ index, 1: depth = '' }: RegExpExecArray): boolean => index > firstYield && depth.length < indent;
  const swallows = ({ 0: whole, 2: head = '' }: RegExpExecArray): boolean =>
    head === 'finally'
      ? /^\s+return\b/m.test(whole)
      : (head === 'except' || CATCHES_FAILURES.test(head)) && !/\braise\b/.test(whole);
  return [
    ...[...generator.matchAll(HANDLER)].flatMap((each) => (isAround(each) && swallows(each) ? `${each[2]}:` : [])),
    ...(generator.match(YIELDS_UNDER) ?? []).flatMap((block) =>
      block.split('\n', 1).filter((head) => CATCHES_FAILURES.test(head)),
    ),
  ];
}
