import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { firstLineOf } from '../recording.ts';

/** One test program of a run of Go or Cargo. */
export interface Part {
  path: string;
  /** Where it ran. */
  folder: string;
  /** Missing if it was killed along with its hook. */
  status?: number;
}

export function partsOf(run: string): Part[] {
  const paths = readdirSync(run).flatMap((name) => (name.startsWith('part-') ? join(run, name) : []));
  return paths.map((path) => ({ path, folder: firstLineOf(join(path, 'folder')) ?? '', status: statusIn(path) }));
}

export function statusIn(folder: string): number | undefined {
  const line = firstLineOf(join(folder, 'status'));
  return line ? Number(line) : undefined;
}
