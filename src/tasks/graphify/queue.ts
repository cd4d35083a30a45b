import { existsSync, rmSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { requireRoot } from '../../../base/git/repository.ts';
import { outcomeOf } from '../../../base/outcome.ts';
import { startJob } from '../../job/background.ts';
import { discardAs } from '../../job/discard.ts';
import { waitForJob } from '../../job/status.ts';
import { Lock } from '../../state/lock.ts';
import { readCached, writeStored } from '../../state/stored.ts';
import { text } from '../kind.ts';
import { type GraphRequest, planGraphUpdate } from './plan.ts';
import { graphFile, recordUpdate } from './records.ts';

/** What a hook asks for. However many ask during an update, one more update follows it. */
export async function requestGraphUpdate(request: GraphRequest): Promise<void> {
  const root = requireRoot(request.repo);
  const pending = graphFile(root, 'pending');
  writeFileSync(pending, '');
  // Looked at again after each release, so a request that found the queue taken is never dropped.
  while (existsSync(pending)) {
    const lock = Lock.take(graphFile(root, 'queue'));
    if (!lock) return;
    try {
      if (!existsSync(pending)) continue;
      rmSync(pending, { force: true });
      await updateUnattended(root, request);
    } finally {
      lock.release();
    }
  }
}

async function updateUnattended(root: string, request: GraphRequest): Promise<void> {
  const note = graphFile(root, 'hook-job.json');
  const earlier = readCached(note, z.object({ version: z.literal(1), job: z.string() }));
  try {
    // Under a supervisor of its own, it outlives the terminal in which the commit was made.
    const job = await startJob(await planGraphUpdate(request));
    writeStored(note, { version: 1, job }, { durable: false });
    await waitForJob(job);
    // Or else `list` would gain a row with every commit. The user may have discarded it already.
    if (earlier) await discardAs(text, earlier.job).catch(() => {});
  } catch (error) {
    // Nobody sees a hook's output, so `graphify status` tells of it.
    recordUpdate(root, outcomeOf(error));
  }
}
