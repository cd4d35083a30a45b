import { existsSync } from 'node:fs';
import prettyMs from 'pretty-ms';
import { requireRoot } from '../../../../base/git/repository.ts';
import { PASSED } from '../../../../base/outcome.ts';
import { isActive, type JobStatus, takenAs } from '../../../job/record.ts';
import { jobStatus, listJobs, stopOrphans } from '../../../job/status.ts';
import { painted } from '../../../render/layout.ts';
import { reasonLines } from '../../../render/reasons.ts';
import { oneLine, plural } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';

const ELSEWHERE = 'No job was started in this repository. `agy-gate list` shows those of others.';

export const defineList: Define = (command) => {
  command.option('--repo <dir>', "only this repository's jobs").action(async (flags: { repo?: string }) => {
    const { jobs, damaged } = listJobs();
    const root = flags.repo === undefined ? undefined : requireRoot(flags.repo);
    const shown = root === undefined ? jobs : await startedIn(root, jobs);
    for (const line of reasonLines(damaged)) process.stderr.write(`${line}\n`);
    finish(command, { ...PASSED, jobs: shown, damaged }, () =>
      shown.length === 0 && jobs.length > 0 ? ELSEWHERE : table(shown),
    );
  });
};

export const defineStatus: Define = (command) => {
  command.argument('<job>').action((job: string) => {
    const { exit, ...status } = jobStatus(job);
    stopOrphans(status.job);
    finish(command, { ...PASSED, ...status, job_exit: exit }, describe);
  });
};

/** An edit whose checkout has gone may belong to this one, under an earlier name. */
async function startedIn(root: string, jobs: JobStatus[]): Promise<JobStatus[]> {
  const own: JobStatus[] = [];
  for (const status of jobs) {
    const { job, kind, repo } = status;
    const isStray = kind === 'edit' && repo !== undefined && !existsSync(repo);
    const place = isStray ? (await (await import('../../../edit/origin.ts')).locatedPlan(job, root)).repo : repo;
    if (place === root) own.push({ ...status, repo: root });
  }
  return own;
}

function table(jobs: JobStatus[]): string {
  if (jobs.length === 0) return 'No jobs yet. Start one with `agy-gate run`.';
  const width = jobs.reduce((widest, { job }) => Math.max(widest, job.length), 0);
  return jobs
    .map((status) => {
      const { job, state, created_at, title } = status;
      const age = `${prettyMs(Math.max(1000, Date.now() - Date.parse(created_at)), { compact: true })} ago`;
      const label = painted(state, (takenAs(status) ?? state).padEnd(12));
      return `${job.padEnd(width)}  ${label}  ${age.padStart(8)}  ${oneLine(title).slice(0, 60)}`;
    })
    .join('\n');
}

function describe(status: JobStatus): string {
  const { job, state, title, repo, phase, step, elapsed_ms, tokens = 0, applied_at, partly_applied } = status;
  const next = isActive(state) ? 'wait' : partly_applied ? 'apply' : state === 'interrupted' ? 'resume' : 'result';
  const rows = [
    ['task', title],
    ['in', repo],
    ['phase', [phase, step].filter(Boolean).join(': ')],
    ['spent', `${prettyMs(elapsed_ms)}, ${plural(tokens, 'token')}`],
    ['applied', partly_applied ? 'only partly: apply was interrupted, and running it again finishes it' : applied_at],
    ['landed', status.landed_on],
    ['next', `agy-gate ${next} ${job}`],
  ] as const;
  return [
    `${job}  ${painted(state)}`,
    ...rows.flatMap(([name, value]) => (value ? `${name.padEnd(8)}${oneLine(value)}` : [])),
  ].join('\n  ');
}
