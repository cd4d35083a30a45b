import type { Span } from './patterns.ts';

/**
 * `patterns.ts` covers the first five with exact ranges, where secretlint's miss part of the secret or take its
 * neighbours too. The last obeys `secretlint-disable` comments, which would let any file opt out.
 */
const LEFT_OUT = ['aws', 'gcp', 'basicauth', 'database-connection-string', 'privatekey', 'filter-comments'];

type Scanner = (text: string) => Span[];
let scanner: Promise<Scanner> | undefined;

/** Finds the vendor tokens that secretlint's recommended preset knows. */
export function presetScanner(): Promise<Scanner> {
  scanner ??= load();
  return scanner;
}

/** The rules are run directly: secretlint's core keeps a profile of every call, which makes many files quadratic. */
async function load(): Promise<Scanner> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  let spans: Span[] = [];
  const handlers = rules.flatMap(({ meta, create }) => {
    const rule = meta.id.replace('@secretlint/secretlint-rule-', '');
    if (LEFT_OUT.includes(rule)) return [];
    const context = {
      createTranslator: () => () => undefined,
      report: ({ range: [start, end] }: { range: [number, number] }) => spans.push({ start, end, rule }),
    };
    return create(context as never, {}).file ?? [];
  });
  return (content) => {
    spans = [];
    for (const handler of handlers) void handler({ content } as never);
    return spans;
  };
}
