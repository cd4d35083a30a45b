import { printable } from '../../render/text.ts';
import type { ReviewResult } from '../result.ts';
import { renderMarkdown } from './markdown.ts';
import { headline, levelOf, listsOf, plainBody, shownLines } from './wording.ts';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };
/** GitHub drops a step summary of more than 1 MiB altogether. */
const SUMMARY_LIMIT_BYTES = 1_000_000;

/** Workflow commands, which GitHub shows as annotations beside the code. */
export function renderAnnotations(result: ReviewResult): string {
  const findings = result.findings.map((finding) => {
    const [line, endLine] = shownLines(finding);
    const title = `${finding.priority} ${finding.severity}: ${finding.title}`;
    return command(COMMANDS[levelOf(finding)], { file: finding.file, line, endLine, title }, plainBody(finding));
  });
  const level = result.verdict === 'inconclusive' ? 'warning' : 'notice';
  const lists = listsOf(result).map(([title, lines]) => command(level, { title }, lines.join('\n')));
  return [...findings, ...lists, headline(result)].join('\n');
}

export function renderStepSummary(result: ReviewResult): string {
  const whole = renderMarkdown(result);
  if (Buffer.byteLength(whole) <= SUMMARY_LIMIT_BYTES) return whole;
  return `## ${headline(result)}\n\nThe report is too long for a step summary. Save it with \`--output review.md\`.`;
}

function command(name: string, properties: Record<string, string | number>, message: string): string {
  const escaped = (text: string, marks: RegExp): string => printable(text).replace(marks, encodeURIComponent);
  const pairs = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%\n:,]/g)}`);
  return `::${name} ${pairs.join(',')}::${escaped(message, /[%\n]/g)}`;
}
