import { mkdtempSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Exit, type Outcome, outcomeOf } from '../../base/outcome.ts';
import { listModels } from '../agy/index.ts';
import type { Job } from '../job/job.ts';
import type { JobKind } from '../job/kind.ts';
import { leaseSlot, releaseSlot } from '../workspace/pool.ts';
import { renderExploration } from './explore/render.ts';
import { type ExploreResult, runExploration } from './explore/run.ts';
import { loadMaterial } from './material/load.ts';
import type { ExplorePlan, ReadOnlyPlan, ReviewPlan } from './plan.ts';
import { renderTerminal } from './render/terminal.ts';
import type { ReviewResult } from './result.ts';
import type { Worker } from './reviewer.ts';
import { runReview } from './run.ts';
import { Snapshot } from './snapshot.ts';
import { gitOf } from './target/subject.ts';

interface Source {
  root: string;
  /** Without it, agy gets an empty folder. */
  tree?: string;
  changed?: string[];
}

interface Answer extends Outcome {
  notes: string[];
}

export const review: JobKind<ReviewPlan, ReviewResult> = {
  continues: false,
  // A job's notes are printed beside its result.
  render: (result) => renderTerminal({ ...result, notes: [] }),
  async run(job) {
    const { subject } = job.plan;
    job.phase('preparing');
    const material = await loadMaterial(subject);
    const changed = subject.files.flatMap(({ kind, path }) => (kind === 'whole' ? [] : path));
    return readOnly(job, { ...subject, changed }, (worker) => runReview(job.plan, material, worker));
  },
};

export const explore: JobKind<ExplorePlan, ExploreResult> = {
  continues: false,
  render: (result) => renderExploration({ ...result, notes: [] }),
  run: (job) => readOnly(job, job.plan, (worker) => runExploration(job.plan, worker)),
};

/** Does `work` with agy in a snapshot that it must leave as it found it. */
async function readOnly<T extends Answer>(
  job: Job<ReadOnlyPlan>,
  source: Source,
  work: (worker: Worker) => Promise<T>,
): Promise<T> {
  if (source.tree === undefined) {
    const folder = mkdtempSync(join(job.folder, 'empty-'));
    return concluded(job, await work(workerOf(job, folder, 'none')), readdirSync(folder));
  }
  const slot = leaseSlot(job.id, job.plan.hidden[0] ?? source.root, 'review');
  try {
    const snapshot = new Snapshot(gitOf(source), slot);
    job.phase('preparing');
    await snapshot.prepare(source.tree, source.changed);
    return concluded(job, await work(workerOf(job, snapshot.folder, 'read')), await snapshot.touched());
  } finally {
    releaseSlot(slot, job.plan.worker.pool_size);
  }
}

function workerOf(job: Job<ReadOnlyPlan>, folder: string, access: 'read' | 'none'): Worker {
  const { worker, hidden, kind } = job.plan;
  const sandbox = job.sandbox({ writable: [], hidden, network: true });
  const phase = kind === 'review' ? 'reviewing' : 'exploring';
  return {
    folder,
    persona: worker.instructions,
    hasChosenModel: worker.model !== undefined || worker.fallback_model !== undefined,
    // One prompt's failure must not lose what the others found, nor end the job while they run.
    ask: (request) => job.ask({ ...request, cwd: folder, access, sandbox, phase }).catch(outcomeOf),
    models: async () => (await listModels(await job.agy(), job.signal)).map(({ slug }) => slug),
  };
}

function concluded<T extends Answer>(job: Job<ReadOnlyPlan>, result: T, touched: string[]): T {
  for (const note of result.notes) job.note(note);
  if (touched.length === 0) return result;
  const message = 'was changed in the snapshot during a read-only job, so the answer is not to be trusted';
  const strays = touched.slice(0, 20).map((path) => ({ code: 'read_only_write', path, message }));
  return { ...result, exit: Exit.strayWrite, verdict: 'inconclusive', reasons: [...strays, ...result.reasons] };
}
