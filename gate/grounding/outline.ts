import { STRINGS, withoutComments } from './comments.ts';
import type { SourceText } from './source-text.ts';

/** A line that starts a statement, or a part of one where brackets make the blocks. */
export interface OutlineLine {
  line: number;
  indent: number;
  text: string;
  /** The nearest line above that is indented less. */
  parent?: OutlineLine;
}

const PYTHON = /\.pyi?$/;
const PYTHON_TOKENS = new RegExp(String.raw`${STRINGS}|\\\r?\n|[()[\]{}\n]`, 'gu');
/** The end of a long signature, or a brace on a line of its own: the block still belongs to the line before. */
const CONTINUATION = /^(?:[)>].*[{:]|\{|where\b.*|#\s*(?:if|el|endif|pragma).*|(?:public|private|protected):)$/;

const known = new WeakMap<SourceText, Map<number, OutlineLine>>();

/** How the lines of a file nest, by their indentation. Blank lines and comments are not in it. */
export function outlineOf(path: string, source: SourceText): Map<number, OutlineLine> {
  const outline = known.get(source) ?? readOutline(path, withoutComments(path, source).code.text);
  known.set(source, outline);
  return outline;
}

/** The line itself, and then each that encloses it. */
export function lineage(line: OutlineLine | undefined): OutlineLine[] {
  const lines: OutlineLine[] = [];
  for (let each = line; each; each = each.parent) lines.push(each);
  return lines;
}

export function widthOf(indentation: string): number {
  return indentation.replaceAll('\t', '    ').length;
}

function readOutline(path: string, code: string): Map<number, OutlineLine> {
  const outline = new Map<number, OutlineLine>();
  const starts = PYTHON.test(path) ? statementStarts(code) : undefined;
  let last: OutlineLine | undefined;
  for (const [at, whole] of code.split('\n').entries()) {
    const text = whole.trim().slice(0, 300);
    if (text === '' || starts?.has(at + 1) === false || CONTINUATION.test(text)) continue;
    const indent = widthOf(whole.slice(0, whole.search(/\S/)));
    while (last && last.indent >= indent) last = last.parent;
    last = { line: at + 1, indent, text, parent: last };
    outline.set(at + 1, last);
  }
  return outline;
}

/** Within brackets and strings, Python's indentation means nothing. */
function statementStarts(code: string): Set<number> {
  const starts = new Set([1]);
  let [line, depth] = [1, 0];
  for (const [token] of code.matchAll(PYTHON_TOKENS)) {
    line += token.split('\n').length - 1;
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth = Math.max(0, depth - 1);
    else if (token === '\n' && depth === 0) starts.add(line);
  }
  return starts;
}
