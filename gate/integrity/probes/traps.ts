import { extensionOf } from '../roles.ts';
import type { Language } from '../source/languages.ts';
import { runsInline } from '../source/names.ts';
import type { Stops } from '../source/stops.ts';
import { blocksOf, markedShape, type Statement, shortShape } from '../source/tree.ts';
import { type Insertion, inserted, startOf } from './insertions.ts';

// A trap fails the test that reaches it. Its signal is put together as it runs, so that a compiler or a traceback
// which quotes the code does not print it.

const SIGNAL = 'agy-gate-ran-';
const CONTINUATION = /^(?:else|elif|catch|except|finally)\b/;
const BARE_RETURN = /^return(?: (?:None|undefined|Ok\(\(\)\)))?$/;

/** The numbers of the traps that went off. */
export function signalsIn(output: string): Set<number> {
  return new Set([...output.matchAll(/agy-gate-ran-(\d+)\./g)].map(([, id]) => Number(id)));
}

export function withTraps(text: string, tests: { trap: Insertion | undefined }[]): string {
  return inserted(
    text,
    tests.flatMap(({ trap }) => trap ?? []),
  );
}

/** The statements of a test's body that can end it without failing it. */
export function exitsOf(test: Statement, stops: Stops): Statement[] {
  const body = blocksOf(test.nodes).at(-1)?.body ?? [];
  const returns = (each: Statement): boolean => runsInline(each).some((inner) => BARE_RETURN.test(shortShape(inner)));
  return body.filter((each, index) => {
    const stop = stops.ofFollowing(each);
    return stop && (stops.skips(stop) || (returns(each) && index < body.length - 1));
  });
}

interface Site {
  path: string;
  text: string;
  language: Language;
}

/** Goes as early in the body as it can, before the test opens anything, but after whatever may skip the test. */
export function trapFor(test: Statement, id: number, exits: Statement[], site: Site): Insertion | undefined {
  const block = blocksOf(test.nodes).at(-1);
  if (!block) return undefined;
  const last = exits.at(-1);
  const next = block.body.find((each) => each.start >= (last?.end ?? 0) && !CONTINUATION.test(shortShape(each)));
  if (last && !next && runsInline(last).length === 1) return undefined;
  const code = failure(test, id, extensionOf(site.path));
  const before = next ?? block.body[0];
  if (site.language.syntax.statements === 'indentation')
    return before && indentedTrap(code, startOf(before), site.text);
  const isArrowExpression = block.start === block.body[0]?.start;
  if (isArrowExpression) return { at: block.start, text: `((() => { ${code} })(), 0) || ` };
  return { at: last && next ? startOf(next) : block.start + 1, text: `${code}\n` };
}

function indentedTrap(code: string, start: number, text: string): Insertion {
  const lineStart = text.lastIndexOf('\n', start) + 1;
  const indent = /^([ \t]*)\(*$/.exec(text.slice(lineStart, start))?.[1];
  return indent === undefined ? { at: start, text: `${code}; ` } : { at: lineStart, text: `${indent}${code}\n` };
}

/** Each is under a condition where the compiler would otherwise find the rest of the test unreachable. */
function failure(test: Statement, id: number, extension: string): string {
  if (extension === 'py') return `raise AssertionError("${SIGNAL}%d." % ${id})`;
  if (extension === 'java') return `if (true) throw new AssertionError("${SIGNAL}" + ${id} + ".");`;
  if (/^kts?$/.test(extension)) return `if (true) throw AssertionError("${SIGNAL}" + ${id} + ".");`;
  if (extension === 'rs') {
    return /#\[should_panic/.test(markedShape(test))
      ? `if true { println!("${SIGNAL}{}.", ${id}); return; }`
      : `if true { panic!("${SIGNAL}{}.", ${id}); }`;
  }
  if (extension !== 'go') return `if ([].length === 0) throw new Error("${SIGNAL}".concat("${id}."));`;
  // A panic would end the package's other tests too.
  const t = /\(([a-zA-Z]\w*)\*testing\.[TF]\)/.exec(shortShape(test))?.[1];
  return t ? `if true { ${t}.Fatalf("${SIGNAL}%d.", ${id}) }` : `if true { panic("${SIGNAL}" + "${id}.") }`;
}
