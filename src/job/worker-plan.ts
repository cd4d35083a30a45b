import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as z from 'zod';
import { type Config, isOn, toList, workerSettings } from '../config/schema.ts';
import { milliseconds } from '../duration.ts';

/** The part of a request that every kind of job shares. Spread it into the kind's own schema. */
export const workerRequest = {
  ...workerSettings,
  persona: z.string().optional().describe('A name from `agy-gate personas list`.'),
  profile: z.string().optional().describe('A name from `agy-gate profiles list`.'),
};

export type WorkerRequest = z.infer<z.ZodObject<typeof workerRequest>>;
export type JobMode = 'edit' | 'review' | 'explore' | 'text';

/** How a job runs agy, fixed before it starts. */
export interface WorkerPlan {
  model?: string;
  effort?: string;
  fallback_model?: string;
  /** A persona's text. Each kind of job puts it at the head of its prompt. */
  instructions?: string;
  timeout_ms: number;
  idle_ms: number;
  concurrency: number;
  pool_size: number;
  /** What the user has added to the sandbox's reach. Absent when the sandbox is off. */
  sandbox?: { read: string[]; write: string[]; env: string[] };
  /** For the user, shown with the result. */
  notes: string[];
}

/** `subject` is the task or question, from which an effort can be chosen. */
export async function planWorker(
  request: WorkerRequest,
  config: Config,
  _job: { mode: JobMode; subject: string },
): Promise<WorkerPlan> {
  const paths = (list: Config['sandbox_read']): string[] =>
    toList(list).map((path) => resolve(homedir(), path.replace(/^~\/?/, '')));
  return {
    model: request.model ?? config.model,
    effort: request.effort ?? config.effort,
    fallback_model: request.fallback_model ?? config.fallback_model,
    timeout_ms: milliseconds(request.timeout ?? config.timeout ?? '30m'),
    idle_ms: milliseconds(request.idle_timeout ?? config.idle_timeout ?? '20m'),
    concurrency: config.concurrency ?? 3,
    pool_size: config.pool_size ?? 4,
    sandbox: isOn(request.sandbox ?? config.sandbox)
      ? { read: paths(config.sandbox_read), write: paths(config.sandbox_write), env: toList(config.pass_env) }
      : undefined,
    notes: [],
  };
}
