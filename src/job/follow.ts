import { lstatIfPresent } from '../../base/files.ts';
import { isSettled } from '../../gate/snapshot/disk.ts';
import type { JobStatus } from './record.ts';
import { jobStatus, newestFirst } from './status.ts';
import { jobFile, jobIds, jobsFolder } from './store.ts';

/**
 * Gives a way to list the jobs again and again, at a cost that follows those that have not ended. While nothing
 * changes it gives the very same list. Damaged records are left out.
 */
export function followJobs(): () => JobStatus[] {
  let ended = new Map<string, { changed: number; status: JobStatus }>();
  let listed: { changed?: number; open: string[]; ended: JobStatus[] } | undefined;
  return () => {
    const changed = settledTime(jobsFolder());
    if (!listed || changed === undefined || changed !== listed.changed) {
      const [jobs, known] = [jobIds(), ended];
      ended = new Map();
      for (const job of jobs) {
        const changed = settledTime(jobFile(job, 'job.json'));
        if (changed === undefined) continue;
        const [status] = known.get(job)?.changed === changed ? [known.get(job)?.status] : read(job);
        if (status?.ended_at) ended.set(job, { changed, status });
      }
      const statuses = [...ended.values()].map(({ status }) => status).sort(newestFirst);
      listed = { changed, open: jobs.filter((job) => !ended.has(job)), ended: statuses };
    }
    const open = listed.open.flatMap(read);
    return open.length === 0 ? listed.ended : [...open, ...listed.ended].sort(newestFirst);
  };
}

/** A change time that will move with the next change. */
function settledTime(path: string): number | undefined {
  const changed = lstatIfPresent(path)?.ctimeMs;
  return changed !== undefined && isSettled(changed) ? changed : undefined;
}

function read(job: string): JobStatus[] {
  try {
    return [jobStatus(job)];
  } catch {
    return [];
  }
}
