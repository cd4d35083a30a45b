import { requireRoot } from '../../base/git/repository.ts';
import { fleetStatus } from '../fleet/status.ts';
import { isFleet } from '../fleet/store.ts';
import { jobStatus, listJobs } from '../job/status.ts';
import type { BoardRow } from './row.ts';

export interface Selection {
  title: string;
  rows: BoardRow[];
}

/** The named fleets and jobs as they stand now. Without names it is every job, or those of `repo`. */
export function select(names: string[], repo?: string): Selection {
  if (names.length === 0) {
    const root = repo === undefined ? undefined : requireRoot(repo);
    return { title: 'agy-gate', rows: listJobs().jobs.filter((job) => root === undefined || job.repo === root) };
  }
  const parts = names.map((name): Selection => {
    if (!isFleet(name)) return { title: name, rows: [jobStatus(name)] };
    const status = fleetStatus(name);
    return { title: `${status.name} (${name}, ${status.state})`, rows: status.jobs };
  });
  return { title: parts.map(({ title }) => title).join(', '), rows: parts.flatMap(({ rows }) => rows) };
}
