import { readdirSync } from 'node:fs';
import * as z from 'zod';
import type { Commit } from '../../base/git/repository.ts';
import type { Exit } from '../../base/outcome.ts';
import { ApprovalSchema, findingsShape, NamedTestSchema, ReceiptSchema } from '../../gate/receipt.ts';
import { jobFile, jobFolder, missingFile, readJobFile } from '../job/store.ts';
import { writeStored } from '../state/stored.ts';

const { verdict, reasons, changes, verifiers, tree } = ReceiptSchema.shape;

const AttemptSchema = z.object({
  attempt: z.int(),
  verdict,
  exit: z.custom<Exit>(Number.isInteger),
  reasons,
  ...findingsShape(NamedTestSchema),
  approval: ApprovalSchema.optional(),
  /** What `--review` held against this tree. Absent if it was not reviewed. */
  review: reasons.optional(),
  /** The base that it was made on. Absent until `recheck --onto` moves the job to another. */
  base: z.object({ id: tree, tree }).optional(),
  tree,
  commit: tree,
  ref: z.string(),
  changes,
  verifiers: z.array(verifiers.element.extend({ output: z.string() })),
  /** The worker's own words. */
  account: z
    .object({
      summary: z.string(),
      risks: z.array(z.string()),
      open_questions: z.array(z.string()),
      whys: z.record(z.string(), z.string()).optional().describe('For each file that it explained.'),
    })
    .optional(),
  receipt: z.string().optional(),
});

export type Attempt = z.infer<typeof AttemptSchema>;

/**
 * - `settled`: nothing is under way.
 * - `asking`: the worker has a turn to take, and has left no edit outside an attempt.
 * - `editing`: the workspace may hold work that no attempt does, so it is never reset or released.
 * - `judging`: the last attempt awaits its verdict.
 * - `rechecking`: the last attempt's work is to be judged again, on the plan's base and terms, with no worker.
 */
const PhaseSchema = z.enum(['settled', 'asking', 'editing', 'judging', 'rechecking']);

/** An edit job's `state.json`. */
const EditStateSchema = z.object({
  phase: PhaseSchema,
  attempts: z.array(AttemptSchema),
  /** The last envelope that a worker gave, and the tree that it describes. */
  answer: z.object({ tree, envelope: z.string() }).optional(),
  follow_ups: z.array(z.string()),
  /** The last commit that passed under the present terms. */
  tip: tree.optional(),
  /** The tree that release 0.1.0 applied to each of the user's checkouts. */
  applied: z.record(z.string(), tree).optional(),
});

export type EditState = z.infer<typeof EditStateSchema>;

/** Release 0.1.0 kept the phase in two fields. */
const FirstStateSchema = EditStateSchema.omit({ phase: true })
  .extend({ unsaved: z.boolean(), pending: z.string().optional() })
  .transform(({ unsaved, pending, ...state }): EditState => {
    const last = state.attempts.at(-1);
    if (pending !== undefined && last)
      return { ...state, phase: 'judging', answer: { tree: last.tree, envelope: pending } };
    return { ...state, phase: unsaved ? 'editing' : 'settled' };
  });

const StoredStateSchema = z.union([EditStateSchema, FirstStateSchema]);

export function readEditState(job: string): EditState {
  const state = readJobFile(job, 'state.json', StoredStateSchema);
  if (state) return state;
  // To start afresh would write over the refs of the attempts that those receipts are for.
  if (readdirSync(jobFolder(job)).some((name) => name.startsWith('receipt-'))) throw missingFile(job, 'state.json');
  return { phase: 'settled', attempts: [], follow_ups: [] };
}

export function writeEditState(job: string, state: EditState): void {
  writeStored(jobFile(job, 'state.json'), state);
}

export function baseOf(attempt: Attempt, plan: { base: Commit }): Commit {
  return attempt.base ?? plan.base;
}
