import { openRepository } from '../../base/git/repository.ts';
import { succeeded } from '../../base/process/shell.ts';
import { failed } from '../../gate/tests/identity.ts';
import { commandFault, isMeasured, testsOf, type Verification } from '../../gate/verification.ts';
import type { Config } from '../config/schema.ts';
import { planBase } from '../edit/base.ts';
import { Bench } from '../edit/bench.ts';
import { Hearing } from '../edit/hearing.ts';
import { type EditPlan, planTerms } from '../edit/plan.ts';
import { Job } from '../job/job.ts';
import { Journal } from '../job/journal.ts';
import { createJob } from '../job/open.ts';
import { updateRecord } from '../job/store.ts';
import type { Watcher } from '../job/supervise.ts';
import { discardJob } from '../kinds/cleanup.ts';
import { lastLines, plural } from '../render/text.ts';
import { type Check, type Finding, failureOf, ok, warn } from './check.ts';

/** Does what a job does before its worker starts. The next job finds the workspace warm, and the base's results known. */
export async function checkCommands(root: string, config: Config, watcher: Watcher): Promise<Check[]> {
  const checks: Check[] = [];
  try {
    const repository = await openRepository(root);
    const base = await planBase(repository, undefined, []);
    const plan = await planTerms({ task: 'Doctor' }, { repository, base, config });
    await inPassingJob({ ...plan, supplied: base.tree }, watcher, async (job, bench) => {
      await bench.prepare();
      const commands = plan.setup.length > 0 ? `${plural(plan.setup.length, 'command')} passed` : 'nothing to install';
      const services = plan.services?.length ? `, and ${plural(plan.services.length, 'service')} became ready` : '';
      checks.push({ name: 'setup', ...ok(commands + services) });
      if (plan.policy.verify.length === 0) return;
      checks.push({
        name: 'verifiers',
        ...findingOf(await new Hearing(job, bench).workableBaseline({ afresh: true })),
      });
    });
  } catch (error) {
    checks.push({ name: checks.length === 0 ? 'setup' : 'verifiers', ...failureOf(error) });
  }
  return checks;
}

/** Only a job can hold a workspace. This one is discarded as soon as it has ended. */
async function inPassingJob(
  plan: EditPlan,
  watcher: Watcher,
  work: (job: Job<EditPlan>, bench: Bench) => Promise<void>,
): Promise<void> {
  const { job: id, lock } = await createJob(plan);
  const journal = new Journal(id, (progress) => watcher.onProgress?.({ job: id, ...progress }));
  try {
    const job = new Job(
      updateRecord(id, { state: 'running' }),
      plan,
      watcher.signal ?? new AbortController().signal,
      journal,
    );
    const bench = new Bench(job);
    await work(job, bench).finally(async () => {
      await bench.worktree.detach();
      bench.workspace.release(plan.worker.pool_size);
    });
  } finally {
    journal.close();
    lock.release();
    await discardJob(id);
  }
}

function findingOf({ runs, mutated }: Verification): Finding {
  const tests = testsOf(runs).filter(({ status }) => status !== 'skipped');
  const [failing, broken] = [tests.filter(failed), runs.find((run) => !succeeded(run))];
  if (mutated.length > 0)
    return warn(
      'verifier_changed_files',
      `They change ${mutated.slice(0, 3).join(', ')}, for which a job is rejected. Have them only check.`,
    );
  if (broken && isMeasured(runs) && failing.length === tests.length) {
    const cause = failing[0]?.message ?? broken.output;
    return warn(
      'base_fails',
      `No test passes. Unless that is a job's task, mend the setup or the verifier.\n${lastLines(cause, 10)}`.trim(),
    );
  }
  if (failing.length > 0) {
    const names = failing.slice(0, 5).map(({ name }) => name);
    const summary = `${failing.length} of ${plural(tests.length, 'test')} fail already. A job must mend them, or be given --known-failures.`;
    return warn('base_fails', [summary, ...names].join('\n'));
  }
  if (broken)
    return warn(
      'base_fails',
      `${commandFault(broken)[0]?.message} Unless that is a job's task, mend the setup or the verifier.\n${lastLines(broken.output, 10)}`.trim(),
    );
  return ok(isMeasured(runs) ? `${plural(tests.length, 'test')} passed` : 'passed, with no results for single tests');
}
