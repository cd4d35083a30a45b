import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { lstatIfPresent, readFolder, removeTree } from '../../../base/files.ts';
import { jobFile, jobFolder, readJobFile } from '../../job/store.ts';
import { stateFolder, stateHome } from '../../state/folders.ts';
import { writeStored } from '../../state/stored.ts';

/** `land` made `commit` on `base`, of the attempt whose tree is `source`. It is recorded before the branch is made. */
const LandingSchema = z.object({
  attempt: z.int(),
  source: z.string(),
  base: z.string(),
  branch: z.string(),
  commit: z.string(),
  tree: z.string(),
  subject: z.string(),
});

export type Landing = z.infer<typeof LandingSchema>;

export function landingsOf(job: string): Landing[] {
  return readJobFile(job, 'landed.json', z.array(LandingSchema)) ?? [];
}

export function recordLanding(job: string, landing: Landing): void {
  writeStored(jobFile(job, 'landed.json'), [...landingsOf(job), landing]);
}

/** A landing's pull-request body and receipt. They lie outside the job's folder, which `gc` may take before a push. */
export function papersOf(job: string, commit: string): { body: string; receipt: string } {
  const folder = stateFolder('landed', `${job}.${commit.slice(0, 12)}`);
  return { body: join(folder, 'pull-request.md'), receipt: join(folder, 'receipt.json') };
}

export function removeOldPapers(olderThanMs: number): void {
  const all = join(stateHome(), 'landed');
  for (const name of readFolder(all)) {
    const age = Date.now() - (lstatIfPresent(join(all, name))?.mtimeMs ?? 0);
    if (age >= olderThanMs && !existsSync(jobFolder(name.replace(/\..*/, '')))) removeTree(join(all, name));
  }
}
