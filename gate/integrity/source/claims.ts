import type { Language } from './languages.ts';
import { isGroup, type Node, type Statement, shapeOf, shortShape } from './tree.ts';

/** Keeps an endless chain from taking quadratic time. */
const LONGEST_CHAIN = 200;
const CASE_NAME = /^(?:\w+\.)?(?:name|desc|description)$/;

/**
 * What an assertion claims, weakest first, without the text that it prints when it fails. One that is made stricter
 * keeps every claim of the old.
 */
export function claimsOf(assertion: Statement, language: Language): Node[][] {
  if (language.syntax.statements === 'indentation' && assertion.nodes[0]?.text === 'assert')
    return [leading(assertion.nodes, 1)];
  const shape = shortShape(assertion);
  const [operands, required] = [language.messages, language.refinable].map(
    (rules) => rules?.find(([pattern]) => pattern.test(shape))?.[1],
  );
  const first = assertion.nodes.find((node) => node.kind === 'group');
  const nodes = assertion.nodes.map((node) =>
    node === first && operands !== undefined ? { ...first, items: withoutMessage(first.items, operands) } : node,
  );
  const last = nodes.findLast((node) => node.kind === 'group');
  if (last && required !== undefined) {
    const loose = leading(last.items, required);
    const forms = loose.length < last.items.length ? [loose, last.items] : [loose];
    return forms.map((items) => [...nodes.slice(0, nodes.indexOf(last)), { ...last, items }]);
  }
  return language.chained && nodes.length < LONGEST_CHAIN ? linksOf(nodes, language.chained) : [nodes];
}

/** The subject of a chain, and then the subject with each of its checks. */
function linksOf(nodes: Node[], check: RegExp): Node[][] {
  const startsLink = (index: number): boolean =>
    nodes[index]?.text === '.' && check.test(nodes[index + 1]?.text ?? '') && isGroup(nodes[index + 2], '(');
  const linkAt = nodes.map((_, index) => [index, index - 1, index - 2].find(startsLink));
  return [...new Set(linkAt)].map((link) => nodes.filter((_, index) => [undefined, link].includes(linkAt[index])));
}

function withoutMessage(list: Node[], count: number): Node[] {
  const operands = leading(list, count);
  const rest = list.slice(operands.length + 1);
  return count === 0 || rest[0]?.kind === 'string' || CASE_NAME.test(shapeOf(rest)) ? operands : list;
}

/** The first `count` items of a list. */
function leading(list: Node[], count: number): Node[] {
  const commas = list.flatMap(({ text }, index) => (text === ',' ? index : []));
  return list.slice(0, [0, ...commas][count]);
}
