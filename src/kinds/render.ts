import { isActive } from '../job/record.ts';
import type { StoredResult } from '../job/store.ts';
import { colour } from '../render/colour.ts';
import { headline, section } from '../render/layout.ts';
import { reasonLines } from '../render/reasons.ts';
import { oneLine } from '../render/text.ts';
import { loadKind } from './load.ts';

/** The result as its kind words it. */
export async function renderResult({ complete, result }: StoredResult): Promise<string> {
  if (complete) return (await loadKind(result.kind)).render(result);
  const { job, state, exit, reasons } = result;
  const next = isActive(state) ? [`agy-gate wait ${job}`] : [`agy-gate resume ${job}`, `agy-gate discard ${job}`];
  return [`${headline(state, exit)}  ${job}`, ...section('Why', reasonLines(reasons)), ...section('Next', next)].join(
    '\n',
  );
}

/** What goes beside a result, so that an answer can be piped alone. An edit's own report holds its notes. */
export function renderNotes({ complete, result }: StoredResult, isReported = true): string {
  const notes = isReported && complete && result.kind === 'edit' ? [] : result.notes;
  return notes.map((note) => `${colour.dim('note:')} ${oneLine(note)}\n`).join('');
}
