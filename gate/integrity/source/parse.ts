import { withImpliedBraces } from './keywords.ts';
import type { Syntax } from './syntax.ts';
import { blockOf, declarationsOf, tidy, withBraces } from './tidy.ts';
import { tokenize } from './tokens.ts';
import { CLOSERS, type Group, isGroup, type Node, type Statement, splitAt, statementOf, type Token } from './tree.ts';

const DEEPEST = 100;
const LONGEST_TEXT = 4 * 2 ** 20;
const CONTROL = /^(?:if|else|for|while|switch|try|catch|finally)$/;
const PYTHON_HEADER = /^(?:if|elif|else|for|while|try|except|finally|with|def|class|async|match|case)$/;
const ENDS_LINE = /^(?:[>!:*]|\+\+|--)$/;
const STARTS_LINE = /^(?:[@#!*]|\+\+|--)$/;

/**
 * Splits source into nested statements. Throws a `RangeError` when it is too long or too deeply nested, or when it
 * must be `balanced` and a bracket stays open, which shows that something was misread.
 */
export function parse(text: string, syntax: Syntax, { balanced = false } = {}): Statement[] {
  if (text.length > LONGEST_TEXT) throw new RangeError('The source is too long.');
  const nodes = nest(withImpliedBraces(tokenize(text, syntax), text, syntax), balanced);
  return syntax.statements === 'indentation' ? indented(nodes, syntax) : braced(nodes, syntax);
}

function nest(tokens: Token[], balanced: boolean): Node[] {
  const root: Node[] = [];
  const open: Group[] = [];
  let skipped = 0;
  for (const token of tokens) {
    const siblings = open.at(-1)?.items ?? root;
    if (token.kind === 'mark' && CLOSERS[token.text]) {
      const group: Group = { ...token, kind: 'group', items: [] };
      siblings.push(group);
      if (open.push(group) > DEEPEST) throw new RangeError('The source is nested too deeply.');
    } else if (token.kind === 'mark' && ')]}'.includes(token.text)) {
      const closed = open.findLastIndex(({ text }) => CLOSERS[text] === token.text);
      if (closed < 0) continue;
      skipped += open.length - 1 - closed;
      for (const group of open.splice(closed)) group.end = token.end;
    } else {
      siblings.push(token);
    }
  }
  if (balanced && skipped + open.length > 0) throw new RangeError('A bracket is not closed.');
  return root;
}

/** Decides whether brackets hold statements or data, and parses them as such. */
function resolve(node: Node, before: Node[], next: Node | undefined, syntax: Syntax, inData: boolean): Node {
  if (node.kind !== 'group') return node;
  if (node.text === '{') {
    const words = (before.length > 60 ? [...before.slice(0, 1), ...before.slice(-60)] : before).map(({ text }) => text);
    const endsLine = !next || next.indent !== undefined || /^(?:else|;)$/.test(next.text);
    if (node.implied || (!(inData && before.length === 0) && syntax.opensBlock(words, endsLine))) {
      return { ...blockOf(braced(node.items, syntax), node), start: node.start, end: node.end };
    }
  }
  const items: Node[] = [];
  let element: Node[] = [];
  node.items.forEach((item, index) => {
    // The members of a type may end in a semicolon or not.
    if (syntax.ecmascript && node.text === '{' && item.text === ';') return;
    const resolved = resolve(item, element, node.items[index + 1], syntax, true);
    items.push(resolved);
    if (item.text === ',') element = [];
    else element.push(resolved);
  });
  return { ...node, items: tidy(items, syntax) };
}

function braced(nodes: Node[], syntax: Syntax): Statement[] {
  const statements: Statement[] = [];
  let current: Node[] = [];
  let marks: Statement[] = [];
  const finish = (): void => {
    if (current.length === 0) return;
    for (const part of syntax.ecmascript ? declarationsOf(current) : [current])
      statements.push(statementOf(tidy(syntax.bareHeaders ? part : withBraces(part), syntax), marks));
    [current, marks] = [[], []];
  };
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index] as Node;
    if (endsBefore(node, current, syntax)) finish();
    const length = current.length === 0 ? markLength(nodes, index, syntax) : 0;
    if (length > 0) {
      const mark = nodes.slice(index, index + length).map((part) => resolve(part, [], undefined, syntax, true));
      marks.push(statementOf(tidy(mark, syntax)));
      index += length - 1;
    } else if (node.text === ';' && !inBareHeader(current, syntax)) {
      finish();
    } else {
      current.push(resolve(node, current, nodes[index + 1], syntax, false));
    }
  }
  finish();
  return statements;
}

