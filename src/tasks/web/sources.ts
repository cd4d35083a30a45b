import * as z from 'zod';
import { Exit, type Outcome } from '../../../base/outcome.ts';
import { objectionTo } from './address.ts';

export const SourceSchema = z.object({ title: z.string(), url: z.string() });
export type Source = z.infer<typeof SourceSchema>;

export const NO_SOURCES: Outcome = {
  exit: Exit.inconclusive,
  reasons: [{ code: 'no_sources', message: 'The answer cites no public web page, so it may come from memory.' }],
};

/** Each public page once, under the first title given for it. */
export function publicSources(sources: Source[]): Source[] {
  const found = new Map<string, Source>();
  for (const { title, url } of sources) {
    if (objectionTo(url)) continue;
    const { href } = new URL(url);
    if (!found.has(href)) found.set(href, { title: title.trim() || href, url: href });
  }
  return [...found.values()];
}

/** The pages that a Markdown answer links to. A URL in its code is an example, not a source. */
export async function sourcesIn(markdown: string): Promise<Source[]> {
  const { excessOf, nodesOf, parseMarkdown, proseOf } = await import('../markdown.ts');
  if (excessOf(markdown)) return [];
  const links = nodesOf(parseMarkdown(markdown)).filter((node) => node.type === 'link' || node.type === 'definition');
  return publicSources(links.map((link) => ({ title: proseOf(link), url: link.url })));
}
