import wrapAnsi from 'wrap-ansi';
import { colour } from '../../render/colour.ts';
import { capped, oneLine, printable, quoted } from '../../render/text.ts';
import type { ExcerptLine, ReviewFinding, ReviewResult } from '../result.ts';
import { detailsOf, headline, levelOf, listsOf, placeOf, reproductionOf, tagsOf } from './wording.ts';

const WIDEST = 110;
const LEVEL_COLOURS = { error: colour.red, warning: colour.yellow, note: colour.cyan };
const VERDICT_COLOURS = { approve: colour.green, request_changes: colour.red, inconclusive: colour.yellow };

export function renderTerminal(result: ReviewResult): string {
  return [
    ...(result.summary ? [`${colour.bold('Summary')}\n${prose(result.summary)}`] : []),
    ...result.findings.map(findingBlock),
    ...listsOf(result).map(([heading, lines]) => listBlock(heading, lines)),
    VERDICT_COLOURS[result.verdict](colour.bold(headline(result))),
  ].join('\n\n');
}

function findingBlock(finding: ReviewFinding): string {
  const label = LEVEL_COLOURS[levelOf(finding)](`${finding.priority} ${finding.severity}`);
  return [
    colour.bold(`${label}  ${oneLine(finding.title)}`),
    `  at ${oneLine(placeOf(finding))}  ${colour.dim(oneLine([...tagsOf(finding), finding.id].join(' · ')))}`,
    ...excerptLines(finding),
    prose([finding.problem, ...detailsOf(finding).map(([name, text]) => `${name}: ${text}`)].join('\n')),
    ...reproductionOf(finding).flatMap(({ lead, block, language }) => [
      `  ${oneLine(lead)}`,
      // A command is there to be copied.
      language === 'sh' ? `    ${oneLine(block)}` : quoted(block, '    '),
    ]),
  ].join('\n');
}

export function excerptLines(place: { excerpt: ExcerptLine[]; line: number; end_line: number }): string[] {
  const width = String(place.excerpt.at(-1)?.line).length;
  return place.excerpt.map(({ line, text }) => {
    const code = `${String(line).padStart(width)} │ ${printable(text)}`;
    return line >= place.line && line <= place.end_line ? `  > ${code}` : colour.dim(`    ${code}`);
  });
}

export function listBlock(heading: string, lines: string[]): string {
  return [colour.bold(heading), ...capped(lines, 50).map((line) => `  - ${oneLine(line)}`)].join('\n');
}

export function prose(text: string): string {
  return quoted(
    wrapAnsi(printable(text.trim()), Math.min(process.stdout.columns || WIDEST, WIDEST) - 4, { trim: false }),
  );
}
