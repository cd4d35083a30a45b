import type { Syntax } from './syntax.ts';
import { matchAt } from './tokens.ts';
import type { Token } from './tree.ts';

const DEPTH: Record<string, number> = { '(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1 };

/** Puts braces around the blocks that `do` and `end`, or `#if` and `#endif`, enclose. A body starts on a new line. */
export function withImpliedBraces(tokens: Token[], text: string, { keywords }: Syntax): Token[] {
  if (!keywords) return tokens;
  const result: Token[] = [];
  const brace = (mark: string, at: number) =>
    result.push({ kind: 'mark', text: mark, start: at, end: at, implied: true });
  /** The brackets that are open in a header, while there is one. */
  let header: number | undefined;
  for (const token of tokens) {
    const is = (pattern: RegExp): boolean => token.kind === 'word' && matchAt(pattern, text, token.start) !== null;
    const [opens, closes] = [is(keywords.opens), is(keywords.closes)];
    if (header !== undefined && header <= 0 && token.indent !== undefined && !/^(?:do|then)$/.test(token.text)) {
      brace('{', token.start);
      header = undefined;
    }
    // A block that ends on the line of its header stays part of that statement.
    const endsBlock = closes && header === undefined;
    if (endsBlock) brace('}', token.start);
    if ((opens || !endsBlock) && !(token.text === ';' && header !== undefined)) result.push(token);
    if (opens || closes) header = opens ? 0 : undefined;
    else if (header !== undefined && token.kind === 'mark') header += DEPTH[token.text] ?? 0;
  }
  return result;
}
