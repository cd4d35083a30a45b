import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { realPath, unlessMissing } from '../../base/files.ts';
import { openRepository, type Repository, requireRoot } from '../../base/git/repository.ts';
import { usageError } from '../../base/outcome.ts';
import { redactSecrets } from '../../base/secrets/index.ts';
import { loadConfig, loadConfigAt, parseRequest } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import type { JobPlan } from '../job/plan.ts';
import { planWorker, type WorkerPlan } from '../job/worker-plan.ts';
import { listWorktrees } from '../workspace/porcelain.ts';
import type { Exploration } from './explore/run.ts';
import { readPrevious } from './previous.ts';
import type { ReproductionPlan } from './reproduce/plan.ts';
import { type ExploreRequest, ExploreRequestSchema, type ReviewRequest, ReviewRequestSchema } from './request.ts';
import type { Review } from './run.ts';
import { dropObjects } from './target/objects.ts';
import { resolveRevision, resolveTarget } from './target/resolve.ts';
import { headTree } from './target/revisions.ts';
import { gitOf, type Source, type Subject } from './target/subject.ts';

export interface ReadOnlyPlan extends JobPlan {
  /** The repository's git folder and every checkout of it: all that holds unredacted code or history. */
  hidden: string[];
  shell?: boolean;
}

export interface ReviewPlan extends ReadOnlyPlan, Review {
  reproduction?: ReproductionPlan;
}

export interface ExplorePlan extends ReadOnlyPlan, Exploration {}

export const DEFAULTS = { failOn: 'high', maxParts: 64 } as const;

/** Checks a request and freezes its target. Nothing is sent anywhere yet. */
export async function planReview(given: ReviewRequest): Promise<ReviewPlan> {
  const request = parseRequest(ReviewRequestSchema, given);
  if (request.model && request.models) throw usageError('conflicting_options', 'Give --model or --models, not both.');
  if (!request.reproduce && (request.verify ?? request.setup) !== undefined) {
    throw usageError('conflicting_options', '--verify and --setup are for --reproduce. Add it, or drop them.');
  }
  const previous = request.previous === undefined ? undefined : await readPrevious(request.previous);
  const resolved = await resolveTarget(request);
  const { subject, repository, trustedTree } = resolved;
  return holding(subject, async () => {
    const [context, focus] = [await redacted(request.context), await redacted(request.focus)];
    const description = await redactSecrets(subject.description);
    const config = await trustedConfig(subject, trustedTree);
    const reproduction = request.reproduce
      ? await (await import('./reproduce/plan.ts')).planReproduction(request, resolved, config)
      : undefined;
    const worker = await planWorker(request, config, { mode: 'review', subject: focus ?? description });
    return {
      kind: 'review',
      title: `Review ${description}`,
      repo: repository?.root,
      folder: repository ? undefined : realPath(resolve(request.repo ?? '.')),
      hidden: await foldersOf(repository),
      worker,
      shell: shellFor(request, worker, subject),
      subject: { ...withoutReport(subject, request.previous), description },
      steering: { context, focus, adversarial: request.adversarial, security: request.security },
      models: [...new Set(request.models)],
      failOn: request.fail_on ?? DEFAULTS.failOn,
      maxParts: request.max_parts ?? DEFAULTS.maxParts,
      previous,
      reproduction,
    };
  });
}

export async function planExplore(given: ExploreRequest): Promise<ExplorePlan> {
  const request = parseRequest(ExploreRequestSchema, given);
  const repository = await openRepository(requireRoot(request.repo));
  const source = await resolveRevision(repository, request.commit);
  return holding(source, async () => {
    const [question, context] = [await redacted(request.question), await redacted(request.context)];
    const title = `Explore ${question ?? 'inventory'}`;
    const config = await trustedConfig(source, headTree(repository));
    const worker = await planWorker(request, config, { mode: 'explore', subject: question ?? title });
    return {
      kind: 'explore',
      title,
      repo: repository.root,
      hidden: await foldersOf(repository),
      worker,
      shell: shellFor(request, worker, source),
      ...source,
      question,
      context,
      paths: request.paths ?? [],
    };
  });
}

/** What was frozen for a plan goes if the plan comes to nothing. */
function holding<Plan>(source: Source, plan: () => Promise<Plan>): Promise<Plan> {
  return plan().catch((error: unknown) => {
    dropObjects(source);
    throw error;
  });
}

function shellFor({ shell }: { shell?: boolean }, worker: WorkerPlan, { tree }: Source): true | undefined {
  if (!shell) return undefined;
  if (!worker.sandbox)
    throw usageError('conflicting_options', '--shell needs the sandbox. Drop it, or use --sandbox on.');
  if (!tree) throw usageError('conflicting_options', '--shell needs files to run on. Add --agentic, or drop it.');
  return true;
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
function trustedConfig(source: Source, tree: string | undefined): Promise<Config> {
  return tree ? loadConfigAt(gitOf(source), tree) : loadConfig();
}

export async function foldersOf(repository: Repository | undefined): Promise<string[]> {
  if (!repository) return [];
  const { commonDir } = repository;
  return [commonDir, ...(await listWorktrees(commonDir)).map(({ path }) => path)];
}