function inBareHeader(current: Node[], syntax: Syntax): boolean {
  return Boolean(syntax.bareHeaders) && CONTROL.test(current[0]?.text ?? '') && current.at(-1)?.kind !== 'block';
}

/** Whether a new statement starts at `node`. Each `else` and `catch` is a statement of its own. */
function endsBefore(node: Node, current: Node[], syntax: Syntax): boolean {
  const [first, last] = [current[0], current.at(-1)];
  if (!first || !last) return false;
  if (syntax.joins) return node.indent !== undefined && !syntax.joins.test(`${last.text.slice(-2)}\n${node.text}`);
  if (first.text === '#' && last.kind === 'group') return true;
  if (last.kind === 'word' && /^[#<]/.test(last.text)) return !node.implied;
  if (last.kind === 'block') {
    if (/^(?:else|catch|finally)$/.test(node.text)) return CONTROL.test(first.text);
    const opensStatement =
      node.kind === 'word' || /^[@#]$/.test(node.text) || (syntax.bracketMarks && node.text === '[');
    if (opensStatement && (syntax.statements === 'semicolons' || CONTROL.test(first.text))) return true;
  }
  if (node.indent === undefined || syntax.statements === 'semicolons') return false;
  if (last.kind === 'mark' && !ENDS_LINE.test(last.text)) return false;
  if (node.kind === 'mark') return STARTS_LINE.test(node.text);
  if (syntax.bareHeaders) return true;
  if (syntax.ecmascript && last.kind === 'group' && node.kind === 'group' && node.text !== '{') return false;
  if (node.text === '{' && last.kind !== 'block') return false;
  return !(CONTROL.test(first.text) && current.length <= 2 && last.kind !== 'block');
}

/** How many nodes make up the `@Name(…)` or `#[…]` at `index`, if there is one. */
function markLength(nodes: Node[], index: number, { bracketMarks }: Syntax): number {
  if (bracketMarks) return Number(isGroup(nodes[index], '['));
  if (nodes[index]?.text === '#') return isGroup(nodes[index + 1], '[') ? 2 : 0;
  if (nodes[index]?.text !== '@') return 0;
  let end = index + 2;
  while (/^[.:]$/.test(nodes[end]?.text ?? '')) end += 2;
  return end - index + Number(isGroup(nodes[end], '('));
}

function indented(nodes: Node[], syntax: Syntax): Statement[] {
  const lines: Node[][] = [];
  for (const node of nodes) {
    if (node.indent !== undefined || lines.length === 0) lines.push([]);
    lines.at(-1)?.push(resolve(node, [], undefined, syntax, true));
  }
  const simple = (line: Node[]): Statement[] =>
    splitAt(';', line)
      .map((part) => statementOf(tidy(part, syntax)))
      .filter(({ nodes }) => nodes.length > 1 || nodes[0]?.kind !== 'string');
  let next = 0;
  const suite = (outer: number): Statement[] => {
    const body: Statement[] = [];
    const marks: Statement[] = [];
    for (let line = lines[next]; line?.[0] && (line[0].indent ?? 0) > outer; line = lines[next]) {
      next++;
      const colon = PYTHON_HEADER.test(line[0].text) ? line.findIndex(({ text }) => text === ':') : -1;
      if (colon < 0) {
        for (const statement of simple(line)) (line[0].text === '@' ? marks : body).push(statement);
        continue;
      }
      const block = blockOf(simple(line.slice(colon + 1)).concat(suite(line[0].indent ?? 0)), line[colon] as Node);
      body.push(statementOf([...tidy(line.slice(0, colon), syntax), block], marks.splice(0)));
    }
    return body;
  };
  return suite(-1);
}

/** Gives `undefined` where the input is too long or too deeply nested to be worked on. */
export function withinLimits<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
