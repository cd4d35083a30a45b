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

/** One instance of the WebAssembly module, with all that lives in its memory. */
interface Instance {
  treeSitter: Promise<TreeSitter>;
  languages: Map<Grammar, Promise<Language>>;
  queries: Map<string, Query>;
}

let current: Instance | undefined;

export function grammarOf(path: string): Grammar | undefined {
  const extension = extname(path).toLowerCase();
  return (Object.keys(EXTENSIONS) as Grammar[]).find((grammar) => EXTENSIONS[grammar].includes(extension));
}

/**
 * Gives what `read` makes of the syntax tree, whose nodes are freed when it returns. `compile` compiles a query once for
 * each process. Text that is too long, or that overflows the parser's stack, gives nothing.
 */
export async function readSyntax<T>(
  grammar: Grammar,
  text: string,
  read: (root: Node, compile: (source: string) => Query) => T,
): Promise<T | undefined> {
  if (text.length > PARSE_LIMIT) return undefined;
  current ??= { treeSitter: loadTreeSitter(), languages: new Map(), queries: new Map() };
  const instance = current;
  const [{ Parser, Query }, language] = await Promise.all([instance.treeSitter, languageOf(grammar, instance)]);
  if (instance !== current) return readSyntax(grammar, text, read);
  const compile = (source: string): Query => {
    const query = instance.queries.get(grammar + source) ?? new Query(language, source);
    instance.queries.set(grammar + source, query);
    return query;
  };
  try {
    const parser = new Parser().setLanguage(language);
    const tree = parser.parse(text);
    const result = tree ? read(tree.rootNode, compile) : undefined;
    tree?.delete();
    parser.delete();
    return result;
  } catch (error) {
    // An overflow leaves the module's memory corrupt, so the next text gets a new instance.
    current = undefined;
    if (error instanceof Error && /^(?:Runtime|Range)Error$/.test(error.name)) return undefined;
    throw error;
  }
}

function languageOf(grammar: Grammar, { treeSitter, languages }: Instance): Promise<Language> {
  const wasm = (): string =>
    createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  const language = languages.get(grammar) ?? treeSitter.then(({ Language }) => Language.load(wasm()));
  languages.set(grammar, language);
  return language;
}

async function loadTreeSitter(): Promise<TreeSitter> {
  // V8 would spend a second optimising a grammar's lexer, and wait for that before the process may end.
  setFlagsFromString('--no-wasm-dynamic-tiering');
  setFlagsFromString('--no-wasm-tier-up');
  const require = createRequire(import.meta.url);
  delete require.cache[require.resolve('@vscode/tree-sitter-wasm')];
  const module = require('@vscode/tree-sitter-wasm') as TreeSitter;
  await module.Parser.init();
  return module;
}
