import type { Node, Query } from '../../base/syntax.ts';
import { ancestors, enclosing, KINDS, type Kind, type Language, parts } from './languages/language.ts';

/** A place in the source that can record that it ran, and perhaps run a wrong version of itself. */
export interface Spot {
  id: number;
  kind: Kind;
  path: string;
  line: number;
  /** The wrong version, as it completes "no test notices …". */
  change: string;
  /** The functions and types around it, by name. */
  owners: string[];
}

export interface Found extends Omit<Spot, 'id' | 'path'> {
  node: Node;
  wrong: string;
}

export interface Survey {
  found: Found[];
  /** Wanted lines that cannot be instrumented. */
  constants: number[];
  unparsed: number[];
}

/** No test can say exactly what a clock or a die should give. */
const UNFORESEEABLE = /\b(?:(?:utc)?now|time|monotonic|perf_counter|random\w*|uuid\d)\(\)/i;
const LONGEST_EXPRESSION = 400;
const LONGEST_QUOTE = 48;

/** Finds the places on the wanted lines, or on all. They come in the order in which their wrappings open. */
export function survey(root: Node, language: Language, query: Query, lines?: ReadonlySet<number>): Survey {
  const captures = query.captures(root);
  const captured = (name: string): Node[] => captures.flatMap((capture) => (capture.name === name ? capture.node : []));
  const broken = parts(root).filter((node) => node.hasError || root.isError);
  const ignored = new Set([...captured('ignored'), ...broken].map(({ id }) => id));
  const wanted = (numbers: number[]): number[] => numbers.filter((line) => !lines || lines.has(line));

  const found = KINDS.flatMap((kind) =>
    [...new Map(captured(kind).map((node) => [node.id, node])).values()].flatMap((node): Found[] => {
      if (wanted(linesOf(node)).length === 0 || isIdle(node, ignored)) return [];
      const operator = kind === 'operator' ? operatorOf(node, language) : undefined;
      if (kind === 'operator' && !operator) return [];
      const isLoadTime = !enclosing(node, language.functions);
      if (kind === 'value' && isLoadTime && !/^[\d.]/.test(node.text)) return [];
      if ((kind === 'value' || kind === 'result') && UNFORESEEABLE.test(node.text)) return [];
      const [line] = wanted(operator ? [operator.line] : lines ? ownLines(node, language) : linesOf(node));
      if (line === undefined) return [];
      const change = operator?.change ?? describe(kind, node);
      return [{ kind, node, line, change, wrong: operator?.wrong ?? '', owners: ownersOf(node) }];
    }),
  );
  return {
    found: found.sort((a, b) => a.node.startIndex - b.node.startIndex || b.node.endIndex - a.node.endIndex),
    constants: captured('constant').flatMap((node) => wanted(linesOf(node)).slice(0, 1)),
    unparsed: broken.flatMap((node) => wanted(linesOf(node)).slice(0, 1)),
  };
}

function linesOf({ startPosition, endPosition }: Node): number[] {
  return Array.from({ length: endPosition.row - startPosition.row + 1 }, (_, at) => startPosition.row + at + 1);
}

/** Its lines, without those of the blocks within it, whose statements answer for themselves. */
function ownLines(node: Node, language: Language): number[] {
  const inner = new Set(node.descendantsOfType(language.blocks).flatMap((block) => (block ? linesOf(block) : [])));
  return linesOf(node).filter((line, at) => at === 0 || !inner.has(line));
}

/** Whether it is, or only decides on, something that nobody tests. */
function isIdle(node: Node, ignored: ReadonlySet<number>): boolean {
  const holdsOnlyIgnored = (each: Node): boolean =>
    ignored.has(each.id) ||
    (/block|statement_list|expression_statement/.test(each.type) &&
      parts(each).length > 0 &&
      parts(each).every(holdsOnlyIgnored));
  const onlyGuardsIgnored = (each: Node): boolean => {
    const consequence = each.type.startsWith('if_') && each.childForFieldName('consequence');
    return Boolean(consequence && !each.childForFieldName('alternative') && holdsOnlyIgnored(consequence));
  };
  return (
    holdsOnlyIgnored(node) || [node, ...ancestors(node)].some((each) => ignored.has(each.id) || onlyGuardsIgnored(each))
  );
}

function operatorOf(node: Node, { swaps }: Language): { line: number; change: string; wrong: string } | undefined {
  const [left, operator, right, ...rest] = node.children.filter((child) => !child?.type.endsWith('comment'));
  const swap = operator && swaps[operator.type];
  if (!left || !right || !swap || rest.length > 0 || node.text.length > LONGEST_EXPRESSION) return undefined;
  if (/^[<>]/.test(swap) && isClamp(node, [left.text, right.text])) return undefined;
  // Text that is joined has no opposite, so its result is probed instead.
  if (/^[-+*/]$/.test(swap) && [left, right].some(({ text }) => /["'`]/.test(text))) return undefined;
  const repeats = parts(node).some((part) => part.children.some((child) => child?.type === operator.type));
  const where = repeats ? ` before ${quote(right.text)}` : '';
  return {
    line: operator.startPosition.row + 1,
    change: `\`${operator.type}\` becoming \`${swap}\`${where}`,
    wrong: `(${left.text}) ${swap} (${right.text})`,
  };
}

/** In `if (x > most) x = most` and its like, the two sides are equal at the boundary, so no test could tell. */
function isClamp(comparison: Node, sides: string[]): boolean {
  const choice = ancestors(comparison).find(({ type }) => type !== 'parenthesized_expression');
  const outcome =
    choice?.type === 'conditional_expression' ? parts(choice)[0] : choice?.childForFieldName('consequence');
  const words = outcome?.text.replace(/^[\s{]*(?:return\b)?\s*|[\s;}]*$/g, '').split(' = ');
  return words?.every((word) => sides.includes(word)) ?? false;
}

function describe(kind: Kind, node: Node): string {
  const code = quote(node.text.replace(/^return\b\s*(?=\S)|;$/g, ''));
  if (kind === 'effect' || kind === 'throw') return `${code} being left out`;
  if (kind === 'condition') return `${code} being negated`;
  if (kind === 'result') return `a wrong value being returned for ${code}`;
  return `a wrong value for ${code}`;
}

function quote(code: string): string {
  const flat = code.replace(/\s+/g, ' ').replaceAll('`', "'");
  return `\`${flat.length > LONGEST_QUOTE ? `${flat.slice(0, LONGEST_QUOTE - 1)}…` : flat}\``;
}

function ownersOf(node: Node): string[] {
  return ancestors(node).flatMap((each) => {
    if (/function|method|class/.test(each.type)) return each.childForFieldName('name')?.text ?? [];
    // A function may take its name from what it is assigned to.
    const value = each.childForFieldName('value') ?? each.childForFieldName('right');
    return value?.type.includes('function') ? (/\w+$/.exec(parts(each)[0]?.text ?? '')?.[0] ?? []) : [];
  });
}
