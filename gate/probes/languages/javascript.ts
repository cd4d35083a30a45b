import type { Node } from '../../../base/syntax.ts';
import { ARITHMETIC, EQUALITIES, enclosing, type Language, type Place, type Wrapping } from './language.ts';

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

function forced(wanted: boolean) {
  return ({ id, prefix }: Place): Wrapping => [` ${prefix}Force(${id}, ${wanted}, (`, '))'];
}

function swapped({ id, prefix, wrong, sides, node }: Place): Wrapping | undefined {
  if (node.parent?.type === 'expression_statement') return undefined;
  const matters = sides ? `, !(${sides.join(' < ')} || ${sides.join(' > ')})` : '';
  return [`(${prefix}On(${id}${matters}) ? ${wrong} : `, ')'];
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
  swaps: { ...EQUALITIES, ...ARITHMETIC, '===': '!==', '!==': '===' },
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
    field: spoiled,
    optional: ({ id, prefix }) => [` ${prefix}Present(${id}, `, ')'],
    never: forced(false),
    always: forced(true),
    omission: ({ id, prefix, wrong }) => [`(${prefix}On(${id}) ? ${prefix}Untyped${wrong} : `, ')'],
    boundary: swapped,
    operator: swapped,
  },
  install({ root, grammar, prefix, hook, length }) {
    // The types keep what other files infer from this one. Declarations are hoisted, so they can come last.
    const passing = (others: string): string =>
      grammar === 'javascript' ? `(${others}value)` : `<T>(${others}value: T): T`;
    const entries = `function agyOn(id, matters = true) { return agyProbes().on(id, matters); }
      function agyValue${passing('id, ')} { return agyProbes().value(id, value); }
      function agyForce${passing('id, wanted, ')} { return agyOn(id, !value === wanted) ? wanted : value; }
      function agyUntyped(value)${grammar === 'javascript' ? '' : ': never'} { return value; }
      function agyPresent${passing('id, ')} { return agyOn(id, value == null) ? value.absent : value; }`;
    const first = root.firstChild;
    return [
      { at: first?.type === 'hash_bang_line' ? first.endIndex + 1 : 0, text: UNCHECKED },
      {
        at: length,
        text: `\n;${`${entries}\n${hook}`.replace(/\bagy(?=On|Value|Force|Untyped|Present|Probes)/g, prefix)}`,
      },
    ];
  },
};
