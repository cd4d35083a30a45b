import type { Node } from '../../../base/syntax.ts';
import { COMPARISONS, enclosing, type Language, type Place, type Wrapping } from './language.ts';

const FUNCTIONS = [
  'function_declaration',
  'function_expression',
  'generator_function',
  'generator_function_declaration',
  'arrow_function',
  'method_definition',
];
const LISTS = ['program', 'statement_block', 'switch_case', 'switch_default'];
const BODIES = ['body', 'consequence'];
const UNCHECKED = '/* eslint-disable */ /* istanbul ignore file */ /* c8 ignore start */ // @ts-nocheck\n';

const spoiled = ({ id, prefix }: Place): Wrapping => [` ${prefix}Value(${id}, (`, '))'];

function leftOut({ id, prefix, node }: Place): Wrapping | undefined {
  const isInFunction = enclosing(node, FUNCTIONS) && !node.parent?.childForFieldName('condition')?.equals(node);
  return isInFunction ? [`{ if (!${prefix}On(${id})) `, ' }'] : undefined;
}

/** What takes a function, and has no use for its exact result. */
const DISCARDS =
  /(?:^|\.)(?:forEach|on|once|finally|addEventListener|set(?:Timeout|Interval|Immediate)|Promise|sort|toSorted)$/;

function matters(result: Node): boolean {
  const list = enclosing(result, FUNCTIONS)?.parent;
  const taker = list?.type === 'arguments' ? list.previousNamedSibling?.text : undefined;
  return !['this', 'assignment_expression', ...FUNCTIONS].includes(result.type) && !DISCARDS.test(taker ?? '');
}

export const javascript: Language = {
  name: 'javascript',
  hook: 'probe.js',
  grammars: ['javascript', 'typescript', 'tsx'],
  functions: FUNCTIONS,
  blocks: ['statement_block', 'switch_body', 'class_body'],
  swaps: { ...COMPARISONS, '===': '!==', '!==': '===', '&&': '||', '||': '&&', '+': '-', '-': '+', '*': '/', '/': '*' },
  wrap: {
    statement({ id, prefix, node }) {
      const { parent } = node;
      if (!parent || parent.type === 'labeled_statement') return undefined;
      if (LISTS.includes(parent.type)) return [` ${prefix}On(${id}); `, ''];
      const isBody =
        parent.type === 'else_clause' || BODIES.some((field) => parent.childForFieldName(field)?.equals(node));
      return isBody ? [`{ ${prefix}On(${id}); `, ' }'] : undefined;
    },
    branch: ({ id, prefix }) => [`(${prefix}On(${id}), `, ')'],
    effect: leftOut,
    throw: leftOut,
    result: (place) => (matters(place.node) ? spoiled(place) : undefined),
    error: spoiled,
    value: spoiled,
    condition: ({ id, prefix }) => [` ${prefix}On(${id}) === !(`, ')'],
    operator: ({ id, prefix, wrong, node }) =>
      node.parent?.type === 'expression_statement' ? undefined : [`(${prefix}On(${id}) ? ${wrong} : `, ')'],
  },
  install({ root, grammar, prefix, hook, length }) {
    // The types keep what other files infer from this one. Declarations are hoisted, so they can come last.
    const signature = grammar === 'javascript' ? '(id, value)' : '<T>(id: number, value: T): T';
    const entries = `function agyOn(id) { return agyProbes().on(id); }
      function agyValue${signature} { return agyProbes().value(id, value); }`;
    const first = root.firstChild;
    return [
      { at: first?.type === 'hash_bang_line' ? first.endIndex + 1 : 0, text: UNCHECKED },
      { at: length, text: `\n;${`${entries}\n${hook}`.replace(/\bagy(?=On|Value|Probes)/g, prefix)}` },
    ];
  },
};
