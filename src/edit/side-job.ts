import { Exit, Failure } from '../../base/outcome.ts';
import { killFamily } from '../../base/process/family.ts';
import type { Evidence } from '../../gate/evidence.ts';
import { Job } from '../job/job.ts';
import { Journal } from '../job/journal.ts';
import { requirePrerequisites } from '../job/open.ts';
import { readRecord, sideJobOf } from '../job/store.ts';
import type { Watcher } from '../job/supervise.ts';
import { suppliedAnswer } from './answer.ts';
import { Bench } from './bench.ts';
import { Hearing } from './hearing.ts';
import type { EditPlan } from './plan.ts';

/** Shares a job's log and holdout tests, but leases its own workspace, since the job's may hold unsaved edits. */
class SideJob extends Job<EditPlan> {
  override readonly id: string;

  constructor(...args: ConstructorParameters<typeof Job<EditPlan>>) {
    super(...args);
    this.id = sideJobOf(args[0].job);
  }
}

export interface SideWatcher extends Watcher {
  /** Uses the sandbox even for a job that was started without. */
  confined?: boolean;
}

export interface Heard {
  evidence: Evidence;
  envelope: string;
}

/** Judges a tree that is none of the job's attempts, on the base and terms of `plan`. The caller has the job's lock. */
export async function hearAside(job: string, plan: EditPlan, tree: string, watcher: SideWatcher = {}): Promise<Heard> {
  return onSideBench(job, plan, watcher, async (side, bench) => {
    const hearing = new Hearing(side, bench);
    const { envelope, reading } = await suppliedAnswer(bench, tree);
    return { evidence: await hearing.evidence(tree, await hearing.inspect(reading)), envelope };
  });
}

/** The base's own results, which are usually remembered. */
export function baselineAside(job: string, plan: EditPlan, watcher: SideWatcher = {}): Promise<Evidence['baseline']> {
  return onSideBench(job, plan, watcher, (side, bench) => new Hearing(side, bench).baseline());
}

async function onSideBench<T>(
  job: string,
  given: EditPlan,
  watcher: SideWatcher,
  work: (side: SideJob, bench: Bench) => Promise<T>,
): Promise<T> {
  const sandbox = given.worker.sandbox ?? (watcher.confined ? { read: [], write: [], env: [] } : undefined);
  const plan = { ...given, worker: { ...given.worker, sandbox } };
  await requirePrerequisites(plan, { needsAgy: false });
  const record = readRecord(job);
  killFamily({ mark: record.mark });
  const deadline = new AbortController();
  const message = "The gate reached the job's time limit. Raise it with `agy-gate recheck --timeout`.";
  const timer = setTimeout(
    () => deadline.abort(new Failure(Exit.timedOut, { code: 'timed_out', message })),
    plan.worker.timeout_ms,
  );
  const signal = AbortSignal.any([deadline.signal, ...(watcher.signal ? [watcher.signal] : [])]);
  const journal = new Journal(job, (progress) => watcher.onProgress?.({ job, ...progress }));
  const side = new SideJob(record, plan, signal, journal);
  let bench: Bench | undefined;
  try {
    bench = new Bench(side);
    await bench.prepare();
    return await work(side, bench);
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(timer);
    journal.close();
    bench?.workspace.close();
    await bench?.worktree.detach();
    bench?.workspace.release(plan.worker.pool_size);
  }
}
