interface Span {
  start: number;
  end: number;
}

interface Placed extends Span {
  text: string;
  /** Its column, when it is the first thing on its line. */
  indent?: number | undefined;
  /** A brace that stands for a keyword. */
  implied?: boolean;
}

export interface Token extends Placed {
  kind: 'word' | 'string' | 'mark';
}

/** Anything in brackets other than statements. Its `text` is the opening bracket. */
export interface Group extends Placed {
  kind: 'group';
  items: Node[];
}

/** Statements in braces or under an indent. Its `text` is `{}`. */
export interface Block extends Placed {
  kind: 'block';
  body: Statement[];
}

export type Node = Token | Group | Block;

export interface Statement extends Span {
  nodes: Node[];
  /** Its decorators, annotations or attributes. */
  marks: Statement[];
  /** It is the body of an arrow function, without braces. */
  isValue?: boolean;
}

export const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
export const SEPARATOR = '\u001f';

export function statementOf(nodes: Node[], marks: Statement[] = []): Statement {
  return { nodes, marks, start: nodes[0]?.start ?? 0, end: nodes.at(-1)?.end ?? 0 };
}

/** Equal for code that differs only in layout, comments and what its blocks hold. */
export function keyOf(nodes: Node[]): string {
  return nodes.map((node) => (node.kind === 'group' ? enclose(node, keyOf(node.items)) : node.text)).join(SEPARATOR);
}

/** Equal for code that differs only in layout and comments. */
export function deepKeyOf(statements: Statement[]): string {
  const spell = (nodes: Node[]): string =>
    nodes
      .map((node) => {
        if (node.kind === 'block') return `{${deepKeyOf(node.body)}}`;
        return node.kind === 'group' ? enclose(node, spell(node.items)) : node.text;
      })
      .join(SEPARATOR);
  return statements.map(({ marks, nodes }) => deepKeyOf(marks) + spell(nodes)).join(';');
}

function enclose(group: Group, inner: string): string {
  return [group.text, inner, CLOSERS[group.text]].join(SEPARATOR);
}

/** Code as patterns see it: no spaces except between words, and nothing inside strings or blocks. */
export function shapeOf(nodes: Node[]): string {
  return nodes
    .map((node, index) => {
      if (node.kind === 'group') return node.text + shapeOf(node.items) + CLOSERS[node.text];
      if (node.kind === 'string') return '""';
      return node.kind === 'word' && nodes[index - 1]?.kind === 'word' ? ` ${node.text}` : node.text;
    })
    .join('');
}

/** Every node outside the blocks, each group before its items. */
export function flatten(nodes: Node[], into: Node[] = []): Node[] {
  for (const node of nodes) {
    into.push(node);
    if (node.kind === 'group') flatten(node.items, into);
  }
  return into;
}

export function blocksOf(nodes: Node[]): Block[] {
  return flatten(nodes).filter((node) => node.kind === 'block');
}

export function childrenOf({ nodes }: Statement): Statement[] {
  return blocksOf(nodes).flatMap(({ body }) => body);
}

/** The statement and all those inside it. */
export function descend(statement: Statement): Statement[] {
  return [statement, ...childrenOf(statement).flatMap(descend)];
}

export function splitAt(separator: string, nodes: Node[]): Node[][] {
  const parts: Node[][] = [[]];
  for (const node of nodes) {
    if (node.text === separator) parts.push([]);
    else parts.at(-1)?.push(node);
  }
  return parts.filter((part) => part.length > 0);
}

export function isGroup(node: Node | undefined, bracket: string): node is Group {
  return node?.kind === 'group' && node.text === bracket;
}

/** Whether the brackets at `index` hold arguments or an index, rather than data or a sub-expression. */
export function isApplied(nodes: Node[], index: number): boolean {
  const previous = nodes[index - 1];
  if (previous?.kind === 'word') return !/^(?:assert|return|in|of|await|not|and|or|yield)$/.test(previous.text);
  return previous?.kind === 'group' || (previous?.text === '!' && nodes[index]?.text === '(');
}

const SHAPE_LIMIT = 2000;

/** A statement's shape, cut to a length at which no pattern is slow. */
export function shortShape({ nodes }: Statement): string {
  const shape = shapeOf(nodes);
  return shape.length > SHAPE_LIMIT ? `${shape.slice(0, SHAPE_LIMIT / 2)}…${shape.slice(-SHAPE_LIMIT / 2)}` : shape;
}

export function markedShape(statement: Statement): string {
  return [...statement.marks.slice(0, 20), statement].map(shortShape).join(' ');
}

/** The contents of the first string outside the blocks. */
export function firstString(nodes: Node[]): string | undefined {
  return flatten(nodes)
    .find(({ kind }) => kind === 'string')
    ?.text.slice(1, -1);
}

/** Where the `=` of an assignment is, or -1. */
export function equalsIn(nodes: Node[]): number {
  return nodes.findIndex(({ text }) => text === '=' || text === ':=');
}
