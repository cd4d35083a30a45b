import { mkdtempSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Exit, type Outcome, outcomeOf } from '../../base/outcome.ts';
import { listModels } from '../agy/index.ts';
import type { Job } from '../job/job.ts';
import { leaseSlot, releaseSlot } from '../workspace/pool.ts';
import { loadMaterial } from './material/load.ts';
import type { ReadOnlyPlan, ReviewPlan } from './plan.ts';
import type { ReviewResult } from './result.ts';
import type { Worker } from './reviewer.ts';
import { runReview } from './run.ts';
import { Snapshot } from './snapshot.ts';
import { gitOf, type Source } from './target/subject.ts';

interface Answer extends Outcome {
  notes: string[];
}

/** Has a change reviewed with the turns of `job`, whose own plan may be of another kind. */
export async function reviewReadOnly(job: Job, plan: ReviewPlan): Promise<ReviewResult> {
  const { subject, maxParts } = plan;
  job.phase('preparing');
  const material = await loadMaterial(subject, maxParts);
  const changed = subject.files.flatMap(({ kind, path }) => (kind === 'whole' ? [] : path));
  return readOnly(job, plan, subject, changed, (worker) => runReview(plan, material, worker));
}

/** Does `work` with agy in a snapshot that it must leave as it found it. */
export async function readOnly<T extends Answer>(
  job: Job,
  terms: ReadOnlyPlan,
  source: Source,
  changed: string[],
  work: (worker: Worker) => Promise<T>,
): Promise<T> {
  if (source.tree === undefined) {
    const folder = mkdtempSync(join(job.folder, 'empty-'));
    return concluded(job, await work(workerOf(job, terms, folder, 'none')), readdirSync(folder));
  }
  const slot = leaseSlot(job.id, terms.hidden[0] ?? source.root, 'review');
  try {
    const snapshot = new Snapshot(gitOf(source), slot);
    job.phase('preparing');
    await snapshot.prepare(source.tree, changed, source.anchor);
    return concluded(job, await work(workerOf(job, terms, snapshot.folder, 'read')), await snapshot.touched());
  } finally {
    releaseSlot(slot, job.plan.worker.pool_size);
  }
}

function workerOf(
  job: Job,
  { worker, hidden, kind, shell }: ReadOnlyPlan,
  folder: string,
  access: 'read' | 'none',
): Worker {
  const sandbox = job.sandbox({ writable: [], hidden, network: false });
  const phase = kind === 'review' ? 'reviewing' : 'exploring';
  return {
    folder,
    shell,
    persona: worker.instructions,
    hasChosenModel: worker.model !== undefined || worker.fallback_model !== undefined,
    // One prompt's failure must not lose what the others found, nor end the job while they run.
    ask: (request) => job.ask({ ...request, cwd: folder, access, shell, sandbox, phase }).catch(outcomeOf),
    models: async () => (await listModels(await job.agy(), job.signal)).map(({ slug }) => slug),
  };
}

function concluded<T extends Answer>(job: Job, result: T, touched: string[]): T {
  for (const note of result.notes) job.note(note);
  if (touched.length === 0) return result;
  const message = 'was changed in the snapshot during a read-only job, so the answer is not to be trusted';
  const strays = touched.slice(0, 20).map((path) => ({ code: 'read_only_write', path, message }));
  return { ...result, exit: Exit.strayWrite, verdict: 'inconclusive', reasons: [...strays, ...result.reasons] };
}
