import { GUESSING_RULES, patternSpans, type Span } from './patterns.ts';
import { presetScanner } from './preset.ts';

export interface Secret {
  line: number;
  rule: string;
}

export const REDACTED = '[REDACTED]';

/** Where a text holds recognised secrets. With a `path`, unquoted values in settings files count too. */
export async function findSecrets(text: string, path = ''): Promise<Secret[]> {
  let line = 1;
  let newline = text.indexOf('\n');
  return (await secretSpans(text, path)).map(({ start, rule }) => {
    for (; newline !== -1 && newline < start; newline = text.indexOf('\n', newline + 1)) line++;
    return { line, rule };
  });
}

/** The text with each recognised secret replaced by `[REDACTED]`. Every line keeps its number. */
export async function redactSecrets(text: string, path = '', markOf = (_secret: string) => REDACTED): Promise<string> {
  let redacted = '';
  let at = 0;
  for (const { start, end, rule } of await secretSpans(text, path)) {
    // Only the runs of a key's body go, so that the quotes and escapes of the code around them stay.
    const parts = rule === 'private-key' ? /(?<!\\)[A-Za-z0-9+/][A-Za-z0-9+/=]+/g : /[^\r\n]+/g;
    redacted += text.slice(at, start) + text.slice(start, end).replace(parts, (secret) => markOf(secret));
    at = end;
  }
  return redacted + text.slice(at);
}

/** Whether a rule goes by a name or a position rather than by a vendor's format. */
export function isGuessingRule(rule: string): boolean {
  return GUESSING_RULES.includes(rule);
}

/** In order and apart. Overlapping spans are joined, under the rule that is surer of itself. */
async function secretSpans(text: string, path: string): Promise<Span[]> {
  const spans = [...(await presetScanner())(text), ...patternSpans(text, path)].sort((a, b) => a.start - b.start);
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (!last || span.start >= last.end) {
      joined.push(span);
    } else {
      last.end = Math.max(last.end, span.end);
      if (isGuessingRule(last.rule)) last.rule = span.rule;
    }
  }
  return joined;
}
