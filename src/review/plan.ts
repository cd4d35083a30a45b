import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { realPath, unlessMissing } from '../../base/files.ts';
import { openRepository, type Repository, requireRoot } from '../../base/git/repository.ts';
import { usageError } from '../../base/outcome.ts';
import { redactSecrets } from '../../base/secrets/index.ts';
import { loadConfig, loadConfigAt, parseRequest } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import type { JobPlan } from '../job/kind.ts';
import { planWorker } from '../job/worker-plan.ts';
import { captureWorkingTree } from '../workspace/working-tree.ts';
import type { Exploration } from './explore/run.ts';
import { readPrevious } from './previous.ts';
import { type ExploreRequest, ExploreRequestSchema, type ReviewRequest, ReviewRequestSchema } from './request.ts';
import type { Review } from './run.ts';
import { resolveTarget } from './target/resolve.ts';
import { headTree, requireCommit } from './target/revisions.ts';
import type { Subject } from './target/subject.ts';

export interface ReadOnlyPlan extends JobPlan {
  /** The repository's git folder and every checkout of it: all that holds unredacted code or history. */
  hidden: string[];
}

export interface ReviewPlan extends ReadOnlyPlan, Review {}
export interface ExplorePlan extends ReadOnlyPlan, Exploration {}

const DEFAULT_MAX_PARTS = 64;

/** Checks a request and freezes its target. Nothing is sent anywhere yet. */
export async function planReview(given: ReviewRequest): Promise<ReviewPlan> {
  const request = parseRequest(ReviewRequestSchema, given);
  if (request.model && request.models) throw usageError('conflicting_options', 'Give --model or --models, not both.');
  const previous = request.previous === undefined ? undefined : await readPrevious(request.previous);
  const { subject, repository, trustedTree } = await resolveTarget(request);
  const [context, focus] = [await redacted(request.context), await redacted(request.focus)];
  const description = await redactSecrets(subject.description);
  const config = await trustedConfig(repository, trustedTree);
  return {
    kind: 'review',
    title: `Review ${description}`,
    repo: repository?.root,
    folder: repository ? undefined : realPath(resolve(request.repo ?? '.')),
    hidden: await foldersOf(repository),
    worker: await planWorker(request, config, { mode: 'review', subject: focus ?? description }),
    subject: { ...withoutReport(subject, request.previous), description },
    steering: { context, focus, adversarial: request.adversarial, security: request.security },
    models: [...new Set(request.models)],
    failOn: request.fail_on ?? 'high',
    maxParts: request.max_parts ?? DEFAULT_MAX_PARTS,
    previous,
  };
}

export async function planExplore(given: ExploreRequest): Promise<ExplorePlan> {
  const request = parseRequest(ExploreRequestSchema, given);
  const repository = await openRepository(requireRoot(request.repo));
  const { commit, paths = [] } = request;
  const { tree } = await (commit === undefined ? captureWorkingTree(repository) : requireCommit(repository, commit));
  const [question, context] = [await redacted(request.question), await redacted(request.context)];
  const title = `Explore ${question ?? 'inventory'}`;
  const config = await trustedConfig(repository, headTree(repository));
  return {
    kind: 'explore',
    title,
    repo: repository.root,
    hidden: await foldersOf(repository),
    worker: await planWorker(request, config, { mode: 'explore', subject: question ?? title }),
    root: repository.root,
    tree,
    question,
    context,
    paths,
  };
}

/** An earlier result that was saved in the repository is no part of the work. */
function withoutReport(subject: Subject, file: string | undefined): Subject {
  const path = file && relative(subject.root, unlessMissing(() => realpathSync.native(file)) ?? '');
  return { ...subject, files: subject.files.filter((each) => each.path !== path || each.kind !== 'created') };
}

async function redacted(text: string | undefined): Promise<string | undefined> {
  return text?.trim() ? redactSecrets(text) : undefined;
}

/** A change must not configure its own review, so the repository's file is taken from a tree that precedes it. */
function trustedConfig(repository: Repository | undefined, tree: string | undefined): Promise<Config> {
  return repository && tree ? loadConfigAt(repository.git, tree) : loadConfig();
}

async function foldersOf(repository: Repository | undefined): Promise<string[]> {
  if (!repository) return [];
  const fields = await repository.git.fields(['worktree', 'list', '--porcelain', '-z']);
  return [repository.commonDir, ...fields.flatMap((field) => /^worktree (.*)$/s.exec(field)?.[1] ?? [])];
}
