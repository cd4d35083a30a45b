import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import wrapAnsi from 'wrap-ansi';
import { lstatIfPresent } from '../../base/files.ts';
import { jobResult } from '../job/status.ts';
import { jobFile } from '../job/store.ts';
import { renderResult } from '../kinds/render.ts';
import { section } from '../render/layout.ts';
import { reasonLines } from '../render/reasons.ts';
import { lastLines } from '../render/text.ts';
import { renderCard } from './card.ts';
import type { BoardRow } from './row.ts';

const LOG_TAIL_BYTES = 16 * 1024;

/** A job's card, with its result if it has ended, or else as much of its latest log as `height` has room for. */
export async function renderDetail(row: BoardRow, width: number, height: number): Promise<string[]> {
  const card = renderCard(row, width);
  const wrap = (body: string): string[] =>
    wrapAnsi(body.replaceAll('\t', '  '), Math.max(2, width), { hard: true, trim: false }).split('\n');
  if (row.job === undefined) return [...card, ...wrap(section('Why', reasonLines(row.reasons ?? [])).join('\n'))];
  if (row.state !== 'running' && row.state !== 'queued')
    return [...card, '', ...wrap(await renderResult(jobResult(row.job)))];
  return [...card, '', ...wrap(await logTail(row.job)).slice(-Math.max(1, height - card.length - 1))];
}

async function logTail(job: string): Promise<string> {
  const path = jobFile(job, 'log');
  const size = lstatIfPresent(path)?.size;
  if (size === undefined) return '';
  return lastLines(await text(createReadStream(path, { start: Math.max(0, size - LOG_TAIL_BYTES) })), 200);
}
