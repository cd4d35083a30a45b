import { outcomeOf } from '../../../base/outcome.ts';
import { redactSecrets } from '../../../base/secrets/index.ts';
import { type BoardRow, clock, MARKS, nameOf, stageOf, tally, tokenCount } from '../row.ts';
import type { Selection } from '../selection.ts';
import { type Content, html, type Markup } from './markup.ts';
import { jobSections, why } from './sections.ts';
import { STYLE } from './style.ts';

/** Every report starts so, which tells one from a file that must not be replaced. */
export const REPORT_START = '<!doctype html><!-- agy-gate report -->';

/** One page that loads nothing and runs nothing. */
export async function renderReport({ title, rows }: Selection): Promise<string> {
  const [summary, sections]: [Markup[], Markup[]] = [[], []];
  for (const [at, row] of rows.entries()) {
    summary.push(summaryRow({ ...row, title: await redactSecrets(row.title) }, at));
    sections.push(html`<section id="job-${at}"><h2>${nameOf(row)} ${badge(row)}</h2>
      ${row.id !== undefined && row.job && html`<p class="soft">${row.job}</p>`}${await bodyOf(row)}</section>\n`);
  }
  const counts = tally(rows).map(([state, count]) => `${count} ${state}`);
  const page = html`<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${STYLE}</style></head>
<body><h1>${title}</h1><p class="soft">${counts.join(', ') || 'No jobs'}</p>
<table><tr><th>Job</th><th>State</th><th class="number">Time</th><th class="number">Tokens</th><th class="task">Task</th></tr>
${summary}</table>
${sections}</body></html>`;
  return `${REPORT_START}\n${page.source}\n`;
}

/** A job that cannot be read is reported in its place, never instead of the rest. */
function bodyOf({ job, reasons = [] }: BoardRow): Promise<Content> {
  return job === undefined ? why(reasons) : jobSections(job).catch((error: unknown) => why(outcomeOf(error).reasons));
}

function badge(row: BoardRow): Markup {
  return html`<span class="state ${row.state}">${MARKS[row.state]} ${stageOf(row)}</span>`;
}

function summaryRow(row: BoardRow, at: number): Markup {
  return html`<tr><td><a href="#job-${at}">${nameOf(row)}</a></td><td>${badge(row)}</td>
    <td class="number">${clock(row)}</td><td class="number">${tokenCount(row.tokens)}</td><td class="task">${row.title}</td></tr>\n`;
}
