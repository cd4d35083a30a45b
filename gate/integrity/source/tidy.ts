import type { Syntax } from './syntax.ts';
import { type Block, isApplied, isGroup, type Node, type Statement, statementOf } from './tree.ts';

const BEFORE_OPERAND = /^(?:[=,:]|[=!]==?|=>|assert|return|in)$/;
const AFTER_OPERAND = /^(?:,|[=!]==?)$/;

export function blockOf(body: Statement[], place: { start: number; end: number }): Block {
  return { kind: 'block', text: '{}', body, start: body[0]?.start ?? place.start, end: body.at(-1)?.end ?? place.end };
}

/** Removes the choices that formatters make: trailing commas, spare parentheses, split strings and optional braces. */
export function tidy(nodes: Node[], syntax: Syntax): Node[] {
  const plain: Node[] = [];
  for (const node of nodes.flatMap((node, index) => unwrap(node, nodes, index))) {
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
  return syntax.ecmascript ? withArrowBlocks(plain) : plain;
}

function unwrap(node: Node, nodes: Node[], index: number): Node[] {
  if (node.kind !== 'group') return [node];
  const [previous, next] = [nodes[index - 1], nodes[index + 1]];
  if (node.text === '(' && node.items.length > 0 && !node.items.some(({ text }) => text === ',')) {
    const alone = (!previous || BEFORE_OPERAND.test(previous.text)) && (!next || AFTER_OPERAND.test(next.text));
    const callsAssert = previous?.text === 'assert' && previous.end === node.start;
    if ((alone && !callsAssert && !isApplied(nodes, index)) || (next?.text === '=>' && node.items.length === 1)) {
      return node.items;
    }
  }
  return [node.items.at(-1)?.text === ',' ? { ...node, items: node.items.slice(0, -1) } : node];
}

function withArrowBlocks(nodes: Node[]): Node[] {
  const result: Node[] = [];
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index] as Node;
    result.push(node);
    if (node.text !== '=>' || nodes[index + 1]?.kind === 'block') continue;
    let end = index + 1;
    while (end < nodes.length && nodes[end]?.text !== ',') end++;
    result.push(blockOf([statementOf(withArrowBlocks(nodes.slice(index + 1, end)))], node));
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
