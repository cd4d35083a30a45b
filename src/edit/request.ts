import * as z from 'zod';
import { editSettings } from '../config/schema.ts';
import { workerRequest } from '../job/worker-plan.ts';

export const TASK_LIMIT_BYTES = 100_000;

export const EditRequestSchema = z.strictObject({
  task: z.string().describe('What to do, in words.'),
  repo: z.string().optional().describe('A folder in the repository. Default: the current one.'),
  base: z.string().optional().describe('A commit to start from. Default: the working files as they are.'),
  holdout: z
    .string()
    .optional()
    .describe('A folder of tests, laid out as in the repository, that the worker never sees.'),
  review: z
    .boolean()
    .optional()
    .describe('Has work that passes reviewed. Findings go back as a repair, and the rest are held.'),
  ...editSettings,
  ...workerRequest,
});

/** What is left out comes from `.agy-gate.yaml`, then from the user's configuration. */
export type EditRequest = z.infer<typeof EditRequestSchema>;

const { repo, holdout, timeout, sandbox } = EditRequestSchema.shape;
const { repairs: _, ...gateSettings } = editSettings;

export const JudgeRequestSchema = z.strictObject({
  ref: z.string().optional().describe('A commit or branch. Default: the uncommitted work.'),
  base: z
    .string()
    .optional()
    .describe("What the work forks from. Default: HEAD, a branch's fork point, or a commit's parent."),
  repo,
  holdout,
  ...gateSettings,
  timeout,
  sandbox,
});

/** What is left out comes from the base's `.agy-gate.yaml`, then from the user's configuration. */
export type JudgeRequest = z.infer<typeof JudgeRequestSchema>;

export const RecheckRequestSchema = JudgeRequestSchema.omit({ ref: true, base: true, repo: true }).extend({
  onto: z.string().optional().describe('A commit to move the change to. Default: the base that it has.'),
});

/** Each term that is given replaces the job's own. The rest stay. */
export type RecheckRequest = z.infer<typeof RecheckRequestSchema>;
