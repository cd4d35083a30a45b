import { isFunction, isHook, isTest, marksOf, nameOf } from '../syntax/outline.ts';
import {
  around,
  bodyOf,
  boundIn,
  has,
  headOf,
  is,
  namesIn,
  nodesOf,
  partOf,
  rewrite,
  type Syntax,
  tagged,
  valueIn,
} from '../syntax/tree.ts';
import { listIn } from './tables.ts';

// The harmless transformations, undone: extracting a value or a helper, and going through cases in a loop.

type Values = Map<string, Syntax>;

const MOST_ROWS = 200;

/** `node` with all that `isNew` names spelt out, given the statements around it that may define such names. */
export function simplified(node: Syntax, isNew: (name: string) => boolean, shared: Syntax[]): Syntax {
  const definitions = shared.filter(
    (each) => isNew(nameOf(each) ?? '') && isFixed(nameOf(each) ?? '', [...shared, node]),
  );
  const constants: Values = new Map();
  const helpers: Values = new Map();
  for (const definition of definitions) {
    const [name = '', value] = [nameOf(definition), valueIn(definition)];
    if (isFunction(definition)) helpers.set(name, definition);
    else if (value && isConstant(value)) constants.set(name, value);
  }
  const spelt = inBlocks(withoutUnusedParameters(substitute(node, constants)), (block) =>
    block.flatMap((each) => expanded(each, helpers) ?? withInitializerFirst(each)),
  );
  const inlined = inBlocks(spelt, (block) => withoutLocals(block, (name) => isNew(name) && isFixed(name, [spelt])));
  const opened = inBlocks(inlined, (block) => block.flatMap((each) => unrolled(each, isNew) ?? each));
  return inBlocks(withCasesInside(opened, isNew), (block) => block.flatMap(unwrapped));
}

/** Changes each list of statements. A class has members instead, which code elsewhere may read. */
function inBlocks(tree: Syntax, change: (statements: Syntax[]) => Syntax[], parent?: Syntax): Syntax {
  const inner = { ...tree, kids: tree.kids.map((kid) => inBlocks(kid, change, tree)) };
  const holdsStatements = tree.type === 'block' && !/class|impl|object_creation/.test(parent?.type ?? '');
  return holdsStatements ? { ...inner, kids: change(inner.kids) } : inner;
}

/** `node` with each name that stands for a string or a number spelt out. */
export function withLiterals(node: Syntax, shared: Syntax[]): Syntax {
  const values: Values = new Map();
  for (const each of [...shared, ...nodesOf(node)]) {
    const [name, value] = [nameOf(each), valueIn(each)];
    if (name && value && /^(?:string|number)$/.test(value.type) && isFixed(name, [...shared, node]))
      values.set(name, value);
  }
  return substitute(node, values);
}

/** A parameter that nothing uses may have any name, unless it asks for a fixture. */
function withoutUnusedParameters(node: Syntax): Syntax {
  const kids = node.kids.map(withoutUnusedParameters);
  const body = node.type === 'lambda' || isFunction(node) ? kids.find(({ type }) => type === 'block') : undefined;
  if (!body || isTest(node) || isHook(node) || marksOf(node).length > 0) return { ...node, kids };
  const used = new Set(namesIn(body));
  // Where there are more, their number may tell a framework what the function is for.
  const isSole = (list: Syntax): boolean => node.type === 'lambda' && list.kids.length === 1;
  const unname = (list: Syntax): Syntax =>
    rewrite(list, (each) => {
      if (each.type !== 'name' || !is(each, 'binds') || used.has(each.token)) return undefined;
      // Go may leave out the name of a parameter that does not share its type with another.
      const isAlone = list.kids.some(
        ({ type, kids }) => type === 'parameter_declaration' && kids[0] === each && !is(kids[1], 'binds'),
      );
      return isAlone || (isSole(list) && list.kids[0] === each) ? [] : { ...each, token: '_' };
    });
  return { ...node, kids: kids.map((kid) => (kid.type === 'parameters' ? unname(kid) : kid)) };
}

/** Go's `if a := b; c` as two statements. */
function withInitializerFirst(statement: Syntax): Syntax[] {
  const first = statement.type === 'if_statement' ? statement.kids[1] : undefined;
  return first?.type === 'declaration'
    ? [first, { ...statement, kids: statement.kids.filter((kid) => kid !== first) }]
    : [statement];
}

