import type { Syntax } from './syntax.ts';
import type { Token } from './tree.ts';

const SPACE = /(?:\s|\\\n){1,4096}/y;
const WORD = /\d[\w]*(?:\.\d\w*)?|[\p{L}_$][\p{L}\p{N}_$]*/uy;
const OPERATOR = /\.\.\.|[=!]==?|[<>:+\-*/%|&]=|=>|->|::|&&|\|\||\?\?|\?\.|\+\+|--|./sy;
const REGEX_LITERAL = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,200}\]){1,500}\/[a-z]*/y;
const INTERPOLATION = /\$\{[^{}`]{1,300}\}/g;

export function matchAt(pattern: RegExp | undefined, text: string, start: number): RegExpExecArray | null {
  if (!pattern) return null;
  pattern.lastIndex = start;
  return pattern.exec(text);
}

/** The tokens of `text`, without comments. It accepts anything: what it does not know is punctuation. */
export function tokenize(text: string, syntax: Syntax): Token[] {
  const tokens: Token[] = [];
  const strings = new StringScanner(text, syntax);
  let indent: number | undefined = 0;
  /** The body of a here-document, which is read with its opening and passed over when its line ends. */
  let body: { start: number; end: number } | undefined;
  for (let start = 0; start < text.length; ) {
    if (body && start >= body.start) [start, body, indent] = [Math.max(start, body.end), undefined, undefined];
    if (start >= text.length) break;
    const space = matchAt(SPACE, text, start)?.[0];
    const comment = space ? undefined : matchAt(syntax.comment, text, start)?.[0];
    if (space) {
      const lineEnd = space.replaceAll('\\\n', '  ').lastIndexOf('\n');
      if (lineEnd >= 0) indent = space.length - lineEnd - 1;
      start += space.length;
    } else if (comment && !matchAt(syntax.directive, text, start)) {
      start = endOfComment(text, start, comment, syntax);
    } else {
      const heredoc = matchAt(syntax.heredoc, text, start);
      const { rest = '', body: lines = '' } = heredoc?.groups ?? {};
      const end = start + (heredoc?.[0].length ?? 0);
      if (heredoc) body = { start: end + rest.length, end: end + rest.length + lines.length };
      const piece: Piece = heredoc
        ? { kind: 'string', text: `"${lines}"`, end }
        : (strings.at(start) ?? plainToken(text, start, syntax, tokens.at(-1)));
      tokens.push({ kind: piece.kind, text: piece.text, start, end: piece.end, indent });
      start = piece.end;
      indent = undefined;
    }
  }
  return tokens;
}

type Piece = Pick<Token, 'kind' | 'text' | 'end'>;

function plainToken(text: string, start: number, syntax: Syntax, previous?: Token): Piece {
  const piece = (kind: Token['kind'], match: string): Piece => ({ kind, text: match, end: start + match.length });
  const word = matchAt(WORD, text, start)?.[0];
  for (const [spelling, synonym] of (word && syntax.synonyms) || []) {
    const old = matchAt(spelling, text, start)?.[0];
    if (old) return { ...piece('word', old), text: synonym };
  }
  if (word) return piece('word', /^\d/.test(word) ? word.toLowerCase() : word);
  const directive = matchAt(syntax.directive, text, start)?.[0];
  if (directive) return { ...piece('word', directive), text: directive.replace(/\s+/g, ' ').trim() };
  const literal = matchAt(
    syntax.ecmascript && expectsValue(previous) ? REGEX_LITERAL : syntax.literal,
    text,
    start,
  )?.[0];
  return literal ? piece('string', literal) : piece('mark', matchAt(OPERATOR, text, start)?.[0] ?? ' ');
}

function expectsValue(previous?: Token): boolean {
  if (previous?.kind === 'mark') return !/^(?:[)\]}<]|\+\+|--)$/.test(previous.text);
  return !previous || /^(?:return|case|typeof)$/.test(previous.text);
}

function endOfComment(text: string, start: number, opening: string, syntax: Syntax): number {
  if (opening !== '/*') {
    const lineEnd = text.indexOf('\n', start + opening.length);
    return lineEnd < 0 ? text.length : lineEnd;
  }
  const edges = syntax.nestedComments ? /\/\*|\*\//g : /\*\//g;
  edges.lastIndex = start + 2;
  for (let depth = 1; depth > 0; ) {
    const edge = edges.exec(text);
    if (!edge) return text.length;
    depth += edge[0] === '/*' ? 1 : -1;
  }
  return edges.lastIndex;
}

/** Formatters choose the quotes, spaces and trailing commas of the code inside a template too. */
function withoutLayout(code: string): string {
  return code.replace(/(["'])(.*?)\1|,(?=\s*[)\]])|\s+/g, (_, quote, text) => (quote ? `"${text}"` : ''));
}

class StringScanner {
  readonly #text: string;
  readonly #syntax: Syntax;
  /** How far each quote is known to stay open, so that a run of stray quotes is scanned once. */
  readonly #unclosed = new Map<string, number>();

  constructor(text: string, syntax: Syntax) {
    this.#text = text;
    this.#syntax = syntax;
  }

  /** The string that starts here, spelt the same whichever quotes it had. */
  at(start: number): Piece | undefined {
    const [opening, prefix = '', quote = ''] = matchAt(this.#syntax.quote, this.#text, start) ?? [];
    if (!opening || start < (this.#unclosed.get(quote) ?? 0)) return undefined;
    const closer = quote + prefix.replace(/[^#]/g, '');
    const close = this.#find(closer, start + opening.length, this.#syntax.raw?.test(opening) ?? false);
    if (!this.#text.startsWith(closer, close)) {
      this.#unclosed.set(quote, close);
      return undefined;
    }
    const written = this.#text.slice(start + opening.length, close).replace(/\\(["'`])/g, '$1');
    const content = this.#syntax.ecmascript && quote === '`' ? written.replace(INTERPOLATION, withoutLayout) : written;
    return {
      kind: 'string',
      text: `${prefix.toLowerCase().replace(/[u#]/g, '')}"${content}"`,
      end: close + closer.length,
    };
  }

  /** Where the string closes, or where the search for its end stops. */
  #find(closer: string, from: number, raw: boolean): number {
    const text = this.#text;
    const multiline = this.#syntax.multiline.test(closer);
    const template = this.#syntax.ecmascript && closer === '`';
    let at = from;
    for (let braces = 0; at < text.length; at++) {
      if (text[at] === '\\' && !raw) at++;
      else if (template && text[at] === '{' && (braces > 0 || text[at - 1] === '$')) braces++;
      else if (braces > 0) braces -= Number(text[at] === '}');
      else if (text.startsWith(closer, at) || (text[at] === '\n' && !multiline)) break;
    }
    return at;
  }
}
