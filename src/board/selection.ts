import { requireRoot } from '../../base/git/repository.ts';
import { fleetStatus } from '../fleet/status.ts';
import { isFleet } from '../fleet/store.ts';
import { followJobs } from '../job/follow.ts';
import { jobStatus } from '../job/status.ts';
import type { BoardRow } from './row.ts';

export interface Selection {
  title: string;
  rows: BoardRow[];
}

/** The named fleets and jobs as they stand now. Without names it is every job, or those of `repo`. */
export function select(names: string[], repo?: string): Selection {
  return follow(names, repo)();
}

/** Gives a way to `select` again and again. Of every job, it gives the very same selection while nothing changes. */
export function follow(names: string[], repo?: string): () => Selection {
  if (names.length > 0) return () => selectNamed(names);
  const [root, list] = [repo === undefined ? undefined : requireRoot(repo), followJobs()];
  let last: { jobs: BoardRow[]; selection: Selection } | undefined;
  return () => {
    const jobs = list();
    if (last?.jobs !== jobs)
      last = {
        jobs,
        selection: { title: 'agy-gate', rows: jobs.filter((job) => root === undefined || job.repo === root) },
      };
    return last.selection;
  };
}

function selectNamed(names: string[]): Selection {
  const parts = names.map((name): Selection => {
    if (!isFleet(name)) return { title: name, rows: [jobStatus(name)] };
    const status = fleetStatus(name);
    return { title: `${status.name} (${name}, ${status.state})`, rows: status.jobs };
  });
  return { title: parts.map(({ title }) => title).join(', '), rows: parts.flatMap(({ rows }) => rows) };
}
