import type { Node } from '../../base/syntax.ts';
import { ancestors, enclosing, isForcing, type Kind, type Language, type Place, parts } from './languages/language.ts';

/** What a probe does to a node. */
export interface WrongVersion extends Pick<Place, 'wrong' | 'sides'> {
  /** As it completes "no test notices …". */
  change: string;
  /** The line of its operator, if it changes one. */
  line?: number;
}

const BOUNDARIES: Record<string, string> = { '<': '<=', '<=': '<', '>': '>=', '>=': '>' };
/** No test can say exactly what a clock or a die should give. */
const UNFORESEEABLE = /\b(?:(?:utc)?now|time|monotonic|perf_counter|random\w*|uuid\d)\(\)/i;
/** Names, members, numbers and arithmetic: what gives the same when it is evaluated again. */
const REPEATABLE = /^(?!.*\b(?:await|yield|new)\b)(?:[\w.#$[\] */%]|[-+](?![-+])|::|\blen\([\w.]*\))+$/;
const LITERAL = /^(?:[\d"'`[{]|(?:true|false|null|undefined|True|False|None)$)/;
const LONGEST_EXPRESSION = 400;
const LONGEST_QUOTE = 48;

/** Gives nothing where there is none that a test could be expected to notice. */
export function wrongVersion(kind: Kind, node: Node, language: Language): WrongVersion | undefined {
  if (kind === 'boundary') return withSwap(node, BOUNDARIES);
  if (kind === 'operator') return withSwap(node, language.swaps);
  if (kind === 'omission') return enclosing(node, language.functions) && without(node);
  if (kind === 'field') return enclosing(node, language.functions) && ofField(node);
  return isPointless(kind, node, language) ? undefined : { change: describe(kind, node), wrong: '' };
}

function isPointless(kind: Kind, node: Node, { functions }: Language): boolean {
  const isLoadTime = (): boolean => !enclosing(node, functions);
  // No test can choose the platform or the version that a module loads on.
  if ((isForcing(kind) || kind === 'optional') && isLoadTime()) return true;
  if (isForcing(kind)) {
    // Each part of `a && b` is made true by itself, which leaves nothing to learn from the whole. A default is no condition.
    const implied = kind === 'always' ? ['&&', 'and'] : ['||', 'or'];
    const bare = withoutParentheses(node);
    const operator = bare.childForFieldName('operator')?.type;
    return operator ? implied.includes(operator) : LITERAL.test(bare.text) && !/comparison/.test(bare.type);
  }
  if (kind === 'value' && isLoadTime() && !/^[\d.]/.test(node.text)) return true;
  return (kind === 'value' || kind === 'result') && UNFORESEEABLE.test(node.text);
}

function withoutParentheses(node: Node): Node {
  const [inner] = node.type === 'parenthesized_expression' ? parts(node) : [];
  return inner ? withoutParentheses(inner) : node;
}

function withSwap(node: Node, swaps: Language['swaps']): WrongVersion | undefined {
  const [left, operator, right, ...rest] = node.children.filter((child) => !child?.type.endsWith('comment'));
  const swap = operator && swaps[operator.type];
  if (!left || !right || !swap || rest.length > 0 || node.text.length > LONGEST_EXPRESSION) return undefined;
  const texts = [left.text, right.text];
  if (swaps === BOUNDARIES && isClamp(node, texts)) return undefined;
  // Text that is joined has no opposite, so its result is probed instead.
  if (/^[-+*/]$/.test(swap) && texts.some((text) => /["'`]/.test(text))) return undefined;
  const repeats = parts(node).some((part) => part.children.some((child) => child?.type === operator.type));
  const where = repeats ? ` before ${quote(right.text)}` : '';
  const sides: [string, string] = [`(${left.text})`, `(${right.text})`];
  return {
    line: operator.startPosition.row + 1,
    change: `\`${operator.type}\` becoming \`${swap}\`${where}`,
    wrong: sides.join(` ${swap} `),
    ...(swaps === BOUNDARIES && texts.every((text) => REPEATABLE.test(text)) && { sides }),
  };
}

function ofField(value: Node): WrongVersion | undefined {
  const [key] = parts(value.parent);
  const sharesLine = key?.startPosition.row === value.parent?.parent?.startPosition.row;
  // What has parts or a body of its own is probed there.
  const isCompound = value.endPosition.row > value.startPosition.row || /function|lambda|class/.test(value.type);
  if (!key || sharesLine || isCompound || UNFORESEEABLE.test(value.text)) return undefined;
  return { change: `a wrong value for the field ${quote(key.text)}`, wrong: key.text };
}

function without(node: Node): WrongVersion | undefined {
  const receiver = node.childForFieldName('function')?.childForFieldName('object')?.text ?? '';
  // A whole statement is left out as an effect, and parentheses would cut an optional chain short.
  const isUnfit = node.parent?.type === 'expression_statement' || receiver === 'super' || node.text.includes('?.');
  if (isUnfit || node.text.length > LONGEST_EXPRESSION) return undefined;
  return { change: `${quote(node.text.slice(receiver.length).trim())} being left out`, wrong: `(${receiver})` };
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
  if (isForcing(kind)) return `${code} always being ${kind === 'always'}`;
  if (kind === 'optional') return `\`?.\` becoming \`.\` after ${code}`;
  if (kind === 'result') return `a wrong value being returned for ${code}`;
  return `a wrong value for ${code}`;
}

function quote(code: string): string {
  const flat = code.replace(/\s+/g, ' ').replaceAll('`', "'");
  return `\`${flat.length > LONGEST_QUOTE ? `${flat.slice(0, LONGEST_QUOTE - 1)}…` : flat}\``;
}
