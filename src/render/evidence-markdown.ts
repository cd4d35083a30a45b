import type { Reason } from '../../base/outcome.ts';
import { evidenceRows } from './evidence.ts';
import type { Report } from './judgement.ts';
import type { Row } from './layout.ts';
import { markdownList, markdownText } from './markdown.ts';
import { withoutHolds } from './reasons.ts';

/** The evidence, reasons, holds and notes of a report, for a pull request or a step summary. */
export function evidenceMarkdown(report: Report): string {
  const lines = (reasons: Reason[]): string[] =>
    reasons.map(({ path, message }) => (path ? `${path}: ${message}` : message));
  const rows: Row[] = [
    ...evidenceRows(report),
    ['Why', lines(withoutHolds(report))],
    ['Held', lines(report.holds ?? [])],
    [`Approved by ${markdownText(report.approval?.by ?? '')}`, lines(report.approval?.holds ?? [])],
    ['Notes', report.notes ?? []],
  ];
  return rows
    .flatMap(([label, items]) => (items.length > 0 ? `**${label}**\n\n${markdownList(items)}` : []))
    .join('\n\n');
}
