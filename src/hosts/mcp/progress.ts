import type { ProgressToken, ServerNotification } from '@modelcontextprotocol/sdk/types.js';
import type { BoardRow } from '../../board/index.ts';
import { oneLine } from '../../render/text.ts';

const SOONEST_MS = 250;
/** agy is silent while it thinks, and some clients extend their time limit only on progress. */
const HEARTBEAT_MS = 10_000;

/** Tells a client that asked for progress each time the awaited jobs move on. */
export function progressReporter(
  progressToken: ProgressToken | undefined,
  send: (notification: ServerNotification) => Promise<void>,
): ((jobs: BoardRow[]) => void) | undefined {
  if (progressToken === undefined) return undefined;
  let last = { progress: 0, message: '', at: 0 };
  return (jobs) => {
    const message = oneLine(summaryOf(jobs)).slice(0, 200);
    if (Date.now() - last.at < (message === last.message ? HEARTBEAT_MS : SOONEST_MS)) return;
    last = { progress: last.progress + 1, message, at: Date.now() };
    const params = { progressToken, progress: last.progress, message };
    // A client that has gone away ends the wait by itself.
    send({ method: 'notifications/progress', params }).catch(() => {});
  };
}

function summaryOf(jobs: BoardRow[]): string {
  const [only] = jobs;
  if (only && jobs.length === 1) return [only.phase ?? only.state, only.step].filter(Boolean).join(': ');
  return `${jobs.filter(({ exit }) => exit !== undefined).length} of ${jobs.length} lanes have ended`;
}
