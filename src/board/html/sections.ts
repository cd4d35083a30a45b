import { stripVTControlCharacters } from 'node:util';
import prettyMs from 'pretty-ms';
import type { Reason } from '../../../base/outcome.ts';
import { succeeded } from '../../../base/process/shell.ts';
import { redactSecrets } from '../../../base/secrets/index.ts';
import { candidateOf, patchOf } from '../../edit/candidate.ts';
import type { EditPlan } from '../../edit/plan.ts';
import type { EditResult } from '../../edit/result.ts';
import type { Attempt } from '../../edit/state.ts';
import { jobResult } from '../../job/status.ts';
import { readPlan } from '../../job/store.ts';
import { renderResult } from '../../kinds/render.ts';
import { evidenceRows } from '../../render/evidence.ts';
import { type Mark, markedLines } from '../../render/probes.ts';
import { withoutHolds } from '../../render/reasons.ts';
import { lastLines, plural } from '../../render/text.ts';
import type { ExploreResult } from '../../review/explore/run.ts';
import type { ExcerptLine, ReviewResult } from '../../review/result.ts';
import { type Content, html, type Markup } from './markup.ts';

const DIFF_LIMIT_BYTES = 200_000;
const OPEN_DIFF_LINES = 200;
const REASONS_SHOWN = 50;

export function titled(title: string, content: Content[]): Content {
  return content.length > 0 && html`<h3>${title}</h3>${content}`;
}

