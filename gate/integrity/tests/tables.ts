import { groupBy } from '../lists.ts';
import { isUnit, nameOf } from '../syntax/outline.ts';
import { bodyOf, has, is, namesIn, nodesOf, partOf, rewrite, type Syntax, tagged } from '../syntax/tree.ts';

/** Calls that only go through the list that they are given. */
const LISTING =
  /^(?:Object\.(?:entries|keys|values|freeze)|enumerate|Arrays\.asList)\(|^[[{].*\.(?:items|iter|into_iter)\(\)$/s;

/** Tags the lists of cases, which may gain rows: those that checks go through one by one, and never compare with. */
export function withTables(root: Syntax): Syntax {
  const nodes = nodesOf(root);
  const isIdle = (loop: Syntax): boolean =>
    !has(loop, 'assertion') && !nodesOf(loop).some(isUnit) && !bodyOf(loop)?.kids.every(callsHelper);
  const idle = new Set(nodes.filter((node) => is(node, 'loop') && isIdle(node)).map((loop) => partOf(loop, 'rows')));
  const sources = nodes.filter((node) => is(node, 'rows') && !idle.has(node));
  if (sources.length === 0) return root;
  const iterated = new Set(sources.flatMap(namesIn));
  const declarations = nodes.filter((node) => is(node, 'declaration'));
  const declared = declarations.filter((node) => iterated.has(nameOf(node) ?? '') && !isCompared(node, nodes));
  const values = [...sources, ...declared.flatMap((node) => partOf(node, 'value') ?? [])];
  const tables = new Set(values.map(listIn));
  // A field that serves only as a subtest's title may change, as a title may.
  const uses = groupBy(nodes, ({ type, kids }) => (type === 'access' ? (kids.at(-1)?.token ?? []) : []));
  const isTitle = (field = ''): boolean => uses.get(field)?.every((use) => is(use, 'title')) === true;
  const fields = new Set([...tables].flatMap((table) => table?.kids.flatMap(({ kids }) => kids) ?? []));
  const untitle = (node: Syntax) =>
    node.type === 'pair' && isTitle(node.kids[0]?.token) && fields.has(node) ? [] : undefined;
  const lists = declared.filter((node) => partOf(node, 'value')?.type === 'list').map(nameOf);
  const tag = (node: Syntax): Syntax | undefined => {
    if (lists.includes(appendedTo(node) ?? '')) return { ...node, tags: new Set([...node.tags, 'row' as const]) };
    return tables.has(node)
      ? { ...rewrite(node, untitle), tags: new Set([...node.tags, 'table' as const]) }
      : undefined;
  };
  return rewrite(root, tag);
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

function isCompared(declaration: Syntax, nodes: Syntax[]): boolean {
  const name = nameOf(declaration) ?? '';
  const scope = nodes.find((node) => node.type === 'block' && node.kids.includes(declaration));
  const operands = (scope ? tagged(scope, 'assertion') : []).flatMap((node) =>
    nodesOf(node).filter(({ type }) => type === 'arguments' || type === 'comparison_operator'),
  );
  return operands.some(({ kids }) => kids.some((kid) => kid.type === 'name' && kid.token === name));
}
