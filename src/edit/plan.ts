import { resolve } from 'node:path';
import { realPath } from '../../base/files.ts';
import { type Commit, conventionsOf, openRepository, type Repository, requireRoot } from '../../base/git/repository.ts';
import { usageError } from '../../base/outcome.ts';
import { isDocument } from '../../gate/documents.ts';
import { type Policy, validatePolicy } from '../../gate/policy.ts';
import type { NamedTest } from '../../gate/tests/identity.ts';
import { DEFAULT_VERIFY_TIMEOUT_MS } from '../../gate/verification.ts';
import { loadConfig, parseRequest } from '../config/load.ts';
import { type Config, toList } from '../config/schema.ts';
import { milliseconds } from '../duration.ts';
import { copyableFiles } from '../environment/copy.ts';
import type { SitePlan } from '../environment/site.ts';
import { planWorker } from '../job/worker-plan.ts';
import { planBase } from './base.ts';
import { holdoutFolder, requireHidden } from './holdout.ts';
import { type EditRequest, EditRequestSchema, TASK_LIMIT_BYTES } from './request.ts';

export interface EditPlan extends SitePlan {
  kind: 'edit';
  task: string;
  probe_time_ms?: number;
  prove: ('seen' | 'fix' | 'tested')[];
  holdout?: string;
  repairs: number;
  /** A tree that was made elsewhere. It is judged in place of a worker's first attempt. */
  supplied?: string;
  /** The tests that the parts of that tree fixed when they were gated alone. */
  mended?: NamedTest[];
  /** Set when that tree is the user's own work, rather than work that they have yet to take. */
  judges?: 'commit' | 'uncommitted';
  /** Whether work that passes is reviewed too. */
  review?: boolean;
}

/** What the edits of a fleet have in common, so that it is read once. */
export interface SharedBase {
  repository: Repository;
  base: Commit;
  /** In place of the configuration in the working files. */
  config?: Config;
}

/** Fixes everything that the verdict will rest on, before any worker starts. */
export function planEdit(given: EditRequest, shared?: SharedBase): Promise<EditPlan> {
  return plan(given, shared, { hasWorker: true });
}

/** As `planEdit`, for a tree that was made elsewhere and so needs no model. */
export function planTerms(given: EditRequest, shared: SharedBase): Promise<EditPlan> {
  return plan(given, shared, { hasWorker: false });
}

async function plan(
  given: EditRequest,
  shared: SharedBase | undefined,
  { hasWorker }: { hasWorker: boolean },
): Promise<EditPlan> {
  const request = parseRequest(EditRequestSchema, given);
  const { task } = request;
  if (task.trim() === '') throw usageError('no_task', 'Say what to do: agy-gate run "TASK", or --task-file FILE.');
  if (Buffer.byteLength(task) > TASK_LIMIT_BYTES) {
    throw usageError(
      'task_too_long',
      `The task is over ${TASK_LIMIT_BYTES} bytes. Put the detail in a file in the repository and name it.`,
    );
  }
  const root = shared?.repository.root ?? requireRoot(request.repo);
  const [repository, config] = await Promise.all([
    shared?.repository ?? openRepository(root),
    shared?.config ?? loadConfig(root),
  ]);
  const settings = { ...config, ...request };
  const policy: Policy = {
    only: toList(settings.only),
    allow: toList(settings.allow),
    protect: [...toList(config.protect), ...toList(request.protect)],
    unprotect: toList(settings.unprotect),
    expect_edits: true,
    verify: toList(settings.verify),
    results: settings.results === undefined ? undefined : toList(settings.results),
    known_failures: settings.known_failures,
  };
  validatePolicy(policy);
  if (hasWorker && policy.verify.length === 0 && !isAboutDocuments(policy, task)) {
    const documents = "A job that changes only documents needs none: say so with --only '**/*.md'.";
    throw usageError(
      'no_verifier',
      `Give at least one --verify COMMAND, or save some with \`agy-gate init\`. ${documents}`,
    );
  }

  // Choosing an effort asks agy for its models.
  const workerConfig = hasWorker ? config : { ...config, effort: undefined };
  const worker = await planWorker(request, workerConfig, { mode: 'edit', subject: task });
  if (!hasWorker) Object.assign(worker, { advice: undefined, notes: [] });
  if (!shared && request.verify && realPath(resolve(request.repo ?? '.')) !== root)
    worker.notes.push(`Commands run in ${root}, the root of the repository, and paths are taken from there.`);
  const holdout = request.holdout === undefined ? undefined : holdoutFolder(request.holdout);
  const base = shared?.base ?? (await planBase(repository, request.base, worker.notes, holdout));
  await requireHidden(repository, base, holdout);
  return {
    kind: 'edit',
    title: task.trim().split('\n')[0] ?? '',
    repo: root,
    worker,
    task,
    origin: { root, commonDir: repository.commonDir, conventions: conventionsOf(repository, { trusted: true }) },
    base,
    policy,
    setup: toList(settings.setup),
    copy: await copyableFiles(repository, toList(settings.copy), worker.notes),
    services: settings.services,
    allow_dependency: toList(settings.allow_dependency),
    withhold_env: toList(settings.withhold_env),
    probe_time_ms: probeTime(settings.probe_time),
    prove: [...new Set([...toList(settings.prove), ...(await proofsOfProfile(request.profile))])],
    holdout,
    repairs: settings.repairs ?? 2,
    verify_timeout_ms: settings.verify_timeout ? milliseconds(settings.verify_timeout) : DEFAULT_VERIFY_TIMEOUT_MS,
    network: settings.network ?? false,
    review: request.review,
  };
}

/** Whether a job may start without a verifier. If it changes anything but documents after all, it cannot pass. */
function isAboutDocuments({ only }: Policy, task: string): boolean {
  if (only.length === 0)
    return /\b(readme|changelog|docs|documentation|guide|manual|tutorial)\b|\.(md|rst|adoc)\b/i.test(task);
  return only.every((glob) => isDocument(glob) || /(^|\/)(docs?|documentation)(\/[/*]*)?$/.test(glob));
}

async function proofsOfProfile(name: string | undefined): Promise<EditPlan['prove']> {
  if (name === undefined) return [];
  return (await (await import('../profiles/registry.ts')).findProfile(name)).proves ?? [];
}

function probeTime(setting: Config['probe_time']): number | undefined {
  if (setting === undefined) return undefined;
  return setting === 0 || setting === '0' ? 0 : milliseconds(setting);
}
