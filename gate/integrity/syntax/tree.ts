/** What a query may say of a node. queries/README.md explains each. */
export type Tag =
  | ('test' | 'suite' | 'title' | 'dormant' | 'computed' | 'hook' | 'cleanup' | 'inline')
  | ('mark' | 'collects' | 'helper' | 'harmless' | 'skip' | 'skip.maybe')
  | ('assertion' | 'failure' | 'sealed' | 'noise' | 'leave' | 'provides' | 'mock' | 'step')
  | ('branch' | 'dead' | 'loop' | 'rows' | 'table' | 'row' | 'pattern' | 'wrapper')
  | ('function' | 'declaration' | 'binds' | 'value' | 'writes' | 'import' | 'imported' | 'alias' | 'origin')
  | ('focus' | 'exit' | 'tamper' | 'control')
  | ('ignore' | 'unwrap' | 'body' | 'result');

/** A node of a syntax tree, without the layout, comments and spellings that make no difference. */
export interface Syntax {
  /** The grammar's own name for it, or one that the languages share, such as `block`, `call` or `name`. */
  type: string;
  /** A leaf's token, or a string's content. */
  token: string;
  kids: Syntax[];
  tags: ReadonlySet<Tag>;
  /** As it was written. */
  source: string;
  start: number;
}

const keys = new WeakMap<Syntax, string>();

/** Equal for equal trees. */
export function keyOf(node: Syntax): string {
  const key = keys.get(node) ?? `${node.type}${JSON.stringify(node.token)}(${node.kids.map(keyOf).join()})`;
  keys.set(node, key);
  return key;
}

export function is(node: Syntax | undefined, ...tags: Tag[]): boolean {
  return tags.some((tag) => node?.tags.has(tag));
}

/** The node and all below it in the order of the source, but for what lies inside the nodes that are `closed`. */
export function nodesOf(node: Syntax, closed?: (node: Syntax) => boolean, found: Syntax[] = []): Syntax[] {
  found.push(node);
  if (!closed?.(node)) for (const kid of node.kids) nodesOf(kid, closed, found);
  return found;
}

/** The outermost nodes that have one of these tags. */
export function tagged(node: Syntax, ...tags: Tag[]): Syntax[] {
  const isWanted = (each: Syntax): boolean => is(each, ...tags);
  return nodesOf(node, isWanted).filter(isWanted);
}

export function has(node: Syntax, ...tags: Tag[]): boolean {
  return is(node, ...tags) || node.kids.some((kid) => has(kid, ...tags));
}

/** A statement's own nodes: those outside its blocks, and the blocks themselves. */
export function headOf(node: Syntax): Syntax[] {
  return nodesOf(node, ({ type }) => type === 'block');
}

export function partOf(node: Syntax, tag: Tag): Syntax | undefined {
  return headOf(node).find((each) => is(each, tag));
}

/** What a declaration gives its names. It may be a value itself, as `b = c` is in `a = b = c`. */
export function valueIn(node: Syntax): Syntax | undefined {
  return headOf(node).find((each) => each !== node && is(each, 'value'));
}

export function bodyOf(node: Syntax): Syntax | undefined {
  return nodesOf(node, (each) => each.type === 'block' || is(each, 'mark')).findLast(({ type }) => type === 'block');
}

/** The variables, functions and types that it mentions. */
export function namesIn(node: Syntax): string[] {
  return nodesOf(node).flatMap(({ type, token }) => (type === 'name' ? token : []));
}

/** Its names and its members. */
export function mentionsIn(node: Syntax): string[] {
  return nodesOf(node).flatMap(({ type, token }) => (type === 'name' || type === 'member' ? token : []));
}

/** Its names, its members and the words of its strings. */
export function wordsIn(node: Syntax): string[] {
  return nodesOf(node).flatMap(({ type, token }) => (type === 'token' ? [] : (token.match(/[\w$]+/g) ?? [])));
}

/** The names that it declares or assigns, at any depth. */
export function boundIn(node: Syntax): string[] {
  return tagged(node, 'binds').flatMap(namesIn);
}

/** A copy in which each node is replaced by what `change` gives for it, if anything. */
export function rewrite(node: Syntax, change: (node: Syntax) => Syntax | Syntax[] | undefined): Syntax {
  const kids = node.kids.flatMap((kid) => change(kid) ?? rewrite(kid, change));
  return kids.length === node.kids.length && kids.every((kid, index) => kid === node.kids[index])
    ? node
    : { ...node, kids };
}

/** A new node in the place of `at`. */
export function around(at: Syntax, type: string, kids: Syntax[], ...tags: Tag[]): Syntax {
  return { ...at, type, token: '', kids, tags: new Set(tags) };
}

/** `a.b(c).d` as `a`, `b`, `(c)` and `d`. */
export function linksOf(node: Syntax): Syntax[] {
  return node.type === 'call' || node.type === 'access' ? node.kids.flatMap(linksOf) : [node];
}
