import { readFileSync } from 'node:fs';
import { packageFile } from '../../../base/package.ts';
import { type Grammar, grammarOf, type Node, type Query, readSyntax } from '../../../base/syntax.ts';
import { around, is, keyOf, type Syntax, type Tag } from './tree.ts';

export interface Parsed {
  root: Syntax;
  /** The grammar understood all of it. Otherwise the tree may show what is there, but never that something is not. */
  sound: boolean;
}

const QUERIES: Partial<Record<Grammar, string[]>> = {
  javascript: ['javascript'],
  typescript: ['javascript', 'typescript'],
  tsx: ['javascript', 'typescript'],
  python: ['python'],
  go: ['go'],
  rust: ['rust'],
  java: ['java'],
  'c-sharp': ['c-sharp'],
  php: ['php'],
  ruby: ['ruby'],
  cpp: ['cpp'],
};

/** Trees are walked by recursion. */
const DEEPEST = 400;
const COMMENTS = ['comment', 'line_comment', 'block_comment'];
/** Where the queries read comments. */
const COUNTING_COMMENTS: Partial<Record<Grammar, RegExp>> = { go: /^func Example/, php: /^\/\*\*/ };
const PUNCTUATION = new Set([...'()[]{}.,;"\'`', '::']);
/** Above ASCII, `\x` is a byte in some languages and a character in others. */
const ESCAPE = /\\(?:(["'])|x([01][\da-fA-F])|u((?!005[cC])[\da-fA-F]{4})|.)/gs;
const NO_TAGS: ReadonlySet<Tag> = new Set();
/** Several kinds of evidence read the same few files. */
const MOST_KEPT = 12;
const recent = new Map<string, Promise<Parsed | undefined>>();

export function canParse(path: string): boolean {
  const grammar = grammarOf(path);
  return grammar !== undefined && grammar in QUERIES;
}

/** Gives nothing for a language without a query, or for text that is too long or too deeply nested. */
export async function parse(path: string, text: string): Promise<Parsed | undefined> {
  const grammar = grammarOf(path);
  const files = grammar && QUERIES[grammar];
  if (!grammar || !files) return undefined;
  const key = `${grammar}\0${text}`;
  const parsed = recent.get(key) ?? parseAnew(grammar, files, text);
  recent.set(key, parsed);
  for (const old of [...recent.keys()].slice(0, -MOST_KEPT)) recent.delete(old);
  return parsed;
}

async function parseAnew(grammar: Grammar, files: string[], text: string): Promise<Parsed | undefined> {
  const sources = files.map((name) => readFileSync(packageFile(`gate/integrity/syntax/queries/${name}.scm`), 'utf8'));
  const read = (node: Node, compile: (source: string) => Query): Parsed | undefined =>
    isTooDeep(node) ? undefined : { root: copy(node, compile(sources.join('\n')), text), sound: !node.hasError };
  const code = grammar === 'rust' ? withMacrosAsCalls(text) : text;
  const first = await readSyntax(grammar, code, (node, compile) => {
    const comments = idleCommentsIn(node, grammar);
    return comments.length > 0 ? blanked(code, comments) : read(node, compile);
  });
  return typeof first === 'string' ? readSyntax(grammar, first, read) : first;
}

/** Within a statement, a query would take a comment for an argument, and its words for code. */
function idleCommentsIn(root: Node, grammar: Grammar): Node[] {
  const counts = (node: Node): boolean => COUNTING_COMMENTS[grammar]?.test(node.text) === true;
  return root.namedChildren
    .flatMap((each) => (each && !COMMENTS.includes(each.type) && !counts(each) ? each.descendantsOfType(COMMENTS) : []))
    .flatMap((comment) => (comment && !counts(comment) ? comment : []));
}

/** Every offset stays as it was. */
function blanked(text: string, nodes: Node[]): string {
  const parts = nodes.map(
    (node, at) => text.slice(nodes[at - 1]?.endIndex, node.startIndex) + node.text.replace(/[^\r\n]/g, ' '),
  );
  return parts.join('') + text.slice(nodes.at(-1)?.endIndex);
}

/** Whether two texts are known to have the same tree. */
export async function isReformatted(path: string, before: string, after: string): Promise<boolean> {
  const [old, now] = await Promise.all([parse(path, before), parse(path, after)]);
  return old?.sound === true && now?.sound === true && keyOf(old.root) === keyOf(now.root);
}

/** The grammar leaves a macro's arguments as tokens. These take expressions, and every offset stays as it was. */
function withMacrosAsCalls(text: string): string {
  return text.replace(/\b(assert(?:_eq|_ne)?)!(?=\()/g, '$1_').replace(/\bvec!(?=\[)/g, '    ');
}

function isTooDeep(node: Node, depth = 0): boolean {
  return (
    depth + node.descendantCount > DEEPEST &&
    (depth > DEEPEST || node.namedChildren.some((kid) => kid && isTooDeep(kid, depth + 1)))
  );
}

function copy(root: Node, query: Query, text: string): Syntax {
  const captures = new Map<number, string[]>();
  // Where two patterns give a node its kind, the later one counts.
  for (const match of query.matches(root).sort((a, b) => a.patternIndex - b.patternIndex))
    for (const { node, name } of match.captures) captures.set(node.id, [...(captures.get(node.id) ?? []), name]);
  const cursor = root.walk();

  const visit = (): Syntax[] => {
    const { nodeType, startIndex: start, endIndex: end } = cursor;
    const names = captures.get(cursor.nodeId) ?? [];
    if (names.includes('ignore') || (names.length === 0 && nodeType.endsWith('comment'))) return [];
    const type =
      names.findLast((name) => name.startsWith('is.'))?.slice(3) ?? (cursor.nodeIsNamed ? nodeType : 'token');
    const tags = names.length > 0 ? new Set(names as Tag[]) : NO_TAGS;
    const node: Syntax = { type, token: '', kids: [], tags, source: text.slice(start, end), start };

    if (/^(?:string|member|text)$|comment$/.test(type) || !cursor.gotoFirstChild())
      return normalised({ ...node, token: tokenOf(node) });
    do node.kids.push(...visit());
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return normalised({ ...node, kids: node.kids.filter((kid, index) => isSignificant(kid, index, node)) });
  };
  const [tree] = visit();
  cursor.delete();
  return tree as Syntax;
}

function tokenOf({ type, source }: Syntax): string {
  if (type === 'block') return '';
  if (type === 'number') return source.toLowerCase().replace(/_|(?<=^\d+\.\d*)0+$|^0(?=\.)/g, '');
  const [, prefix = '', , content] = /^([a-z]{0,2})("""|'''|["'`])(.*)\2$/is.exec(source) ?? [];
  if (content === undefined || type === 'text') return source;
  const letters = prefix.toLowerCase().replace('rb', 'br');
  const kind = letters.replace(content.includes('\\') ? /[uf]/g : /[ufr]/g, '');
  return (kind && `${kind}'`) + (kind.includes('r') ? content : content.replace(ESCAPE, unescaped));
}

function unescaped(sequence: string, quote?: string, ...codes: (string | undefined)[]): string {
  const code = codes.slice(0, 2).find(Boolean);
  return quote ?? (code ? String.fromCharCode(Number.parseInt(code, 16)) : sequence);
}

/** Punctuation says nothing that the tree does not, except in `[, a]` and `[a; b]`. */
function isSignificant({ type, token }: Syntax, index: number, parent: Syntax): boolean {
  if (type !== 'token' || !PUNCTUATION.has(token)) return true;
  const previous = parent.kids[index - 1];
  if (token === ',') return previous?.type === 'token' && '[,'.includes(previous.token);
  return token === ';' && parent.type !== 'block' && index < parent.kids.length - 1 && !is(parent, 'unwrap');
}

function normalised(node: Syntax): Syntax[] {
  const { type, kids, tags } = node;
  const [only] = kids;
  if (is(node, 'unwrap')) {
    if (!only || kids.length > 1) return is(node, 'body') ? [around(node, 'block', kids)] : kids;
    const merged = [...tags, ...only.tags].filter((tag) => tag !== 'unwrap');
    return normalised({ ...only, tags: new Set(merged) });
  }
  if (type === 'block') return [{ ...node, kids: withMarksInside(kids) }];
  if (is(node, 'body', 'result')) {
    const inner = { ...node, tags: new Set([...tags].filter((tag) => tag !== 'body' && tag !== 'result')) };
    return [around(node, 'block', [is(node, 'result') ? around(node, 'return', [inner], 'leave') : inner])];
  }
  if (type === 'lambda' && only?.type === 'name')
    return [{ ...node, kids: [around(only, 'parameters', [only]), ...kids.slice(1)] }];
  if (type === 'shorthand') {
    const key = { ...node, type: 'member', tags: NO_TAGS };
    return [{ ...around(node, 'pair', [key, { ...key, type: 'name' }]), tags }];
  }
  if (type === 'format' && only?.type === 'string' && kids.slice(1).every((kid) => kid.type === 'name')) {
    // Rust's `"{}", a` is `"{a}"`.
    const names = kids.slice(1).map(({ token }) => token);
    const token = only.token.replace(/\{\{|\{(?=[:}])/g, (open) => (open === '{' ? `{${names.shift() ?? ''}` : open));
    if (names.length === 0) return [{ ...node, kids: [{ ...only, token }] }];
  }
  if (type === 'strings' && kids.every((kid) => kid.type === 'string'))
    return [{ ...node, type: 'string', token: kids.map(({ token }) => token).join(''), kids: [] }];
  return [node];
}

/** Some grammars put decorators and attributes before what they mark, and others inside it. */
function withMarksInside(statements: Syntax[]): Syntax[] {
  let marks: Syntax[] = [];
  return statements.flatMap((statement) => {
    if (is(statement, 'mark')) {
      marks.push(statement);
      return [];
    }
    const marked = marks.length > 0 ? { ...statement, kids: [...marks, ...statement.kids] } : statement;
    marks = [];
    return marked;
  });
}
