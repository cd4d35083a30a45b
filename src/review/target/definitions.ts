import { type Grammar, grammarOf, type Node, readSyntax } from '../../../base/syntax.ts';
import type { LineRange } from '../../../gate/grounding/index.ts';
import { BINDINGS, CALLABLES, DEFINITIONS, WRAPPERS } from './grammars.ts';

export interface Definition {
  /** From the outermost owner to the name itself, such as `['Cart', 'total']`. */
  names: string[];
  range: LineRange;
}

/** The functions, classes and types that a file defines. A language without a grammar has none. */
export async function definitionsIn(path: string, text: string): Promise<Definition[]> {
  const grammar = grammarOf(path);
  return (grammar && (await readSyntax(grammar, text, (root) => definitionsBelow(root, grammar)))) ?? [];
}

function definitionsBelow(root: Node, grammar: Grammar): Definition[] {
  const definitions: Definition[] = [];
  const owners: { end: number; names: string[] }[] = [];
  for (const node of root.descendantsOfType(DEFINITIONS[grammar])) {
    const own = node?.isNamed && defines(node) ? namesOf(node) : [];
    if (!node || own.length === 0) continue;
    while ((owners.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= node.startIndex) owners.pop();
    const names = [...(owners.at(-1)?.names ?? []), ...own];
    owners.push({ end: node.endIndex, names });
    definitions.push({ names, range: rangeOf(node) });
  }
  return definitions;
}

function defines(node: Node): boolean {
  if (/_specifier$|^mod_item$/.test(node.type)) return node.childForFieldName('body') !== null;
  if (!BINDINGS.includes(node.type)) return true;
  const value = node.childForFieldName('value') ?? node.childForFieldName('right');
  if (!value || /^(?:await )?(?:require|import)\(/.test(value.text)) return false;
  const isTopLevel = ['program', 'export_statement'].includes(node.parent?.parent?.type ?? '');
  return CALLABLES.includes(value.type) || (isTopLevel && node.type === 'variable_declarator');
}

function namesOf(node: Node): string[] {
  const field = (name: string): Node | null => node.childForFieldName(name);
  let name =
    field('name') ?? field('key') ?? field('property') ?? field('left') ?? field('declarator') ?? field('type');
  // C wraps a function's name in a declarator for its parameters, and one more for each pointer.
  while (name?.type.endsWith('_declarator')) name = name.childForFieldName('declarator') ?? name.firstNamedChild;
  if (!name || name.type.endsWith('_pattern')) return [];
  const receiver = field('receiver')?.firstNamedChild?.childForFieldName('type');
  return [receiver, name]
    .flatMap((each) => each?.text.replace(/[<[].*/s, '').match(/[\p{L}\p{N}_$#?!~]+/gu) ?? [])
    .filter((part) => !['prototype', 'this', 'module', 'exports'].includes(part));
}

function rangeOf(node: Node): LineRange {
  const whole = node.parent && WRAPPERS.includes(node.parent.type) ? node.parent : node;
  let first = whole;
  while (first.previousNamedSibling && /^(?:attribute_item|decorator)$/.test(first.previousNamedSibling.type)) {
    first = first.previousNamedSibling;
  }
  return [first.startPosition.row + 1, whole.endPosition.row + 1];
}
