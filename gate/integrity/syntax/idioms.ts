import { readFileSync } from 'node:fs';
import { packageFile } from '../../../base/package.ts';
import { type Grammar, grammarOf } from '../../../base/syntax.ts';
import { parse } from './parse.ts';
import { asTemplate } from './templates.ts';
import { bodyOf, keyOf, type Syntax } from './tree.ts';

// Well-known ways to say the same thing, undone. idioms/README.md explains the lines.

export type Idiom = [from: Syntax, to: Syntax];
type Bindings = Map<string, Syntax[]>;

interface Language {
  file: string;
  /** What makes statements of the lines, and a program of those. */
  end: string;
  opening?: string;
}

const JAVASCRIPT: Language = { file: 'javascript', end: ';' };
const LANGUAGES: Partial<Record<Grammar, Language>> = {
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  python: { file: 'python', end: '' },
  go: { file: 'go', end: '', opening: 'func f() {' },
  rust: { file: 'rust', end: ';', opening: 'fn f() {' },
  java: { file: 'java', end: ';' },
};

/** One idiom may lead to another, and `nil != nil` would be turned round for ever. */
const MOST_STEPS = 6;
const VARIABLE = /^_(?:[A-Z]|STR|NUM|REST)$/;
const TYPES: Record<string, string> = { _STR: 'string', _NUM: 'number' };

/** The idioms of this file's language. */
export async function idiomsFor(path: string): Promise<Idiom[]> {
  const grammar = grammarOf(path);
  const language = grammar && LANGUAGES[grammar];
  if (!language) return [];
  const { file, end, opening } = language;
  const sides = readFileSync(packageFile(`gate/integrity/syntax/idioms/${file}.txt`), 'utf8')
    .split('\n')
    .flatMap((line) => (/^(?:#|$)/.test(line) ? [] : line.split('  ==>  ')));
  const code = sides.map((side) => `${side}${end}\n`).join('');
  const parsed = await parse(path, opening ? `${opening}\n${code}}\n` : code);
  const statements = parsed?.sound ? bodyOf(opening ? (parsed.root.kids[0] as Syntax) : parsed.root)?.kids : [];
  if (statements?.length !== sides.length) throw new Error(`The idioms of ${file} are not a statement on each side.`);
  return statements.flatMap((from, at): Idiom[] => (at % 2 === 0 ? [[from, statements[at + 1] as Syntax]] : []));
}

/** The tree with each idiom in its plainest form, from the leaves up. */
export function inPlainWords(tree: Syntax, idioms: Idiom[]): Syntax {
  const reworded = (node: Syntax, steps: number): Syntax => {
    for (const [from, to] of steps < MOST_STEPS ? idioms : []) {
      const bindings: Bindings = new Map();
      if (!matches(from, node, bindings)) continue;
      const [now = node] = filled(to, bindings, steps + 1);
      // What is left of `_ = f()` declares nothing.
      const own = [...now.tags].filter((tag) => tag !== 'value');
      const inherited = [...node.tags].filter((tag) => tag !== 'declaration');
      return { ...now, source: node.source, tags: new Set([...own, ...inherited]) };
    }
    return asTemplate(node);
  };
  const filled = (pattern: Syntax, bindings: Bindings, steps: number): Syntax[] => {
    const bound = isVariable(pattern) ? bindings.get(pattern.token) : undefined;
    // What was a member may now be a name, and the reverse.
    if (bound && pattern.token === '_M') return bound.map((node) => ({ ...node, type: pattern.type }));
    return (
      bound ?? [reworded({ ...pattern, kids: pattern.kids.flatMap((kid) => filled(kid, bindings, steps)) }, steps)]
    );
  };
  const visit = (node: Syntax): Syntax => reworded({ ...node, kids: node.kids.map(visit) }, 0);
  return visit(tree);
}

function isVariable({ type, token }: Syntax): boolean {
  return (type === 'name' || type === 'member') && VARIABLE.test(token);
}

function matches(pattern: Syntax, node: Syntax, bindings: Bindings): boolean {
  if (isVariable(pattern)) {
    const fits = node.type === (TYPES[pattern.token] ?? node.type) && !/^(?:token|pair)$|splat|spread/.test(node.type);
    return fits && binds(pattern.token, [node], bindings);
  }
  if (pattern.type !== node.type || pattern.token !== node.token) return false;
  const hasRest = pattern.kids.at(-1)?.token === '_REST';
  const fixed = hasRest ? pattern.kids.slice(0, -1) : pattern.kids;
  return (
    (hasRest ? node.kids.length >= fixed.length : node.kids.length === fixed.length) &&
    fixed.every((kid, at) => matches(kid, node.kids[at] as Syntax, bindings)) &&
    (!hasRest || binds('_REST', node.kids.slice(fixed.length), bindings))
  );
}

function binds(variable: string, nodes: Syntax[], bindings: Bindings): boolean {
  const earlier = bindings.get(variable);
  bindings.set(variable, earlier ?? nodes);
  return earlier === undefined || earlier.map(keyOf).join() === nodes.map(keyOf).join();
}
