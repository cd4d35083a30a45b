import type { Node } from '../../../base/syntax.ts';
import {
  ARITHMETIC,
  ancestors,
  EQUALITIES,
  enclosing,
  type Language,
  type Place,
  parts,
  type Wrapping,
} from './language.ts';

const ALLOW = `#[allow(warnings, unused, unused_results, unused_qualifications, unused_comparisons, arithmetic_overflow,
  unconditional_panic, let_underscore_drop, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)] `;
const OWN_RETURNS = ['function_item', 'closure_expression', 'async_block'];
/** Expressions whose value is that of one of their parts. */
const FORKS = ['block', 'unsafe_block', 'if_expression', 'else_clause', 'match_expression', 'match_block', 'match_arm'];
const NUMBER = /^(?:integer|float)_literal$/;

function attributesOf(node: Node): string[] {
  const before = node.previousNamedSibling;
  if (before?.type === 'attribute_item') return [before.text, ...attributesOf(before)];
  return before?.type.endsWith('comment') ? attributesOf(before) : [];
}

function isTestCode(node: Node): boolean {
  const isTest = (attribute: string): boolean =>
    /^#\[(?:cfg\((?:all\()?test\b|[\w:]*test(?:_case)?\b|bench\b)/.test(attribute);
  return ancestors(node).some((each) => each.type.endsWith('_item') && attributesOf(each).some(isTest));
}

/** Whether the function returns this very expression. */
function isReturned(node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (parent.type === 'return_expression') return enclosing(parent, OWN_RETURNS)?.type === 'function_item';
  if (parent.type === 'function_item') return true;
  if (parent.type === 'expression_statement') return parent.lastChild?.type !== ';' && isReturned(parent);
  if (parent.type === 'block' && !parts(parent).at(-1)?.equals(node)) return false;
  const isOutcome = !['condition', 'value'].some((field) => parent.childForFieldName(field)?.equals(node));
  return FORKS.includes(parent.type) && (isOutcome || parent.type === 'match_arm') && isReturned(parent);
}

/** Gives `wrap` the path of the run-time, and keeps the crate's lints off the function. */
function within(wrap: (place: Place, hook: string, owner: Node) => [string, string] | undefined) {
  return (place: Place): Wrapping | undefined => {
    const { node, prefix } = place;
    const owner = enclosing(node, ['function_item']);
    // An attribute would pass to whatever is put between it and its statement.
    if (!owner || isTestCode(node) || attributesOf(node).length > 0) return undefined;
    const depth = ancestors(node).filter(({ type }) => type === 'mod_item').length;
    const wrapping = wrap(place, `${'super::'.repeat(depth) || 'self::'}${prefix}`, owner);
    return wrapping && [...wrapping, { at: owner.startIndex, text: ALLOW }];
  };
}

function swapped({ id, node, wrong, sides }: Place, hook: string): [string, string] | undefined {
  if (sides) return [`(${hook}::when(${id}, ${sides.join(' == ')}) != (`, '))'];
  const [left = '', operator = '', right = ''] = ['left', 'operator', 'right'].map(
    (field) => node.childForFieldName(field)?.type,
  );
  // Without types, only arithmetic with a number on the right is sure to have a counterpart.
  if (operator in ARITHMETIC && (NUMBER.test(left) || !NUMBER.test(right))) return undefined;
  return [`(if ${hook}::on(${id}) { ${wrong} } else { `, ' })'];
}

/** Lets the run-time spoil the file's own plain structs and enums. */
function wrongImpl(item: Node, hook: string): string {
  const name = item.childForFieldName('name')?.text;
  const body = item.childForFieldName('body');
  const generics = parts(item.childForFieldName('type_parameters'));
  const isPlain = generics.every(({ text }) => text.startsWith("'"));
  if (!body || !isPlain || /cfg\(|packed/.test(attributesOf(item).join() + body.text)) return '';
  const members = parts(body).filter(({ type }) => !/^(?:attribute_item|visibility_modifier)$/.test(type));
  const names = members.map((member, at) => (body.text.startsWith('(') ? at : member.childForFieldName('name')?.text));
  let code: string;
  if (item.type === 'struct_item') {
    if (members.some(({ text }) => /(?:^|: *)(?:str|\[[^;]*\]|dyn .*)$/.test(text))) return '';
    code = names.map((field) => `(&&&${hook}::kind(&self.${field})).agy_spoil(&mut self.${field}, t);`).join(' ');
  } else {
    const [first, second] = names.filter((_, at) => !members[at]?.childForFieldName('body'));
    if (!second) return '';
    code = `if t.step() != 0 { *self = match *self { ${name}::${first} => ${name}::${second}, _ => ${name}::${first} } }`;
  }
  const type = `${name}<${generics.map(() => "'_").join(', ')}>`;
  return `${ALLOW}#[allow(deprecated)] impl ${hook}::Wrong for ${type} {
    #[inline] fn agy_wrong(&mut self, t: &mut ${hook}::Test) { use ${hook}::tiers::*; ${code} } }\n`;
}

export const rust: Language = {
  name: 'rust',
  hook: 'probe.rs',
  grammars: ['rust'],
  isTyped: true,
  functions: ['function_item'],
  blocks: ['block', 'match_block'],
  swaps: { ...EQUALITIES, ...ARITHMETIC },
  wrap: {
    statement: within(({ id }, hook) => [`${hook}::on(${id}); `, '']),
    branch: within(({ id, node }, hook) => (node.type === 'block' ? undefined : [`{ ${hook}::on(${id}); `, ' }'])),
    effect: within(({ id }, hook) => [`if !${hook}::on(${id}) { `, ' }']),
    result: within(({ id, node }, hook, owner) => {
      const type = owner.childForFieldName('return_type')?.text;
      const isLeaf =
        !FORKS.includes(node.type) && !['return_expression', 'loop_expression', 'self'].includes(node.type);
      if (!type || /\bimpl\b|!/.test(type) || !isLeaf || !isReturned(node)) return undefined;
      const spoil = `use ${hook}::tiers::*; (&&&${hook}::kind(&agy_value)).agy_spoil(&mut agy_value, agy_test)`;
      return [` { let mut agy_value: ${type} = `, `; ${hook}::value(${id}, &mut |agy_test| { ${spoil} }); agy_value }`];
    }),
    never: within(({ id }, hook) => [` ${hook}::force(${id}, false, `, ')']),
    always: within(({ id }, hook) => [` ${hook}::force(${id}, true, `, ')']),
    boundary: within(swapped),
    operator: within(swapped),
  },
  install({ root, prefix, hook, length }) {
    const types = parts(root).filter(({ type }) => type === 'struct_item' || type === 'enum_item');
    const lints =
      'missing_docs, unreachable_pub, missing_debug_implementations, missing_copy_implementations, rust_2018_idioms';
    const module = `${ALLOW}#[allow(${lints}, single_use_lifetimes)] mod ${prefix} {\n${hook}}\n`;
    return [{ at: length, text: `\n${module}${types.map((item) => wrongImpl(item, `self::${prefix}`)).join('')}` }];
  },
};
