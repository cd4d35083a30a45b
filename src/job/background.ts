import { text } from 'node:stream/consumers';
import { usageError } from '../../base/outcome.ts';
import { SELF } from '../../base/package.ts';
import { stateHome } from '../state/folders.ts';
import { Lock } from '../state/lock.ts';
import type { OpenJob } from './lock.ts';
import { createJob } from './open.ts';
import type { JobPlan } from './plan.ts';
import { jobFile, resolveJob } from './store.ts';

/** Starts a plan under a supervisor of its own, and gives the job's id at once. */
export async function startJob(plan: JobPlan): Promise<string> {
  return detach(await createJob(plan));
}

export async function detach({ job, lock }: OpenJob): Promise<string> {
  await handOver(lock, ['supervise', job]);
  return job;
}

/** Runs one of our commands detached. The lock passes straight to it, so its work is never without an owner. */
export async function handOver(lock: Lock, args: string[]): Promise<void> {
  try {
    const { execa } = await import('execa');
    const [node, script] = SELF;
    const supervisor = execa(node, [script, ...args], {
      env: { AGY_GATE_HOME: stateHome() },
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      reject: false,
    });
    if (supervisor.pid === undefined) throw await supervisor;
    lock.passTo(supervisor.pid);
    supervisor.stdin.end();
    supervisor.unref();
  } finally {
    lock.release();
  }
}

/** The other end of `handOver`, which closes our stdin once the lock is ours. */
export async function adoptJob(name: string): Promise<OpenJob> {
  await text(process.stdin);
  const job = resolveJob(name);
  const lock = Lock.adopt(jobFile(job, 'owner'));
  if (!lock)
    throw usageError('not_handed_over', `${job} was not handed to this process. Use \`agy-gate resume ${job}\`.`);
  return { job, lock };
}
