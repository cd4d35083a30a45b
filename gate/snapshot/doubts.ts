// An index can be made to vouch for an edited file. But it must then give the edit's change time, which nobody can set.

import { statSync } from 'node:fs';
import type { IndexFile } from './index-file.ts';

/** git begins to write a checkout's files this soon after it has made their folder, and does not pause for longer. */
const CHECKOUT = { startMs: 10_000, pauseMs: 1000 };
/** An edit may follow the checkout without a pause, or even within the second that git counts in. */
const NEWEST = { files: 500, bytes: 32 * 1024 * 1024 };

/** The newest files and, with `root`, all that have changed since they were checked out there. */
export function doubtedIn(index: IndexFile, root?: string): string[] {
  const times = index.changeTimes();
  const sorted = times.toSorted();
  const checkedOut = root === undefined ? Infinity : endOfCheckout(sorted, statSync(root).birthtimeMs);
  const newest = sorted.at(-NEWEST.files) ?? 0;
  const recent: { path: string; size: number; time: number }[] = [];
  times.forEach((time, number) => {
    if (time > checkedOut || time >= newest) recent.push({ ...index.fileAt(number), time });
  });
  let room = NEWEST.bytes;
  return recent
    .sort((a, b) => b.time - a.time)
    .flatMap(({ path, size, time }, at) => {
      if (time > checkedOut) return path;
      if (at >= NEWEST.files || size > room) return [];
      room -= size;
      return path;
    });
}

function endOfCheckout(sortedTimes: Float64Array, bornMs: number): number {
  let [end, limit] = [bornMs, bornMs + CHECKOUT.startMs];
  for (const time of sortedTimes) {
    if (time > limit) break;
    // An entry that git has never compared with its file has no time.
    if (time >= bornMs) [end, limit] = [time, time + CHECKOUT.pauseMs];
  }
  return end;
}
