import { colour } from '../../render/colour.ts';
import { markdownCode, markdownText } from '../../render/markdown.ts';
import { oneLine, plural } from '../../render/text.ts';
import { markdownExcerpt, markdownList } from '../render/markdown.ts';
import { excerptLines, listBlock, prose } from '../render/terminal.ts';
import { placeOf } from '../render/wording.ts';
import type { ExploreResult } from './run.ts';

export function renderExploration(result: ExploreResult): string {
  return [
    ...(result.answer ? [`${colour.bold('Answer')}\n${prose(result.answer)}`] : []),
    ...result.claims.map((claim) =>
      [colour.bold(`- ${oneLine(claim.claim)}`), `  at ${oneLine(placeOf(claim))}`, ...excerptLines(claim)].join('\n'),
    ),
    ...listsOf(result).map(([heading, lines]) => listBlock(heading, lines)),
    (result.verdict === 'answered' ? colour.green : colour.yellow)(colour.bold(headline(result))),
  ].join('\n\n');
}

export function renderExplorationMarkdown(result: ExploreResult): string {
  return [
    `## ${headline(result)}`,
    ...result.answer.split(/\n+/).filter(Boolean).map(markdownText),
    ...result.claims.flatMap((claim) => [
      `**${markdownText(claim.claim)}** ${markdownCode(placeOf(claim))}`,
      markdownExcerpt(claim),
    ]),
    ...listsOf(result).flatMap(([heading, lines]) => markdownList(heading, lines)),
  ].join('\n\n');
}

function headline({ verdict, claims, rejected }: ExploreResult): string {
  const counts = `${plural(claims.length, 'grounded claim')}${rejected.length > 0 ? `, ${rejected.length} rejected` : ''}`;
  return `${verdict === 'answered' ? 'Answered' : 'Inconclusive'}: ${counts}`;
}

function listsOf({ rejected, open_questions, reasons, notes }: ExploreResult): [string, string[]][] {
  const lists: [string, string[]][] = [
    ['Rejected', rejected.map((each) => `${placeOf(each)} "${each.claim}". ${each.message}`)],
    ['Open questions', open_questions],
    ['Problems', reasons.filter(({ code }) => code !== 'claim_rejected').map(({ message }) => message)],
    ['Notes', notes],
  ];
  return lists.filter(([, lines]) => lines.length > 0);
}
