import type { Grammar, Node } from '../../../base/syntax.ts';

/**
 * What a language's query may capture as a place to instrument, from the outermost wrapping to the innermost.
 * A `statement` or a `branch` only records that it ran. Each of the others can also be switched to a wrong version:
 * `never` and `always` make a condition false or true, and `optional` is what stands before a `?.`. Those three, and a
 * `boundary`, count as reached only when their wrong version would differ, so most of their survivors need no run.
 * An `omission` is a part of an expression that can be left out: a step such as `.trim()`, or a keyword argument.
 * A `field` is the value of one entry of a literal, on a changed line of its own.
 */
export const KINDS = [
  'statement',
  'branch',
  'effect',
  'throw',
  'result',
  'error',
  'value',
  'field',
  'optional',
  'never',
  'always',
  'omission',
  'boundary',
  'operator',
] as const;
export type Kind = (typeof KINDS)[number];

export const isForcing = (kind: Kind): boolean => kind === 'always' || kind === 'never';

export interface Insertion {
  at: number;
  text: string;
}

export interface Place {
  id: number;
  node: Node;
  /** What the run-time's names start with in this file. */
  prefix: string;
  /** For an operator, the whole expression with the wrong one. For a step that is left out, what comes before it. For a field, its key. */
  wrong: string;
  /** For a boundary, its two sides, if it does no harm to evaluate them again. */
  sides?: [string, string];
}

/** The text before and after a node, then any that it needs elsewhere, which is inserted once however often asked. */
export type Wrapping = [before: string, after: string, ...shared: Insertion[]];

export interface Language {
  /** Names its query, `NAME.scm`. That also captures what is `ignored`, and each `constant` that cannot be switched. */
  name: string;
  /** Its run-time, in `hooks/`. */
  hook: string;
  grammars: Grammar[];
  /** Its runners load the modules once for many rounds. */
  loadsOnce?: boolean;
  /** Its `&&` and `||` take only truth values. */
  isTyped?: boolean;
  /** Node types. */
  functions: string[];
  blocks: string[];
  /** The wrong version of each `operator`. */
  swaps: Record<string, string>;
  /** What is wrapped in place of a `field`, whose type cannot be named. */
  literalOf?(field: Node): Node | undefined;
  /** Gives nothing for a place that would not compile, or is not worth probing. */
  wrap: Partial<Record<Kind, (place: Place) => Wrapping | undefined>>;
  /** For a file that can share one run-time with its neighbours: the name and text of the file that holds it. */
  beside?(root: Node, hook: string): [name: string, text: string] | undefined;
  /** Puts the run-time in any other file. */
  install(file: { root: Node; grammar: Grammar; prefix: string; hook: string; length: number }): Insertion[];
}

export const EQUALITIES = { '==': '!=', '!=': '==' };
export const ARITHMETIC = { '+': '-', '-': '+', '*': '/', '/': '*' };

export function ancestors(node: Node): Node[] {
  const found: Node[] = [];
  for (let each = node.parent; each; each = each.parent) found.push(each);
  return found;
}

export function enclosing(node: Node, types: string[]): Node | undefined {
  return ancestors(node).find(({ type }) => types.includes(type));
}

/** Its named children, without comments. */
export function parts(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child): child is Node => child !== null && !child.type.endsWith('comment')) ?? [];
}
