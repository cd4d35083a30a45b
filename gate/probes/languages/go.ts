import type { Node } from '../../../base/syntax.ts';
import { EQUALITIES, enclosing, type Insertion, type Language, type Place, parts, type Wrapping } from './language.ts';

const FUNCTIONS = ['function_declaration', 'method_declaration', 'func_literal'];

const leftOut = ({ id, prefix }: Place): Wrapping => [`if !${prefix}On(${id}) { `, ' }'];

/** The comparison at the end makes it untyped, so that it fits any type of truth value. */
function forced(wanted: boolean) {
  return ({ id, prefix }: Place): Wrapping => [` (${prefix}Force(${id}, ${wanted}, bool(`, ')) == true)'];
}

function swapped({ id, prefix, wrong, sides }: Place): Wrapping {
  if (sides) return [` (${prefix}When(${id}, ${sides.join(' == ')}) != (`, '))'];
  return [`(${prefix}On(${id}) && ${wrong} || !${prefix}On(${id}) && `, ')'];
}

/** Names a function's results and lists their addresses, so that a deferred call can change them, of any type. */
function exposeResults(result: Node, body: Node): Insertion[] {
  const insertions: Insertion[] = [];
  const names: string[] = [];
  const name = (node: Node, ending: string): void => {
    insertions.push({ at: node.startIndex, text: `agyResult${names.length}${ending}` });
    names.push(`agyResult${names.length}${node.text === '_' ? '_' : ''}`);
  };
  if (result.type === 'parameter_list') {
    for (const declaration of parts(result)) {
      const given = declaration.childrenForFieldName('name').filter((node) => node?.isNamed) as Node[];
      if (given.length === 0) name(declaration, ' ');
      for (const node of given) {
        if (node.text === '_') name(node, '');
        else names.push(node.text);
      }
    }
  } else {
    insertions.push({ at: result.startIndex, text: '(agyResult ' }, { at: result.endIndex, text: ')' });
    names.push('agyResult');
  }
  const addresses = names.map((each) => `&${each}`).join(', ');
  return [...insertions, { at: body.startIndex + 1, text: ` agyResults := []interface{}{${addresses}}; ` }];
}

export const go: Language = {
  name: 'go',
  hook: 'probe.go',
  grammars: ['go'],
  isTyped: true,
  functions: FUNCTIONS,
  blocks: ['block', 'statement_list'],
  // Without types, no other swap is sure to compile. Arithmetic is probed through the value that it gives.
  swaps: EQUALITIES,
  literalOf: (field) => enclosing(field, ['composite_literal']),
  wrap: {
    statement: ({ id, prefix }) => [`${prefix}On(${id}); `, ''],
    effect: leftOut,
    throw: leftOut,
    result({ id, prefix, node }) {
      const owner = enclosing(node, FUNCTIONS);
      const [result, body] = [owner?.childForFieldName('result'), owner?.childForFieldName('body')];
      if (!result || !body) return undefined;
      return [`defer ${prefix}Value(${id}, agyResults...); `, '', ...exposeResults(result, body)];
    },
    value({ id, prefix, node }) {
      const addresses = parts(node.childForFieldName('left')).flatMap(({ text }) => (text === '_' ? [] : `&${text}`));
      return ['', `; ${prefix}Value(${id}, ${addresses.join(', ')})`];
    },
    field: ({ id, prefix, node, wrong }) => [
      `(*${prefix}Field(${id}, "${wrong}", &`,
      `).(*${node.childForFieldName('type')?.text}))`,
    ],
    never: forced(false),
    always: forced(true),
    boundary: swapped,
    operator: swapped,
  },
  // A file that only some builds include may be of another package than its folder.
  beside(root, hook) {
    const isConstrained = root.children.some(
      (node) => node?.type === 'comment' && /^\/\/(go:| *\+)build /.test(node.text),
    );
    const clause = parts(root).find(({ type }) => type === 'package_clause');
    return clause && !isConstrained ? ['agy_gate_probes.go', hook.replace('package hooks', clause.text)] : undefined;
  },
  install({ root, prefix, hook, length }) {
    const [, imports = '', declarations = ''] =
      /(import \([^)]*\))(.*)/s.exec(hook.replace(/\bagy(?=[A-Z])/g, prefix)) ?? [];
    const clause = parts(root).find(({ type }) => type === 'package_clause');
    return [
      { at: clause?.endIndex ?? 0, text: `\n${imports}` },
      { at: length, text: `\n${declarations}` },
    ];
  },
};
