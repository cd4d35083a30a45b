import { isFunction, isUnit, marksOf, nameOf } from '../syntax/outline.ts';
import { bodyOf, has, headOf, is, mentionsIn, namesIn, nodesOf, partOf, type Syntax, valueIn } from '../syntax/tree.ts';
import { listIn } from './tables.ts';

// An assertion in a callback, a handler or a loop over results runs only if the source lets it. To take too much for
// such a guard costs only time, since what it does is then found by running it.

/** What no change to the source can alter. */
const BUILT_IN =
  /^(?:range|len|isinstance|str|enumerate|zip|reversed|sorted|itertools|re|Object|Array|process|sys|os|platform|runtime|testing|undefined)$/;
const COUNTS_ASSERTIONS = /\.plan\(|\bexpect\.(?:assertions|hasAssertions)\(/;
/** A test does not end until such a callback has run. */
const ENDS_TEST = /^(?:done|resolve|end|Done)$/;
const ALWAYS_CALLS = /(?:\.then|\.finally|\bPromise|\bsetTimeout|\bsetImmediate|\bwaitFor|\bact|\.Cleanup)$/;
const NOT_MEANT_TO_RUN = /^(?:[\w.]+\.)?(?:fail|expectTypeOf|assertType)\b|^assert False\b/;

/** Gives a function that finds the checks of a test in this file which lie behind a guard, those of each guard together. */
export function guardFinder(root: Syntax): (test: Syntax) => Syntax[][] {
  const spelled = spelledOutIn(root);
  return (test) => {
    const body = bodyOf(test);
    if (!body || COUNTS_ASSERTIONS.test(body.source) || marksOf(test).some((mark) => is(mark, 'sealed'))) return [];
    const handedOn = namesHandedOn(body);
    const isGuard = (node: Syntax, parent: Syntax, above?: Syntax): boolean => {
      if (/^(?:catch|except)_clause$/.test(node.type)) return !parent.kids.some(endsInFailure);
      if (is(node, 'loop', 'branch')) return !conditionsOf(node).every((each) => isSpelledOut(each, spelled));
      const isCallback = node.type === 'lambda' || is(node, 'function');
      return (
        isCallback && !mentionsIn(node).some((name) => ENDS_TEST.test(name)) && isLeftToSource(node, parent, above)
      );
    };
    const isLeftToSource = (callback: Syntax, parent: Syntax, above?: Syntax): boolean => {
      const named = [callback, parent].find(isFunction);
      const isMethod = above?.type === 'class_definition';
      if (named) return handedOn.has(nameOf(named) ?? '') || marksOf(named).length > 0 || isMethod;
      if (parent.type !== 'arguments' || !above) return parent.type !== 'call';
      return !isUnit(above) && !is(above, 'loop') && !ALWAYS_CALLS.test(above.kids[0]?.source ?? '');
    };
    const guardsIn = (parent: Syntax, above?: Syntax): Syntax[] =>
      parent.kids.flatMap((node) => {
        if (is(node, 'assertion', 'cleanup', 'sealed') || isCheck(node)) return [];
        return isGuard(node, parent, above) ? node : guardsIn(node, parent);
      });
    return guardsIn(body)
      .map((guard) => checksWithin(guard))
      .filter(({ length }) => length > 0);
  };
}

/** An assertion, or the `if` by which Go makes one. */
function isCheck(node: Syntax): boolean {
  if (is(node, 'assertion')) return !is(node, 'failure') && !NOT_MEANT_TO_RUN.test(node.source);
  const fails = ({ type, kids }: Syntax): boolean => type === 'block' && kids.some((kid) => kid.type === 'failure');
  return is(node, 'branch') && node.kids.some(fails);
}

/** Those that are statements of their own. */
function checksWithin({ type, kids }: Syntax, isStatement = false): Syntax[] {
  const holdsStatements =
    type === 'block' || type === 'lambda' || (isStatement && (type === 'await' || type === 'return'));
  return kids.flatMap((kid) => {
    if (isCheck(kid)) return holdsStatements ? kid : [];
    return is(kid, 'assertion', 'sealed') ? [] : checksWithin(kid, holdsStatements);
  });
}

function endsInFailure({ type, kids }: Syntax): boolean {
  const last = kids.at(-1);
  return type === 'block' && last !== undefined && (is(last, 'failure') || NOT_MEANT_TO_RUN.test(last.source));
}

/** What decides whether the block of a loop or a branch runs. */
function conditionsOf(node: Syntax): Syntax[] {
  const rows = partOf(node, 'rows');
  return rows ? [rows] : node.kids.filter((kid) => kid.type !== 'block' && !has(kid, 'assertion'));
}

/** An empty list is there for the source to fill. */
function isSpelledOut(value: Syntax, spelled: Set<string>): boolean {
  const list = listIn(value);
  return list ? list.kids.length > 0 : namesIn(value).every((name) => spelled.has(name) || BUILT_IN.test(name));
}

/** The names whose values the file spells out, and those of the cases that are taken from them. */
function spelledOutIn(root: Syntax): Set<string> {
  const spelled = new Set<string>();
  const givers = nodesOf(root).filter((node) => is(node, 'declaration', 'loop', 'mark'));
  // A table may be declared below the test that goes through it.
  for (const node of [...givers, ...givers]) {
    const value = is(node, 'declaration') ? valueIn(node) : partOf(node, 'rows');
    if (!value || !isSpelledOut(value, spelled)) continue;
    const given = headOf(node).filter((each) => is(each, 'binds', 'pattern'));
    for (const name of given.flatMap(({ source }) => source.match(/[\w$]+/g) ?? [])) spelled.add(name);
  }
  return spelled;
}

/** The names that it uses for something else than to call them. */
function namesHandedOn(body: Syntax): Set<string> {
  const uses = nodesOf(body).flatMap(({ type, kids }) => (type === 'call' ? kids.slice(1) : kids));
  return new Set(uses.flatMap((node) => (node.type === 'name' && !is(node, 'binds') ? node.token : [])));
}
