import { existsSync, readdirSync, realpathSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { copyWithin } from '../../base/copy.ts';
import type { Commit, Repository } from '../../base/git/repository.ts';
import { usageError } from '../../base/outcome.ts';
import type { Job } from '../job/job.ts';
import type { JobPlan } from '../job/plan.ts';
import { placeIn } from './base.ts';

/** Gives the job's own copy of the holdout tests. It is made once, so that they cannot change while the job runs. */
export function sealedHoldout({ plan, folder }: Job<JobPlan & { holdout?: string }>): string | undefined {
  if (plan.holdout === undefined) return undefined;
  const sealed = join(folder, 'holdout');
  if (existsSync(sealed)) return sealed;
  copyWithin(plan.holdout, `${sealed}.part`, {
    folders: [plan.holdout, ...(plan.repo === undefined ? [] : [plan.repo])],
    links: 'followed',
    without: '.git',
    outside: (path) =>
      usageError('bad_holdout', `${path} leads outside the holdout folder and the repository. Put a copy there.`),
  });
  renameSync(`${sealed}.part`, sealed);
  return sealed;
}

export async function requireHidden(
  { root, git }: Repository,
  base: Commit,
  holdout: string | undefined,
): Promise<void> {
  const inside = placeIn(root, holdout);
  if (!inside || !(await git.text(['--literal-pathspecs', 'ls-files', `--with-tree=${base.tree}`, '--', inside])))
    return;
  throw usageError(
    'holdout_visible',
    `${holdout} is known to git, so the worker could read it. Keep holdout tests outside the repository.`,
  );
}

export function holdoutFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory() && readdirSync(path).length > 0)
    return realpathSync.native(path);
  throw usageError('bad_holdout', `--holdout ${path} is not a folder with files in it.`);
}
