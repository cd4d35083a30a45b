import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Language, Node, Query } from '@vscode/tree-sitter-wasm';

export type { Node, Query };

type TreeSitter = typeof import('@vscode/tree-sitter-wasm');

/** Each grammar, named as its `tree-sitter-*.wasm` file is, with the extensions that it reads. */
const EXTENSIONS = {
  javascript: ['.js', '.jsx', '.mjs', '.cjs'],
  typescript: ['.ts', '.mts', '.cts'],
  tsx: ['.tsx'],
  python: ['.py', '.pyi'],
  go: ['.go'],
  rust: ['.rs'],
  java: ['.java'],
  'c-sharp': ['.cs'],
  php: ['.php'],
  ruby: ['.rb'],
  cpp: ['.c', '.h', '.cc', '.cpp', '.cxx', '.hpp'],
  bash: ['.sh', '.bash'],
};

export type Grammar = keyof typeof EXTENSIONS;

/** Longer text is generated or is data, and would take seconds to parse. */
const PARSE_LIMIT = 2_000_000;

const languages = new Map<Grammar, Promise<Language>>();
const queries = new Map<string, Promise<Query>>();
let treeSitter: Promise<TreeSitter> | undefined;

export function grammarOf(path: string): Grammar | undefined {
  const extension = extname(path).toLowerCase();
  return (Object.keys(EXTENSIONS) as Grammar[]).find((grammar) => EXTENSIONS[grammar].includes(extension));
}

/** Gives what `read` makes of the syntax tree, whose nodes are freed when it returns. Too long a text gives nothing. */
export async function readSyntax<T>(grammar: Grammar, text: string, read: (root: Node) => T): Promise<T | undefined> {
  if (text.length > PARSE_LIMIT) return undefined;
  const [{ Parser }, language] = await Promise.all([loadTreeSitter(), languageOf(grammar)]);
  const parser = new Parser().setLanguage(language);
  const tree = parser.parse(text);
  try {
    return tree ? read(tree.rootNode) : undefined;
  } finally {
    tree?.delete();
    parser.delete();
  }
}

/** A query is compiled once for each process. */
export function compileQuery(grammar: Grammar, source: string): Promise<Query> {
  const key = `${grammar}\n${source}`;
  const query =
    queries.get(key) ??
    Promise.all([loadTreeSitter(), languageOf(grammar)]).then(([{ Query }, language]) => new Query(language, source));
  queries.set(key, query);
  return query;
}

function languageOf(grammar: Grammar): Promise<Language> {
  const wasm = (): string =>
    createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  const language = languages.get(grammar) ?? loadTreeSitter().then(({ Language }) => Language.load(wasm()));
  languages.set(grammar, language);
  return language;
}

function loadTreeSitter(): Promise<TreeSitter> {
  treeSitter ??= (async () => {
    // V8 would spend a second optimising a grammar's lexer, and wait for that before the process may end.
    setFlagsFromString('--no-wasm-dynamic-tiering');
    setFlagsFromString('--no-wasm-tier-up');
    const module = createRequire(import.meta.url)('@vscode/tree-sitter-wasm') as TreeSitter;
    await module.Parser.init();
    return module;
  })();
  return treeSitter;
}
