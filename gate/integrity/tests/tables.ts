import { groupBy } from '../lists.ts';
import { isFunction, isUnit, nameOf } from '../syntax/outline.ts';
import {
  bodyOf,
  has,
  is,
  linksOf,
  namesIn,
  nodesOf,
  partOf,
  rewrite,
  type Syntax,
  tagged,
  valueIn,
} from '../syntax/tree.ts';

/** Calls that only go through the list that they are given. */
const LISTING =
  /^(?:Object\.(?:entries|keys|values|freeze)|enumerate|Arrays\.asList)\(|^[[{].*\.(?:items|iter|into_iter)\(\)$/s;

/** Other files may go through such a list. */
const NAMED_AS_CASES = /^(?!.*(?:expect|want|skip|known|fail|ignor|exclu)).*(?:cases|vectors|scenarios)$/i;

/** Tags the lists of cases, which may gain rows: those that checks go through one by one, and never compare with. */
export function withTables(root: Syntax): Syntax {
  const nodes = nodesOf(root);
  const isIdle = (loop: Syntax): boolean =>
    !has(loop, 'assertion') && !nodesOf(loop).some(isUnit) && !bodyOf(loop)?.kids.every(callsHelper);
  const idle = new Set(nodes.filter((node) => is(node, 'loop') && isIdle(node)).map((loop) => partOf(loop, 'rows')));
  const sources = nodes.filter((node) => is(node, 'rows') && !idle.has(node));
  const checkers = new Set(nodes.filter((node) => isFunction(node) && has(node, 'assertion')).map(nameOf));
  const handedOn = nodes.flatMap((node) => casesGivenTo(node, checkers));
  const iterated = new Set(sources.flatMap(namesIn));
  const declarations = nodes.filter((node) => is(node, 'declaration'));
  const lookedUp = namesOnlyLookedUp(nodes);
  const isCases = (node: Syntax, name = nameOf(node) ?? ''): boolean =>
    iterated.has(name) ||
    (lookedUp.has(name) && valueIn(node)?.type === 'record') ||
    (NAMED_AS_CASES.test(name) && root.kids.includes(node));
  const candidates = new Set(declarations.filter((node) => isCases(node)));
  const compared = new Set(
    nodes.flatMap((node) =>
      node.type === 'block' ? node.kids.filter((kid) => candidates.has(kid) && isCompared(kid, node)) : [],
    ),
  );
  const declared = [...candidates].filter((node) => !compared.has(node));
  if (sources.length + handedOn.length + declared.length === 0) return root;
  const values = [...sources, ...declared.flatMap((node) => valueIn(node) ?? [])];
  const tables = new Set([...values.map(listIn), ...handedOn]);
  // A field that serves only as a subtest's title may change, as a title may.
  const uses = groupBy(nodes, ({ type, kids }) => (type === 'access' ? (kids.at(-1)?.token ?? []) : []));
  const isTitle = (field = ''): boolean => uses.get(field)?.every((use) => is(use, 'title')) === true;
  const fields = new Set([...tables].flatMap((table) => table?.kids.flatMap(({ kids }) => kids) ?? []));
  const untitle = (node: Syntax) =>
    node.type === 'pair' && isTitle(node.kids[0]?.token) && fields.has(node) ? [] : undefined;
  const lists = declared.filter((node) => valueIn(node)?.type === 'list').map(nameOf);
  const tag = (node: Syntax): Syntax | undefined => {
    if (lists.includes(appendedTo(node) ?? '')) return { ...node, tags: new Set([...node.tags, 'row' as const]) };
    return tables.has(node)
      ? { ...rewrite(node, untitle), tags: new Set([...node.tags, 'table' as const]) }
      : undefined;
  };
  return rewrite(root, tag);
}

/** Python fails on a key that is not there, so a new one changes nothing that old code got. */
function namesOnlyLookedUp(nodes: Syntax[]): Set<string> {
  const indexed = new Set(nodes.flatMap((node) => (node.type === 'subscript' ? (node.kids[0] ?? []) : [])));
  const uses = groupBy(nodes, (node) => (node.type === 'name' && !is(node, 'binds') ? node.token : []));
  return new Set([...uses].flatMap(([name, each]) => (each.every((use) => indexed.has(use)) ? name : [])));
}

/** The lists of like rows that a statement hands to a helper, which can only be going through them. */
function casesGivenTo({ type, kids }: Syntax, checkers: Set<string | undefined>): Syntax[] {
  const calls = type === 'block' ? kids.filter((kid) => kid.type === 'call' && !isUnit(kid)) : [];
  const isHelper = (call: Syntax): boolean =>
    !linksOf(call).some(({ token }) => /^(?:assert|expect|require|should|self|t$)/.test(token)) &&
    (checkers.has(call.kids[0]?.token) || call.kids.at(-1)?.kids[0]?.token === 't');
  const isCases = ({ type, kids: rows }: Syntax): boolean =>
    type === 'list' &&
    rows.length > 1 &&
    rows.every((row) => /^(?:list|tuple|record)$/.test(row.type) && row.kids.length > 1);
  return calls.filter(isHelper).flatMap((call) => {
    const lists = linksOf(call)
      .flatMap((link) => link.kids.flatMap((kid) => (kid.type === 'composite_literal' ? kid.kids : kid)))
      .filter(({ type }) => /^(?:list|tuple|record)$/.test(type));
    // Beside another list, it may be the input or what is expected.
    return lists.length === 1 ? lists.filter(isCases) : [];
  });
}

/** The outermost list in an expression. */
export function listIn(value: Syntax): Syntax | undefined {
  if (value.type === 'arguments' && is(value, 'rows')) return value;
  const isList = ({ type }: Syntax): boolean => /^(?:list|tuple|record|set)$/.test(type);
  const computes = (node: Syntax): boolean =>
    node.type === 'block' || (node.type === 'call' && !LISTING.test(node.source));
  return nodesOf(value, (node) => isList(node) || computes(node)).find(isList);
}

/** The list to which this call adds a row that is written out in full. */
function appendedTo({ type, kids: [callee, row] }: Syntax): string | undefined {
  const name = type === 'call' ? /^(\w+)\.(?:push|append)$/.exec(callee?.source ?? '')?.[1] : undefined;
  const isData = (node: Syntax): boolean =>
    /^(?:arguments|list|tuple|record|pair|member|string|number|token|true|false|null|none|unary_\w+)$/.test(node.type);
  return name && row && nodesOf(row).every(isData) ? name : undefined;
}

function callsHelper(statement: Syntax): boolean {
  const call = statement.type === 'await' ? statement.kids[0] : statement;
  return call?.type === 'call' && call.kids[0]?.type === 'name';
}

function isCompared(declaration: Syntax, scope: Syntax): boolean {
  const name = nameOf(declaration) ?? '';
  const operands = tagged(scope, 'assertion').flatMap((node) =>
    nodesOf(node).filter(({ type }) => type === 'arguments' || type === 'comparison_operator'),
  );
  return operands.some(({ kids }) => kids.some((kid) => kid.type === 'name' && kid.token === name));
}
