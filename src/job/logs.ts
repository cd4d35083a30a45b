import { createReadStream, existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isActive } from './record.ts';
import { currentRecord } from './status.ts';
import { jobFile, resolveJob } from './store.ts';

/** A job's log in pieces. `raw` gives agy's own stream instead, and `follow` goes on until the job ends. */
export async function* readLog(name: string, { raw = false, follow = false } = {}): AsyncGenerator<string> {
  const job = resolveJob(name);
  const path = jobFile(job, raw ? 'agy.log' : 'log');
  const decoder = new TextDecoder();
  for (let start = 0; ; await sleep(100)) {
    const growing = follow && isActive(currentRecord(job).state);
    for await (const chunk of existsSync(path) ? createReadStream(path, { start }) : []) {
      start += (chunk as Buffer).length;
      yield decoder.decode(chunk as Buffer, { stream: true });
    }
    if (!growing) return;
  }
}
