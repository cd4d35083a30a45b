import prettyMs from 'pretty-ms';
import type { Reason } from '../../base/outcome.ts';
import type { JobState, JobStatus } from '../job/record.ts';

/** A job's status, or a fleet's lane, which has an `id` and may have no job yet. */
export interface BoardRow
  extends Pick<JobStatus, 'kind' | 'title' | 'elapsed_ms' | 'exit' | 'phase' | 'step' | 'tokens' | 'repo'> {
  state: JobState | 'waiting' | 'not started';
  job?: string;
  id?: string;
  /** It passed in an earlier run of the fleet. */
  skipped?: boolean;
  /** Why a lane has no job. */
  reasons?: Reason[];
}

export const MARKS: Record<BoardRow['state'], string> = {
  running: '●',
  queued: '○',
  waiting: '·',
  passed: '✓',
  rejected: '✗',
  failed: '✗',
  held: '!',
  interrupted: '!',
  cancelled: '-',
  'not started': '-',
};

export function nameOf({ id, job }: BoardRow): string {
  return id ?? job ?? '';
}

/** The phase of a job that is running, and otherwise its state. */
export function stageOf({ state, phase, exit }: BoardRow): string {
  if (state === 'running') return phase ?? 'starting';
  return exit && (state === 'rejected' || state === 'failed') ? `${state} (${exit})` : state;
}

export function clock({ elapsed_ms, job }: BoardRow): string {
  return job === undefined ? '' : prettyMs(Math.max(0, elapsed_ms), { colonNotation: true, secondsDecimalDigits: 0 });
}

export function tokenCount(tokens = 0): string {
  if (tokens < 1000) return tokens === 0 ? '' : String(tokens);
  return tokens < 999_950 ? `${(tokens / 1e3).toFixed(1)}k` : `${(tokens / 1e6).toFixed(1)}M`;
}

/** How many rows are in each state, in the order of `MARKS`. */
export function tally(rows: BoardRow[]): [BoardRow['state'], number][] {
  return (Object.keys(MARKS) as BoardRow['state'][])
    .map((state): [BoardRow['state'], number] => [state, rows.filter((row) => row.state === state).length])
    .filter(([, count]) => count > 0);
}
