import { text } from 'node:stream/consumers';
import { usageError } from '../../base/outcome.ts';
import { SELF } from '../../base/package.ts';
import { Claim } from '../state/claim.ts';
import { stateHome } from '../state/folders.ts';
import type { OpenJob } from './hold.ts';
import { createJob } from './open.ts';
import type { JobPlan } from './plan.ts';
import { jobFile, resolveJob } from './store.ts';

/** Starts a plan under a supervisor of its own, and gives the job's id at once. */
export async function startJob(plan: JobPlan): Promise<string> {
  return detach(await createJob(plan));
}

export async function detach({ job, claim }: OpenJob): Promise<string> {
  await handOver(claim, ['supervise', job]);
  return job;
}

/** Runs one of our commands detached. The claim passes straight to it, so its work is never without an owner. */
export async function handOver(claim: Claim, args: string[]): Promise<void> {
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
    claim.passTo(supervisor.pid);
    supervisor.stdin.end();
    supervisor.unref();
  } finally {
    claim.release();
  }
}

/** The other end of `handOver`, which closes our stdin once the claim is ours. */
export async function adoptJob(name: string): Promise<OpenJob> {
  await text(process.stdin);
  const job = resolveJob(name);
  const claim = Claim.adopt(jobFile(job, 'owner'));
  if (!claim)
    throw usageError('not_handed_over', `${job} was not handed to this process. Use \`agy-gate resume ${job}\`.`);
  return { job, claim };
}
