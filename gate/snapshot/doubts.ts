// An index can be made to vouch for an edited file. But it must then give the edit's change time, which nobody can set.

import { statSync } from 'node:fs';
import type { IndexFile } from './index-file.ts';

/** git begins to write a checkout's files this soon after it has made their folder. */
const START_MS = 10_000;
/** After the first pause the checkout may have ended, and after the second it has. */
const PAUSE_MS = { possible: 10, certain: 1000 };
/** Of the files that may be the checkout's, so many of the newest are read. */
const MOST = { files: 500, bytes: 32 * 1024 * 1024 };
/** Whatever the pauses, since git may count in whole seconds. */
const LEAST_FILES = 20;

/** The files to read whatever the index says. With `root`, they include all that changed after they were checked out. */
export function doubtedIn(index: IndexFile, root?: string): string[] {
  const times = index.changeTimes();
  const sorted = times.toSorted();
  const bornMs = root === undefined ? undefined : statSync(root).birthtimeMs;
  const [possible, certain] =
    bornMs === undefined
      ? [0, Infinity]
      : [endOf(sorted, bornMs, PAUSE_MS.possible), endOf(sorted, bornMs, PAUSE_MS.certain)];
  const cutoff = Math.max(sorted.at(-MOST.files) ?? 0, Math.min(possible, sorted.at(-LEAST_FILES) ?? 0));
  const recent: { path: string; size: number; time: number }[] = [];
  times.forEach((time, number) => {
    if (time > certain || time >= cutoff) recent.push({ ...index.fileAt(number), time });
  });
  let room = MOST.bytes;
  return recent
    .sort((a, b) => b.time - a.time)
    .flatMap(({ path, size, time }, at) => {
      if (time > certain) return path;
      if (at >= MOST.files || size > room) return [];
      room -= size;
      return path;
    });
}

/** The last time before the first such pause. */
function endOf(sortedTimes: Float64Array, bornMs: number, pauseMs: number): number {
  let [end, limit] = [bornMs, bornMs + START_MS];
  for (const time of sortedTimes) {
    if (time > limit) break;
    // An entry that git has never compared with its file has no time.
    if (time >= bornMs) [end, limit] = [time, time + pauseMs];
  }
  return end;
}
