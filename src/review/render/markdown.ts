import { extname } from 'node:path';
import { markdownBlock, markdownCode, markdownText } from '../../render/markdown.ts';
import type { ExcerptLine, ReviewFinding, ReviewResult } from '../result.ts';
import { detailsOf, headline, listsOf, placeOf, reproductionOf, tagsOf } from './wording.ts';

export function renderMarkdown(result: ReviewResult): string {
  return [
    `## ${headline(result)}`,
    ...(result.target ? [`Target: ${markdownText(result.target)}`] : []),
    ...(result.summary ? [markdownText(result.summary)] : []),
    ...result.findings.flatMap(findingBlocks),
    ...listsOf(result).flatMap(([heading, lines]) => markdownList(heading, lines)),
  ].join('\n\n');
}

export function findingBlocks(finding: ReviewFinding): string[] {
  return [
    `### ${finding.priority} ${finding.severity}: ${markdownText(finding.title)}`,
    [markdownCode(placeOf(finding)), ...tagsOf(finding).map(markdownText), markdownCode(finding.id)].join(' · '),
    ...(finding.excerpt.length > 0 ? [markdownExcerpt(finding)] : []),
    markdownText(finding.problem),
    ...detailsOf(finding).map(([label, text]) => `**${label}:** ${markdownText(text)}`),
    ...reproductionOf(finding).flatMap(({ lead, block, language }) => [
      markdownText(lead),
      markdownBlock(block, language),
    ]),
  ];
}

export function markdownExcerpt({ file, excerpt }: { file: string; excerpt: ExcerptLine[] }): string {
  return markdownBlock(excerpt.map(({ text }) => text).join('\n'), /^\.(\w+)$/.exec(extname(file))?.[1]);
}

export function markdownList(heading: string, lines: string[]): string[] {
  return [`### ${heading}`, lines.map((line) => `- ${markdownText(line)}`).join('\n')];
}
