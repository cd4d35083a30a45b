import { isTest } from '../syntax/outline.ts';
import { bodyOf, headOf, is, nodesOf, rewrite, type Syntax, valueIn, wordsIn } from '../syntax/tree.ts';

const CONSTANT = /^(?:string|number|true|false|null|none)$/;

/** A test or helper without the names of the locals that nothing reads. What gave them their values still runs. */
export function withoutIdleValues(node: Syntax): Syntax {
  const body = bodyOf(node);
  const isRoutine = isTest(node) || headOf(node).some(({ type }) => type === 'parameters');
  if (!body || !isRoutine || /\b(?:global|nonlocal) \w/.test(node.source)) return node;
  const nodes = nodesOf(body);
  const locals = new Set(nodes.filter(declaresLocals).flatMap((each) => namesBoundBy(each).map(({ token }) => token)));
  // In a closure, a name may be read after a line that stands below it.
  const enclosed = new Set(nodes.filter((each) => is(each, 'function') || each.type === 'lambda').flatMap(readsIn));
  const leaner = (statement: Syntax): Syntax | Syntax[] | undefined => {
    if (is(statement, 'function')) return statement;
    if (!is(statement, 'loop', 'declaration')) return undefined;
    const read = new Set(body.kids.slice(Math.max(0, body.kids.indexOf(statement))).flatMap(readsIn));
    const isIdle = ({ token }: Syntax): boolean => locals.has(token) && !read.has(token) && !enclosed.has(token);
    const names = namesBoundBy(statement);
    const idle = names.filter((name) => name.token === '_' || isIdle(name));
    const value = is(statement, 'loop') ? undefined : valueIn(statement);
    if (value && names.length > 0 && idle.length === names.length) return CONSTANT.test(value.type) ? [] : value;
    return rewrite(statement, (each) => (idle.includes(each) ? { ...each, token: '_' } : leaner(each)));
  };
  return rewrite(node, (each) => (each === body ? rewrite(body, leaner) : undefined));
}

/** A plain assignment may be to a variable of the file or the package, except in Python. */
function declaresLocals(node: Syntax): boolean {
  return (
    is(node, 'loop') ||
    /^(?:assignment|variable_declarator|let_declaration)$/.test(node.type) ||
    (node.type === 'declaration' && /^[\w, ]+:=/.test(node.source))
  );
}

function namesBoundBy({ kids }: Syntax): Syntax[] {
  const isBeyond = (node: Syntax): boolean => node.type === 'block' || is(node, 'value', 'rows');
  return kids.flatMap((kid) => nodesOf(kid, isBeyond)).filter((node) => node.type === 'name' && is(node, 'binds'));
}

function readsIn(node: Syntax): string[] {
  return nodesOf(node).flatMap((each) => (each.kids.length > 0 || is(each, 'binds') ? [] : wordsIn(each)));
}
