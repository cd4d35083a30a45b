import * as z from 'zod';
import { requireSandbox } from '../../base/sandbox/probe.ts';
import { type Reach, reachOf } from '../config/reach.ts';
import { type Config, workerSettings } from '../config/schema.ts';
import { milliseconds } from '../duration.ts';
import { type Advice, adviceNotes, adviseBeforeDispatch } from '../models/advice.ts';
import type { Assignment } from '../models/demand.ts';
import type { Selection } from '../models/effort.ts';
import { splitSlug } from '../models/slug.ts';
import type { Persona } from '../personas/read.ts';
import type { ProfileInputs } from '../profiles/fit.ts';

/** The part of a request that every kind of job shares. Spread it into the kind's own schema. */
export const workerRequest = {
  ...workerSettings,
  persona: z.string().optional().describe('A name from `agy-gate personas list`, or the path of a Markdown file.'),
  profile: z.string().optional().describe('A name from `agy-gate profiles list`.'),
};

export type WorkerRequest = z.infer<z.ZodObject<typeof workerRequest>>;

/** How a job runs agy, fixed before it starts. */
export interface WorkerPlan {
  model?: string;
  effort?: string;
  fallback_model?: string;
  /** A persona's text. Each kind of job puts it at the head of its prompt. */
  instructions?: string;
  persona?: Pick<Persona, 'name' | 'sha256'>;
  /** Given before dispatch, when the model's tier is known. */
  advice?: Advice;
  timeout_ms: number;
  idle_ms: number;
  concurrency: number;
  pool_size: number;
  /** Absent when the sandbox is off. */
  sandbox?: Reach;
  /** For the user, shown with the result. */
  notes: string[];
}

/** The request is the kind's whole request, so that a profile can check the inputs that it requires. */
export async function planWorker(
  request: WorkerRequest & ProfileInputs,
  config: Config,
  work: Assignment,
): Promise<WorkerPlan> {
  const persona =
    (request.persona ?? request.profile) === undefined
      ? undefined
      : await (await import('../personas/cast.ts')).castPersona({ ...config, ...request }, work.mode);
  const terms = { ...config, sandbox: request.sandbox ?? config.sandbox };
  const { model, effort, notes } = await selectModel(request, terms, work);
  const advised = adviseBeforeDispatch(work, model);
  const advice = advised.relative_cost === 'unknown' ? undefined : advised;
  const sandbox = reachOf(terms);
  // It runs while the plan is made. A failure shows when the job is created.
  if (sandbox) requireSandbox().catch(() => {});
  return {
    model,
    effort,
    instructions: persona?.instructions,
    persona: persona && { name: persona.name, sha256: persona.sha256 },
    advice,
    fallback_model: request.fallback_model ?? config.fallback_model,
    timeout_ms: milliseconds(request.timeout ?? config.timeout ?? '30m'),
    idle_ms: milliseconds(request.idle_timeout ?? config.idle_timeout ?? '20m'),
    concurrency: config.concurrency ?? 3,
    pool_size: config.pool_size ?? 4,
    sandbox,
    // `standard` means that the task gave no hint of its difficulty, so the user's model goes unquestioned.
    notes: [...notes, ...(advice?.tier === 'standard' ? [] : adviceNotes(advice))],
  };
}

async function selectModel(request: WorkerRequest, config: Config, work: Assignment): Promise<Selection> {
  const model = request.model ?? config.model;
  // A flag outranks the configuration, also where the flag's effort is part of a slug.
  const effort = request.effort ?? (splitSlug(request.model ?? '').effort ? undefined : config.effort);
  if (effort === undefined) return { model, notes: [] };
  return (await import('../models/effort.ts')).selectEffort(model, effort, work, config);
}