function list(title: string, items: Content[]): Content {
  return titled(title, items.length > 0 ? [html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`] : []);
}

function redactAll(texts: string[]): Promise<string[]> {
  return Promise.all(texts.map((text) => redactSecrets(text)));
}

export async function why(reasons: Reason[], title = 'Why'): Promise<Content> {
  const items = reasons.slice(0, REASONS_SHOWN).map(async ({ path, message }) => {
    const [first, ...rest] = (await redactSecrets(message)).split('\n');
    return html`${path && html`<code>${path}</code> `}${first}${rest.length > 0 && html`<pre>${rest.join('\n')}</pre>`}`;
  });
  const more = reasons.length > REASONS_SHOWN ? [`… and ${reasons.length - REASONS_SHOWN} more`] : [];
  return list(title, [...(await Promise.all(items)), ...more]);
}

/** What there is to show of one job, by its kind. */
export async function jobSections(job: string): Promise<Content[]> {
  const { complete, result } = jobResult(job);
  const last = (result as Partial<EditResult>).attempts?.at(-1);
  const common = [
    await Promise.all(
      (last ? evidenceRows(last) : []).map(async ([label, lines]) => list(label, await redactAll(lines))),
    ),
    await why(withoutHolds({ ...last, reasons: result.reasons })),
    await why(last?.holds ?? [], 'Held'),
    list('Notes', await redactAll(result.notes)),
  ];
  if (result.kind === 'edit') {
    const task = titled('Task', [html`<pre>${await redactSecrets(readPlan<EditPlan>(job).task)}</pre>`]);
    return [task, common, complete && (await editSections(result as EditResult))];
  }
  if (complete && result.kind === 'review') return [common, reviewSections(result as typeof result & ReviewResult)];
  if (complete && result.kind === 'explore') return [common, exploreSections(result as typeof result & ExploreResult)];
  const answer = complete ? stripVTControlCharacters(await renderResult({ complete, result })) : '';
  return [common, titled('Answer', answer ? [html`<pre>${await redactSecrets(answer)}</pre>`] : [])];
}

async function editSections({ job, attempts, branch, state }: EditResult): Promise<Content[]> {
  const last = attempts.at(-1);
  if (!last) return [];
  const { summary, risks = [], open_questions = [] } = last.account ?? {};
  const account = [...(summary ? [summary] : []), ...risks, ...open_questions];
  const where = state === 'passed' ? html`on <code>${branch}</code>` : 'on no branch';
  return [
    titled('Checks', await Promise.all(last.verifiers.map(check))),
    list("The worker's account (not checked)", await redactAll(account)),
    titled('Changes', [
      html`<p class="soft">Attempt ${last.attempt}: tree <code>${last.tree.slice(0, 12)}</code>, ${where}</p>`,
      last.changes.length > 0 && (await diff(job, last)),
    ]),
  ];
}

async function check(run: Attempt['verifiers'][number]): Promise<Markup> {
  const passed = succeeded(run);
  const ending = run.timed_out ? 'timed out' : `exit ${run.exit}`;
  const line = html`<span class="${passed ? 'passed' : 'failed'}">${passed ? '✓' : '✗'}</span>
    <code>${await redactSecrets(run.command)}</code> <span class="soft">${ending}, ${prettyMs(run.duration_ms)}</span>`;
  const output = lastLines(await redactSecrets(run.output), 80);
  return output
    ? html`<details ${!passed && 'open'}><summary>${line}</summary><pre>${output}</pre></details>`
    : html`<p>${line}</p>`;
}

async function diff(job: string, { attempt, changes, probes }: Attempt): Promise<Markup> {
  const patch = await patchOf(await candidateOf(job, attempt), { firstBytes: DIFF_LIMIT_BYTES + 1 });
  const shown = new TextDecoder().decode(patch.subarray(0, DIFF_LIMIT_BYTES));
  const lines = markedLines((await redactSecrets(shown)).trimEnd(), probes);
  const cutShort = patch.length > DIFF_LIMIT_BYTES;
  return html`<details ${lines.length <= OPEN_DIFF_LINES && 'open'}><summary>${plural(changes.length, 'file')}</summary>
    <pre>${lines.map(diffLine)}</pre></details>
    ${cutShort && html`<p class="state">The diff is cut short here. All of it: <code>agy-gate diff ${job}</code></p>`}`;
}

const LINE_KINDS: [string, string][] = [
  ['diff --git ', 'file'],
  ['@@', 'hunk'],
  ['+', 'added'],
  ['-', 'removed'],
];

function diffLine({ text: line, mark }: { text: string; mark?: Mark }): Content {
  if (mark) return html`<span class="added">${line}</span> <span class="mark ${mark}">${mark}</span>${'\n'}`;
  const kind = LINE_KINDS.find(([start]) => line.startsWith(start))?.[1];
  return kind ? html`<span class="${kind}">${`${line}\n`}</span>` : `${line}\n`;
}

function excerpt(lines: ExcerptLine[]): Markup {
  return html`<pre>${lines.map(({ line, text }) => `${String(line).padStart(4)}  ${text}\n`)}</pre>`;
}

function reviewSections({ summary, findings, rejected }: ReviewResult): Content[] {
  const shown = findings.map(
    (finding) => html`<p><span class="state ${finding.gating && 'rejected'}">${finding.severity}</span>
      <b>${finding.title}</b> <code>${finding.file}:${finding.line}</code></p>
      ${excerpt(finding.excerpt)}<p>${finding.problem}</p><p><b>Fix:</b> ${finding.fix}</p>`,
  );
  return [
    list("The reviewer's summary (not checked)", summary ? [summary] : []),
    titled('Findings', shown.length > 0 ? shown : [html`<p>None that is grounded in the code.</p>`]),
    list(
      'Rejected findings',
      rejected.map(({ title, file, message }) => html`${title} (<code>${file}</code>): ${message}`),
    ),
  ];
}

function exploreSections({ answer, claims, open_questions }: ExploreResult): Content[] {
  const shown = claims.map(
    (claim) => html`<p>${claim.claim} <code>${claim.file}:${claim.line}</code></p>${excerpt(claim.excerpt)}`,
  );
  return [
    titled('Answer (not checked)', answer ? [html`<pre>${answer}</pre>`] : []),
    titled('Claims, found in the code', shown),
    list('Open questions', open_questions),
  ];
}
