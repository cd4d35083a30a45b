import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { PASSED, type Reason } from '../../../base/outcome.ts';
import type { EditResult } from '../../edit/result.ts';
import { isActive } from '../../job/record.ts';
import { jobStatus } from '../../job/status.ts';
import type { StoredResult } from '../../job/store.ts';
import { renderNotes, renderResult } from '../../kinds/render.ts';
import { oneLine } from '../../render/text.ts';
import type { Reply } from './tool.ts';

/** Hosts cut a tool's output, without saying where, at about ten thousand tokens. */
const PAGE_LENGTH = 24_000;
const MOST_REASONS = 10;
const REASON_LENGTH = 300;

export const offsetArgument = z.int().min(0).optional().describe('The next_offset of a page that was cut short.');

interface Page {
  report: string;
  next_offset?: number;
}

/** Part of a long text, which says so and how to get the rest. */
export function page(whole: string, rest: string, offset?: number): Page {
  return pageOf(stripVTControlCharacters(whole), rest, offset);
}

/** The reply whose pages were last being read, with its whole report. */
let unfinished: { key: string; whole: Reply } | undefined;

/** A page of the reply that `make` gives. Its later pages are cut from the same text, for as long as `key` is the same. */
export async function paged(
  key: string,
  rest: string,
  offset: number | undefined,
  make: () => Promise<Reply>,
): Promise<Reply> {
  let whole = offset && unfinished?.key === key ? unfinished.whole : undefined;
  if (!whole) {
    whole = await make();
    whole.report = stripVTControlCharacters(whole.report);
  }
  const part = pageOf(whole.report, rest, offset);
  if (part.next_offset !== undefined) unfinished = { key, whole };
  else if (unfinished?.key === key) unfinished = undefined;
  return { ...whole, ...part };
}

function pageOf(text: string, rest: string, offset = 0): Page {
  const limit = offset + PAGE_LENGTH;
  if (text.length <= limit) return { report: text.slice(offset) };
  const lineEnd = offset + text.slice(offset, limit).lastIndexOf('\n') + 1;
  const end = lineEnd > offset + PAGE_LENGTH / 2 ? lineEnd : limit;
  const notice = `[Cut at character ${end} of ${text.length}. For the rest, call ${rest} with offset ${end}.]`;
  return { report: `${text.slice(offset, end)}\n${notice}`, next_offset: end };
}

/** The report has them in full. */
export function brief(reasons: Reason[]): Reason[] {
  return reasons.slice(0, MOST_REASONS).map((each) => ({ ...each, message: each.message.slice(0, REASON_LENGTH) }));
}

export function started(job: string): Reply {
  return { ...PASSED, job, state: 'queued', report: `Started ${job}. It has no verdict yet: call wait until it ends.` };
}

export async function resultReply(stored: StoredResult, offset?: number): Promise<Reply> {
  const { job, exit, reasons, state, verdict } = stored.result;
  const text = isActive(state) ? progressOf(job) : renderNotes(stored) + (await renderResult(stored));
  const { holds } = stored.result as Partial<EditResult>;
  return {
    exit,
    reasons: brief(reasons),
    holds: holds && brief(holds),
    job,
    state,
    verdict,
    ...page(text, 'result', offset),
  };
}

function progressOf(job: string): string {
  const { state, phase, step } = jobStatus(job);
  const doing = oneLine([phase, step].filter(Boolean).join(': ')).slice(0, REASON_LENGTH);
  return `${job} is still ${state}${doing && ` (${doing})`}. This is not a pass: call wait again.`;
}
