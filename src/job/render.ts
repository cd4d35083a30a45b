import { colour } from '../render/colour.ts';
import { headline, section } from '../render/judgement.ts';
import { reasonLines } from '../render/reasons.ts';
import { oneLine } from '../render/text.ts';
import type { JobResult } from './kind.ts';
import { loadKind } from './kinds.ts';
import { isActive } from './record.ts';
import type { StoredResult } from './store.ts';

/** The result as its kind words it. */
export async function renderResult({ complete, result }: StoredResult): Promise<string> {
  if (complete) return (await loadKind(result.kind)).render(result);
  const { job, state, exit, reasons } = result;
  const next = isActive(state) ? [`agy-gate wait ${job}`] : [`agy-gate resume ${job}`, `agy-gate discard ${job}`];
  return [`${headline(state, exit)}  ${job}`, ...section('Why', reasonLines(reasons)), ...section('Next', next)].join(
    '\n',
  );
}

/** What goes to stderr beside a result, so that stdout holds only the answer. */
export function renderNotes({ notes }: JobResult): string {
  return notes.map((note) => `${colour.dim('note:')} ${oneLine(note)}\n`).join('');
}
