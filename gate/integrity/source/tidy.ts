import type { Syntax } from './syntax.ts';
import { type Block, type Group, isApplied, isGroup, type Node, type Statement, statementOf } from './tree.ts';

/** Operators, loosest first. Only those that rank the same in every language are listed. */
const PRECEDENCE = [
  /^(?:[,:]|:?=|=>|assert|return)$/,
  /^(?:\?|if|else|lambda|for|yield)$/,
  /^(?:\|\||or|\?\?)$/,
  /^(?:&&|and)$/,
  /^not$/,
  /^(?:[=!]==?|[<>]=?|in|is)$/,
  /^[+-]$/,
  /^[*/%]$/,
];
const TIGHTEST = PRECEDENCE.length;

export function blockOf(body: Statement[], place: { start: number; end: number }): Block {
  return { kind: 'block', text: '{}', body, start: body[0]?.start ?? place.start, end: body.at(-1)?.end ?? place.end };
}

/** Removes the choices that formatters make: trailing commas, spare parentheses, split strings and optional braces. */
export function tidy(nodes: Node[], syntax: Syntax): Node[] {
  const plain: Node[] = [];
  const spelt = syntax.ecmascript ? nodes.flatMap(asArrow) : nodes;
  for (const node of spelt.flatMap((node, index) => unwrap(node, spelt, index))) {
    const last = plain.at(-1);
    if (syntax.statements === 'indentation' && node.kind === 'string' && last?.kind === 'string') {
      plain[plain.length - 1] = {
        ...last,
        text: last.text.slice(0, -1) + node.text.replace(/^\w*"/, ''),
        end: node.end,
      };
    } else {
      plain.push(node);
    }
  }
  return syntax.ecmascript ? withArrowBlocks(plain.map(unquoteKey).flatMap(lintNeutral)) : plain;
}

/** `function (a) {…}` is `(a) => {…}`. */
function asArrow(node: Node, index: number, nodes: Node[]): Node | Node[] {
  const opens = (at: number): boolean =>
    nodes[at]?.text === 'function' && isGroup(nodes[at + 1], '(') && nodes[at + 2]?.kind === 'block';
  if (opens(index)) return { ...(nodes[index + 1] as Node), start: node.start };
  return opens(index - 1) ? { ...node, kind: 'mark', text: '=>' } : node;
}

/** `const a = 1, b = 2` is two declarations. */
export function declarationsOf(nodes: Node[]): Node[][] {
  const [keyword] = nodes;
  if (!keyword || !/^(?:const|let|var)$/.test(keyword.text)) return [nodes];
  const parts: Node[][] = [[]];
  nodes.forEach((node, index) => {
    const name = node.text === ',' && nodes[index + 2]?.text === '=' && nodes[index + 1];
    if (name) parts.push([{ ...keyword, start: name.start, end: name.start }]);
    else parts.at(-1)?.push(node);
  });
  return parts;
}

/** `let` and `var` are `const`, and `a!` and `a as const` are `a`. */
function lintNeutral(node: Node, index: number, nodes: Node[]): Node | Node[] {
  if (index === 0 && /^(?:let|var)$/.test(node.text)) return { ...node, text: 'const' };
  if ([index, index - 1].some((at) => nodes[at]?.text === 'as' && nodes[at + 1]?.text === 'const')) return [];
  const previous = nodes[index - 1];
  const isPostfix =
    previous?.kind !== 'mark' && previous?.end === node.start && (nodes[index + 1]?.kind ?? 'mark') === 'mark';
  return node.text === '!' && isPostfix ? [] : node;
}

function unwrap(node: Node, nodes: Node[], index: number): Node[] {
  if (node.kind !== 'group') return [node];
  if (node.text === '(' && isSpare(node, nodes, index)) return node.items;
  return [node.items.at(-1)?.text === ',' ? { ...node, items: node.items.slice(0, -1) } : node];
}

/** Whether the expression means the same without these parentheses. */
function isSpare({ items, start }: Group, nodes: Node[], index: number): boolean {
  const [previous, next] = [nodes[index - 1], nodes[index + 1]];
  if (items.length === 0 || items.some(({ text }) => text === ',')) return false;
  if (next?.text === '=>') return items.length === 1;
  if (isApplied(nodes, index) || (/^(?:assert|>)$/.test(previous?.text ?? '') && previous?.end === start)) return false;
  const rankOf = (node?: Node): number => (node ? PRECEDENCE.findIndex((rank) => rank.test(node.text)) : 0);
  const around = [rankOf(previous), rankOf(next)];
  if (around.includes(-1)) return false;
  const ranks = items.map((item) => (item.kind === 'mark' && /^[|&^]$/.test(item.text) ? 1 : rankOf(item)));
  const inside = ranks.reduce((loosest, rank) => (rank < 0 ? loosest : Math.min(loosest, rank)), TIGHTEST);
  return around.every((rank) => rank === 0 || rank < inside);
}

/** `{ 'a': 1 }` is `{ a: 1 }`. */
function unquoteKey(node: Node, index: number, nodes: Node[]): Node {
  const isKey = node.kind === 'string' && nodes[index + 1]?.text === ':' && (nodes[index - 1]?.text ?? ',') === ',';
  return isKey && /^"\w+"$/.test(node.text) ? { ...node, kind: 'word', text: node.text.slice(1, -1) } : node;
}

function withArrowBlocks(nodes: Node[]): Node[] {
  const result: Node[] = [];
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index] as Node;
    result.push(node);
    if (node.text !== '=>' || nodes[index + 1]?.kind === 'block') continue;
    let end = index + 1;
    while (end < nodes.length && nodes[end]?.text !== ',') end++;
    result.push(blockOf([{ ...statementOf(withArrowBlocks(nodes.slice(index + 1, end))), isValue: true }], node));
    index = end - 1;
  }
  return result;
}

/** Gives `if (a) b` the block that it implies. */
export function withBraces(nodes: Node[]): Node[] {
  const [first, second] = nodes;
  const isHeader = /^(?:if|for|while)$/.test(first?.text ?? '') && isGroup(second, '(');
  const header = isHeader ? 2 : Number(first?.text === 'else' && second?.text !== 'if');
  const next = nodes[header];
  if (header === 0 || !next || next.kind === 'block') return nodes;
  return [...nodes.slice(0, header), blockOf([statementOf(withBraces(nodes.slice(header)))], next)];
}
