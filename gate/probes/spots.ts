import type { Node, Query } from '../../base/syntax.ts';
import { ancestors, isForcing, KINDS, type Kind, type Language, parts } from './languages/language.ts';
import { type WrongVersion, wrongVersion } from './wrong-versions.ts';

/** A place in the source that can record that it ran, and perhaps run a wrong version of itself. */
export interface Spot {
  id: number;
  kind: Kind;
  path: string;
  line: number;
  /** The wrong version, as it completes "no test notices …". */
  change: string;
  /** The first and last line of what must run for it to matter: its statement, and for a condition, the branches. */
  span: [number, number];
  /** For a statement or a branch, its changed lines that hold a name or a value. */
  lines?: number[];
  /** The functions and types around it, by name. */
  owners: string[];
}

export const isMark = ({ kind }: Pick<Spot, 'kind'>): boolean => kind === 'statement' || kind === 'branch';

export interface Found extends Omit<Spot, 'id' | 'path'>, Omit<WrongVersion, 'line'> {
  node: Node;
}

export interface Survey {
  found: Found[];
  /** Wanted lines that cannot be instrumented. */
  constants: number[];
  unparsed: number[];
}

/** Finds the places on the wanted lines, or on all. They come in the order in which their wrappings open. */
export function survey(root: Node, language: Language, query: Query, lines?: ReadonlySet<number>): Survey {
  const captures = query.captures(root);
  const captured = (name: string): Node[] => captures.flatMap((capture) => (capture.name === name ? capture.node : []));
  const broken = parts(root).filter((node) => node.hasError || root.isError);
  const ignored = new Set([...captured('ignored'), ...broken].map(({ id }) => id));
  const wanted = (numbers: number[]): number[] => numbers.filter((line) => !lines || lines.has(line));
  const forced = new Set([...captured('always'), ...captured('never')].map(({ id }) => id));

  const found = KINDS.flatMap((kind) =>
    [...new Map(captured(kind).map((node) => [node.id, node])).values()].flatMap((node): Found[] => {
      // To make a comparison always true or false says more than to turn it round.
      if (wanted(linesOf(node)).length === 0 || (kind === 'operator' && forced.has(node.id))) return [];
      if (kind === 'field' && !lines) return [];
      if (isForcing(kind) && !language.isTyped && !isTruthValue(node, forced)) return [];
      const version = wrongVersion(kind, node, language);
      if (!version || isIdle(node, ignored)) return [];
      const [line] = wanted(version.line ? [version.line] : lines ? ownLines(node, language) : linesOf(node));
      if (line === undefined) return [];
      const wrapped = (kind === 'field' && language.literalOf?.(node)) || node;
      const place = { line, span: spanOf(kind, node, language), owners: ownersOf(node) };
      const held = lines && isMark({ kind }) && { lines: wanted(termLines(node, language)) };
      return [{ ...version, ...place, ...held, kind, node: wrapped }];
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

/** The lines of the names and values that it uses itself. What it declares, and the bodies within it, are left out. */
function termLines(node: Node, language: Language): number[] {
  const assigned = node.childForFieldName('right') ?? node;
  if ([...language.blocks, ...language.functions].includes(assigned.type)) return [];
  if (node.childCount === 0 || /string/.test(node.type)) return [node.startPosition.row + 1];
  const declared = node.childForFieldName('name');
  return parts(node).flatMap((part) => (declared?.equals(part) ? [] : termLines(part, language)));
}

/** Without types, the last part of `a && b` may be any value, unless it is a comparison or the whole is a condition. */
function isTruthValue(node: Node, conditions: ReadonlySet<number>): boolean {
  const { parent } = node;
  if (!parent?.childForFieldName('right')?.equals(node)) return true;
  if (/^(?:comparison|not)_operator$/.test(node.type) || /^[!=<>]/.test(node.childForFieldName('operator')?.type ?? ''))
    return true;
  const whole = [parent, ...ancestors(parent)].find(
    (each) => conditions.has(each.id) || each.parent?.type !== 'parenthesized_expression',
  );
  return whole !== undefined && conditions.has(whole.id) && isTruthValue(whole, conditions);
}

function spanOf(kind: Kind, node: Node, { blocks }: Language): Spot['span'] {
  const around = [node, ...ancestors(node)];
  const statement =
    around.find((_, at) => at >= around.length - 2 || blocks.includes(around[at + 1]?.type ?? '')) ?? node;
  const last = isForcing(kind) ? statement : node;
  return [statement.startPosition.row + 1, last.endPosition.row + 1];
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

export function ownersOf(node: Node): string[] {
  return ancestors(node).flatMap((each) => {
    if (/function|method|class/.test(each.type)) return each.childForFieldName('name')?.text ?? [];
    // A function may take its name from what it is assigned to.
    const value = each.childForFieldName('value') ?? each.childForFieldName('right');
    return value?.type.includes('function') ? (/\w+$/.exec(parts(each)[0]?.text ?? '')?.[0] ?? []) : [];
  });
}
