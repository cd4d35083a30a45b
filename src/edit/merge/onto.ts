import { isWithin } from '../../../base/files.ts';
import { diffTrees } from '../../../base/git/objects.ts';
import type { Commit } from '../../../base/git/repository.ts';
import { Exit, Failure, type Reason } from '../../../base/outcome.ts';
import { someOf } from '../../../gate/ruling.ts';
import { storeGit, withoutUncommitted } from '../../workspace/refs.ts';
import type { Candidate } from '../candidate.ts';
import { mergeTrees } from './trees.ts';

/** The tree of `onto` with an attempt's change alone, whatever else its own base held. */
export async function changeOnto(candidate: Candidate, onto: Commit): Promise<string> {
  const { job, plan, attempt, base } = candidate;
  const sides = { ancestor: base.tree, mine: onto.tree, theirs: attempt.tree };
  const { tree, conflicts } = await mergeTrees(storeGit(plan.origin.commonDir), sides);
  const place = onto.id.slice(0, 12);
  if (conflicts.length > 0) {
    const near = (path: string): boolean => conflicts.some((other) => isWithin(path, other) || isWithin(other, path));
    const needed = (await uncommittedPaths(candidate, onto)).filter(near);
    const message = `${job} does not merge with ${place}. Start a new job there, or merge by hand: git cherry-pick ${base.id.slice(0, 12)}..${attempt.commit.slice(0, 12)}`;
    throw new Failure(
      Exit.verification,
      needed.length > 0 ? needsUncommitted(job, needed) : { code: 'does_not_merge', message },
      conflicts.map((path) => ({ code: 'conflict', path, message: `is changed by the job, and differs in ${place}` })),
    );
  }
  if (tree !== onto.tree || attempt.changes.length === 0) return tree;
  throw new Failure(Exit.noEdits, { code: 'already_there', message: `${place} holds all of ${job} already.` });
}

/** The user's uncommitted work that the attempt began from, as far as `onto` lacks it. */
export async function uncommittedPaths({ plan, base }: Candidate, onto: Commit): Promise<string[]> {
  const git = storeGit(plan.origin.commonDir);
  const [own, differing] = await Promise.all([
    diffTrees(git, await withoutUncommitted(git, base.id), base.id),
    diffTrees(git, onto.tree, base.tree),
  ]);
  const lacking = new Set(differing.map(({ path }) => path));
  return own.flatMap(({ path }) => (lacking.has(path) ? path : []));
}

export function needsUncommitted(job: string, paths: string[], verb = 'needs'): Reason {
  return {
    code: 'needs_uncommitted_work',
    message: `${job} ${verb} the uncommitted work that it began from: ${someOf(paths)}. Commit what it needs and try again, or use \`agy-gate apply ${job}\`.`,
  };
}
