import * as z from 'zod';
import { markdownText } from '../../render/markdown.ts';
import { words } from '../request.ts';
import { publicSources, SourceSchema } from './sources.ts';

export const ReportSchema = z.object({
  summary: words.describe('The answer, in one paragraph of plain text.'),
  findings: z.array(
    z.object({
      claim: words.describe('One fact, in plain text.'),
      sources: z.array(z.string()).describe('The URLs of the pages that state it.'),
    }),
  ),
  disagreements: z.array(z.string()).describe('Where the sources contradict each other.'),
  caveats: z.array(z.string()).describe('What is uncertain, dated or was not found.'),
  sources: z.array(SourceSchema).describe('Every page that a finding cites.'),
});

export type Report = z.infer<typeof ReportSchema>;

export interface SourcedReport extends Report {
  /** Claims that cite no public page. They are not among the findings. */
  unsourced: string[];
}

export function separateUnsourced(report: Report): SourcedReport {
  const cited = report.findings.map(({ claim, sources }) => ({
    claim,
    pages: publicSources(sources.map((url) => ({ title: '', url }))),
  }));
  return {
    ...report,
    findings: cited.flatMap(({ claim, pages }) =>
      pages.length > 0 ? { claim, sources: pages.map(({ url }) => url) } : [],
    ),
    unsourced: cited.filter(({ pages }) => pages.length === 0).map(({ claim }) => claim),
    sources: publicSources([...report.sources, ...cited.flatMap(({ pages }) => pages)]),
  };
}

export function reportMarkdown({
  summary,
  findings,
  unsourced,
  disagreements,
  caveats,
  sources,
}: SourcedReport): string {
  const bullet = (text: string): string => `- ${markdownText(text)}`;
  const mark = (url: string): string => `[${sources.findIndex((source) => source.url === url) + 1}]`;
  const sections = {
    Summary: [markdownText(summary)],
    Findings: findings.map((finding) => [bullet(finding.claim), ...finding.sources.map(mark)].join(' ')),
    'Claims without a source': unsourced.map(bullet),
    Disagreements: disagreements.map(bullet),
    Caveats: caveats.map(bullet),
    Sources: sources.map(
      ({ title, url }, index) => `${index + 1}. ${title === url ? '' : `${markdownText(title)} `}<${url}>`,
    ),
  };
  return Object.entries(sections)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `## ${title}\n\n${lines.join('\n')}`)
    .join('\n\n');
}
