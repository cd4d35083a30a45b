import type { Node } from '../../../base/syntax.ts';
import { ARITHMETIC, EQUALITIES, enclosing, type Language, type Place, parts, type Wrapping } from './language.ts';

const FUNCTIONS = ['function_definition', 'lambda'];
const UNCHECKED = '# ruff: noqa\n# flake8: noqa\n# mypy: ignore-errors\n# pylint: skip-file\n# fmt: off\n';

const spoiled = ({ id }: Place): Wrapping => [` _agy.value(${id}, (`, '))'];

/** Only a statement with a line to itself can become the body of an `if`. */
function standsAlone(node: Node): boolean {
  const header = node.parent?.previousSibling;
  const before = node.previousSibling ?? header;
  return before?.endPosition.row !== node.startPosition.row && node.nextSibling?.type !== ';';
}

function indentOf({ tree, startIndex, startPosition }: Node): string {
  const offset = startIndex - tree.rootNode.startIndex;
  return tree.rootNode.text.slice(offset - startPosition.column, offset);
}

function leftOut({ id, node }: Place): Wrapping | undefined {
  const canGo = enclosing(node, FUNCTIONS) && standsAlone(node);
  return canGo ? [`\n${indentOf(node)}if not _agy.on(${id}): `, ''] : undefined;
}

/** The grammar reads `*a + b` as the sum of `*a` and `b`. */
const isSpread = (node: Node): boolean => node.text.startsWith('*');

function forced(wanted: string) {
  return ({ id, node }: Place): Wrapping | undefined =>
    isSpread(node) ? undefined : [` _agy.force(${id}, ${wanted}, (`, '))'];
}

function swapped({ id, wrong, sides, node }: Place): Wrapping | undefined {
  const matters = sides ? `, _agy.may_meet(${sides.join(', ')})` : '';
  return isSpread(node) ? undefined : [` (${wrong} if _agy.on(${id}${matters}) else `, ')'];
}

function omitted(place: Place): Wrapping | undefined {
  const { id, node } = place;
  if (node.type !== 'keyword_argument') return swapped(place);
  // Nothing with one star may follow two.
  return parts(node.parent).some(({ type }) => type === 'list_splat') ? undefined : [`**_agy.keywords(${id})(`, ')'];
}

function isPreamble(node: Node, index: number): boolean {
  const isDocstring = index === 0 && node.type === 'expression_statement' && parts(node)[0]?.type === 'string';
  return isDocstring || node.type === 'future_import_statement';
}

export const python: Language = {
  name: 'python',
  hook: 'probe.py',
  grammars: ['python'],
  loadsOnce: true,
  functions: FUNCTIONS,
  blocks: ['block'],
  swaps: { ...EQUALITIES, ...ARITHMETIC, '//': '*' },
  wrap: {
    statement: ({ id }) => [`_agy.on(${id}); `, ''],
    branch: ({ id }) => [` (_agy.on(${id}) or (`, '))'],
    effect: leftOut,
    throw: leftOut,
    result: (place) => (['self', 'NotImplemented'].includes(place.node.text) ? undefined : spoiled(place)),
    error: spoiled,
    value: spoiled,
    field: spoiled,
    never: forced('False'),
    always: forced('True'),
    omission: omitted,
    boundary: swapped,
    operator: swapped,
  },
  install({ root, hook }) {
    const first = parts(root).find((node, index) => !isPreamble(node, index));
    const shared = `vars(__import__("sys")).setdefault("_agy_probes", type(__import__("sys"))("_agy"))`;
    const load = `_agy = ${shared}; hasattr(_agy, "value") or exec(${JSON.stringify(hook)}, vars(_agy))\n`;
    return [{ at: first?.startIndex ?? 0, text: first?.startPosition.column ? load : UNCHECKED + load }];
  },
};
