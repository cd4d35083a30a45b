import * as z from 'zod';
import type { Exit } from '../../base/outcome.ts';
import { findingsShape, NamedTestSchema, ReceiptSchema } from '../../gate/receipt.ts';
import { jobFile, readJobFile } from '../job/store.ts';
import { writeStored } from '../state/stored.ts';

const { verdict, reasons, changes, verifiers, tree } = ReceiptSchema.shape;

const AttemptSchema = z.object({
  attempt: z.int(),
  verdict,
  exit: z.custom<Exit>(Number.isInteger),
  reasons,
  ...findingsShape(NamedTestSchema),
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

/** An edit job's `state.json`. */
const EditStateSchema = z.object({
  attempts: z.array(AttemptSchema),
  /** Set while the worktree may hold work that no attempt does. It is then never reset or released. */
  unsaved: z.boolean(),
  /** The envelope of the last attempt, while that still awaits its verdict. */
  pending: z.string().optional(),
  follow_ups: z.array(z.string()),
  /** Where we last put the branch. */
  tip: tree.optional(),
  /** The tree that `apply` last brought into each of the user's checkouts. */
  applied: z.record(z.string(), tree).optional(),
});

export type EditState = z.infer<typeof EditStateSchema>;

export function readEditState(job: string): EditState {
  return readJobFile(job, 'state.json', EditStateSchema) ?? { attempts: [], unsaved: false, follow_ups: [] };
}

export function writeEditState(job: string, state: EditState): void {
  writeStored(jobFile(job, 'state.json'), state);
}
