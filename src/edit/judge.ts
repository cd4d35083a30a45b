import { diffTrees } from '../../base/git/objects.ts';
import { type Commit, openRepository, type Repository, requireRoot, resolveCommit } from '../../base/git/repository.ts';
import { usageError } from '../../base/outcome.ts';
import { isDocument } from '../../gate/documents.ts';
import { loadConfigAt, parseRequest, REPOSITORY_CONFIG } from '../config/load.ts';
import { runAs, type Watcher } from '../job/supervise.ts';
import { DEFAULT_BRANCHES, findCommit, forkPoint, mergeBase, requireCommit } from '../workspace/commits.ts';
import { planBase } from './base.ts';
import { edit } from './kind.ts';
import { type EditPlan, planTerms } from './plan.ts';
import { type JudgeRequest, JudgeRequestSchema } from './request.ts';
import type { EditResult } from './result.ts';

/** Gates a commit, a branch or uncommitted work, from any author, as a job's candidate. It needs no agy. */
export async function judge(request: JudgeRequest, watcher?: Watcher): Promise<EditResult> {
  return (await runAs(edit, await planJudge(request), watcher)) as EditResult;
}

export async function planJudge(given: JudgeRequest): Promise<EditPlan> {
  const { ref, base: baseName, repo, ...terms } = parseRequest(JudgeRequestSchema, given);
  const repository = await openRepository(requireRoot(repo));
  const notes: string[] = [];
  const work =
    ref === undefined
      ? await planBase(repository, undefined, notes, terms.holdout)
      : await requireCommit(repository, ref);
  const base = await chooseBase(repository, work, ref, baseName);
  // The change must not set its own terms.
  const config = await loadConfigAt(repository.git, base.tree);
  const isCommitted = ref !== undefined || work.id === repository.head?.id;
  const task = isCommitted ? await messagesOf(repository, base, work) : 'Judge uncommitted work';
  const plan = await planTerms({ ...terms, task }, { repository, base, config });
  if (
    plan.policy.verify.length === 0 &&
    !(await diffTrees(repository.git, base.tree, work.tree)).every(({ path }) => isDocument(path))
  )
    throw usageError(
      'no_verifier',
      `Give at least one --verify COMMAND. Saved ones are read from the base's ${REPOSITORY_CONFIG}, so commit that first.`,
    );
  plan.worker.notes.push(...notes);
  return { ...plan, supplied: work.tree, judges: isCommitted ? 'commit' : 'uncommitted' };
}

/** Where the work forks from the named base. Without one: HEAD, a branch's fork point, or a commit's parent. */
async function chooseBase(repository: Repository, work: Commit, ref?: string, name?: string): Promise<Commit> {
  if (name !== undefined) {
    const tip = (await findCommit(repository, name)) ?? (await requireCommit(repository, name));
    const fork = await forkPoint(repository, work, name, tip);
    if (fork) return fork;
    throw usageError(
      'unrelated_base',
      `The work and ${name} share no commit here. In a shallow clone: git fetch --unshallow`,
    );
  }
  if (ref === undefined) return requireCommit(repository, 'HEAD');
  const full = await repository.git.text(
    ['rev-parse', '--symbolic-full-name', '--verify', '--quiet', '--end-of-options', ref],
    { answers: [1] },
  );
  if (ref !== 'HEAD' && /^refs\/(heads|remotes)\//.test(full)) {
    const others = await Promise.all([...DEFAULT_BRANCHES, 'HEAD'].map((other) => resolveCommit(repository, other)));
    const trunks = others.slice(0, -1).flatMap((other) => (other && other.id !== work.id ? other.id : []));
    for (const tips of [trunks, others.slice(-1).flatMap((head) => head?.id ?? [])]) {
      const fork = await mergeBase(repository, work, tips);
      if (fork && fork.id !== work.id) return fork;
    }
  }
  const parent = await resolveCommit(repository, `${work.id}^`);
  if (parent) return parent;
  throw usageError(
    'unknown_base',
    `${ref} has no parent here to compare it with. Name one with --base, or fetch more history.`,
  );
}

const LONGEST_TASK = 20_000;

/** The commits' own words stand in for a task. */
async function messagesOf({ git }: Repository, base: Commit, work: Commit): Promise<string> {
  const log = ['rev-list', '--reverse', '--no-merges', '--max-count=50', '--no-commit-header', '--format=%B'];
  return (
    (await git.text([...log, work.id, `^${base.id}`])).trim().slice(0, LONGEST_TASK) || `Judge ${work.id.slice(0, 12)}`
  );
}