/** Whether a name is given a value once, which nothing then changes. */
function isFixed(name: string, scope: Syntax[]): boolean {
  const isWritten = scope.flatMap((node) => tagged(node, 'writes')).some((target) => namesIn(target)[0] === name);
  return !isWritten && scope.flatMap(boundIn).filter((each) => each === name).length === 1;
}

/** Whether it makes no difference when, or how often, it is evaluated. */
function isConstant(value: Syntax): boolean {
  return !nodesOf(value).some(({ type }) => /^(?:call|access|subscript|index|new_|object_creation)/.test(type));
}

/** Whether a value is built from constants, and only ever handed to the code under test, once in each statement. */
function isInput(name: string, value: Syntax, block: Syntax): boolean {
  const uses = (nodes: Syntax[]): number => nodes.filter((node) => node.type === 'name' && node.token === name).length;
  const calls = nodesOf(block).filter((node) => node.type === 'call' && !is(node, 'assertion'));
  const given = value.kids.at(-1);
  const isBuilt =
    given?.type === 'arguments' &&
    given.kids.length > 0 &&
    isConstant(given) &&
    /^(?:new |[A-Z]\w*\()/.test(value.source);
  const handed = uses(calls.flatMap(({ kids }) => kids.at(-1)?.kids ?? []));
  return isBuilt && handed === uses(nodesOf(block)) && block.kids.every((each) => uses(nodesOf(each)) <= 1);
}

function withoutLocals(block: Syntax[], isLocal: (name: string) => boolean): Syntax[] {
  const statements = [...block];
  for (let at = 0; at < statements.length; at++) {
    const declaration = statements[at] as Syntax;
    const [name, value] = [nameOf(declaration), valueIn(declaration)];
    if (
      !name ||
      !value ||
      !isLocal(name) ||
      boundIn({ ...declaration, kids: declaration.kids.filter((kid) => kid !== value) }).length > 1
    )
      continue;
    const rest = around(declaration, 'block', statements.slice(at + 1));
    const use = rest.kids.findIndex((each) => namesIn(each).includes(name));
    // Any other value may move only past declarations, and to one place.
    const mayMove = use >= 0 && rest.kids.slice(0, use).every((each) => is(each, 'declaration'));
    const isTable = listIn(value) !== undefined && tagged(rest, 'rows').some((rows) => rows.token === name);
    const isFree =
      (isConstant(value) || (mayMove && isInput(name, value, rest))) &&
      !namesIn(value).some((each) => boundIn(rest).includes(each));
    if (!mayMove && !isFree && !isTable) continue;
    const values: Values = new Map([[name, value]]);
    statements.splice(at--, statements.length, ...substitute(rest, values, !isFree).kids);
  }
  return statements;
}

/** The body of the helper that a statement calls. */
function expanded(statement: Syntax, helpers: Values): Syntax[] | undefined {
  const call = statement.type === 'await' ? statement.kids[0] : statement;
  const [callee, given] = call?.type === 'call' ? call.kids : [];
  const helper = helpers.get(callee?.token ?? '');
  const body = helper && bodyOf(helper);
  if (!body || !given || marksOf(helper).some(({ type }) => type !== 'token') || has(body, 'leave')) return undefined;
  const head = helper.source.slice(0, body.start - helper.start);
  if (/function ?\*/.test(head) || (/\basync\b/.test(head) && call === statement)) return undefined;
  const parameters = headOf(helper).find(({ type }) => type === 'parameters');
  const values = parameters && bind(parameters, given);
  return values && substitute(body, values).kids;
}

function unrolled(loop: Syntax, isNew: (name: string) => boolean): Syntax[] | undefined {
  const body = is(loop, 'loop') && loop.kids.at(-1)?.type !== 'else_clause' ? bodyOf(loop) : undefined;
  const pattern = partOf(loop, 'pattern') ?? headOf(loop).find(({ type }) => type === 'parameters')?.kids[0];
  const floats = loop.type === 'call' && /\basync\b/.test(loop.source);
  return body && pattern && !floats ? repeated(body, pattern, partOf(loop, 'rows'), isNew) : undefined;
}

/** A test that a mark runs for each of its cases, as one that runs them all. */
function withCasesInside(test: Syntax, isNew: (name: string) => boolean): Syntax {
  const mark = marksOf(test).find((each) => has(each, 'rows'));
  const [body, parameters] = [bodyOf(test), headOf(test).findLast(({ type }) => type === 'parameters')];
  if (!mark || !body || !parameters || has(mark, 'skip', 'skip.maybe')) return test;
  const listed = partOf(mark, 'pattern');
  const names = listed
    ? (listed.source.match(/\w+/g) ?? []).map((token) => ({ ...listed, type: 'name', token, kids: [] }))
    : parameters.kids;
  const pattern = names.length === 1 && names[0] ? names[0] : around(parameters, 'tuple', names);
  const statements = repeated(body, pattern, partOf(mark, 'rows'), isNew);
  if (!statements) return test;
  const others = parameters.kids.filter((each) => !namesIn(pattern).includes(namesIn(each)[0] ?? ''));
  const parts = new Map([
    [body, { ...body, kids: statements }],
    [parameters, { ...parameters, kids: others }],
    [mark, around(mark, 'mark', [], 'mark', 'harmless')],
  ]);
  return rewrite(test, (node) => parts.get(node));
}

function repeated(
  body: Syntax,
  pattern: Syntax,
  source: Syntax | undefined,
  isNew: (name: string) => boolean,
): Syntax[] | undefined {
  if (!source || /\bmarks\b/.test(source.source)) return undefined;
  const list = listIn(source);
  const isLiteral = list && (list === source || /^(?:composite_literal|reference_expression)$/.test(source.type));
  // Cases that are not written out stay one loop, in a form that a mark and a statement share.
  if (!isLiteral) return [around(body, 'each', [pattern, source, body], 'loop')];
  if (list.kids.length > MOST_ROWS || !namesIn(pattern).every(isNew)) return undefined;
  if (namesIn(pattern).some((name) => boundIn(body).includes(name)) || has(list, 'skip', 'skip.maybe'))
    return undefined;
  const fields = nodesOf(source).find(({ type }) => type === 'fields');
  const cases = list.kids.map((row) => bind(pattern, fields ? keyed(row, fields) : row));
  return cases.every((values) => values !== undefined)
    ? cases.flatMap((values) => substitute(body, values).kids)
    : undefined;
}

/** A Go struct that gives its values in order, with their fields' names. */
function keyed(row: Syntax, fields: Syntax): Syntax {
  const names = fields.kids.flatMap(({ kids }) => kids.filter(({ type }) => type === 'member'));
  return {
    ...row,
    kids: row.kids.map((value, index) =>
      value.type === 'pair' ? value : around(value, 'pair', [names[index] ?? value, value]),
    ),
  };
}

/** What each name of a pattern stands for. */
function bind(pattern: Syntax, value: Syntax | undefined): Values | undefined {
  if (!value) return undefined;
  // A typed parameter is its name. One with a default, or that takes the rest, is not.
  const isPlain = /parameter(?:_declaration)?$/.test(pattern.type) && !/=|\.\.\./.test(pattern.source);
  const name = isPlain ? partOf(pattern, 'binds') : pattern;
  if (name?.type === 'name') return new Map([[name.token, value]]);
  if (!/^(?:list|tuple|record|parameters)$/.test(pattern.type) || !/^(?:list|tuple|record|arguments)$/.test(value.type))
    return undefined;
  const parts = pattern.kids.map((part, index) =>
    part.type === 'pair' && part.kids[1]
      ? bind(part.kids[1], fieldOf(value, part.kids[0]))
      : bind(part, value.kids[index]),
  );
  return parts.every((part) => part !== undefined) ? new Map(parts.flatMap((part) => [...part])) : undefined;
}

function fieldOf(record: Syntax | undefined, key: Syntax | undefined): Syntax | undefined {
  return record?.kids.findLast(({ type, kids }) => type === 'pair' && kids[0]?.token === key?.token)?.kids[1];
}

function substitute(tree: Syntax, values: Values, once = false): Syntax {
  const change = (node: Syntax): Syntax | undefined => {
    const [object, member] = node.type === 'access' ? node.kids : [];
    const field = object?.type === 'name' ? fieldOf(values.get(object.token), member) : undefined;
    const value = field ?? (node.type === 'name' && !is(node, 'binds') ? values.get(node.token) : undefined);
    if (value && once && !field) values.delete(node.token);
    return value && { ...value, tags: new Set([...[...value.tags].filter((tag) => tag !== 'value'), ...node.tags]) };
  };
  return values.size > 0 ? rewrite(tree, change) : tree;
}

/** What a subtest, a bare block or a `try` without a handler runs. */
function unwrapped(statement: Syntax): Syntax[] {
  if (!is(statement, 'wrapper')) return [statement];
  const body = headOf(statement).find(({ type }) => type === 'block');
  return [...(body?.kids ?? []), ...statement.kids.filter((kid) => kid !== body && is(kid, 'cleanup'))];
}
