import prettyMs from 'pretty-ms';
import { requireRoot } from '../../../../base/git/repository.ts';
import { PASSED } from '../../../../base/outcome.ts';
import { isActive, type JobStatus } from '../../../job/record.ts';
import { jobStatus, listJobs } from '../../../job/status.ts';
import { painted } from '../../../render/judgement.ts';
import { reasonLines } from '../../../render/reasons.ts';
import { oneLine, plural } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';

export const defineList: Define = (command) => {
  command.option('--repo <dir>', "only this repository's jobs").action((flags: { repo?: string }) => {
    const { jobs, damaged } = listJobs();
    const root = flags.repo === undefined ? undefined : requireRoot(flags.repo);
    const shown = jobs.filter(({ repo }) => root === undefined || repo === root);
    for (const line of reasonLines(damaged)) process.stderr.write(`${line}\n`);
    finish(command, { ...PASSED, jobs: shown, damaged }, () => table(shown));
  });
};

export const defineStatus: Define = (command) => {
  command.argument('<job>').action((job: string) => {
    const { exit, ...status } = jobStatus(job);
    finish(command, { ...PASSED, ...status, job_exit: exit }, describe);
  });
};

function table(jobs: JobStatus[]): string {
  if (jobs.length === 0) return 'No jobs yet. Start one with `agy-gate run`.';
  const width = jobs.reduce((widest, { job }) => Math.max(widest, job.length), 0);
  return jobs
    .map(({ job, state, applied_at, created_at, title }) => {
      const age = `${prettyMs(Math.max(1000, Date.now() - Date.parse(created_at)), { compact: true })} ago`;
      const label = painted(state, (applied_at ? 'applied' : state).padEnd(11));
      return `${job.padEnd(width)}  ${label}  ${age.padStart(8)}  ${oneLine(title).slice(0, 60)}`;
    })
    .join('\n');
}

function describe({ job, state, title, repo, phase, step, elapsed_ms, tokens = 0, applied_at }: JobStatus): string {
  const next = isActive(state) ? 'wait' : state === 'interrupted' ? 'resume' : 'result';
  const rows = [
    ['task', title],
    ['in', repo],
    ['phase', [phase, step].filter(Boolean).join(': ')],
    ['spent', `${prettyMs(elapsed_ms)}, ${plural(tokens, 'token')}`],
    ['applied', applied_at],
    ['next', `agy-gate ${next} ${job}`],
  ] as const;
  return [
    `${job}  ${painted(state)}`,
    ...rows.flatMap(([name, value]) => (value ? `${name.padEnd(8)}${oneLine(value)}` : [])),
  ].join('\n  ');
}
