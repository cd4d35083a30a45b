import * as z from 'zod';
import { editSettings, listOf, looseningKeys, workerSettings } from '../config/schema.ts';
import { workerRequest } from '../job/worker-plan.ts';
import { ExploreRequestSchema, ReviewRequestSchema } from '../review/request.ts';

export const MOST_LANES = 1000;
/** The id of the lane that gates the merge. */
export const COMBINED = '(combined)';
export const ModeSchema = z.enum(['edit', 'review', 'explore']);
export type LaneMode = z.infer<typeof ModeSchema>;

const pastedText = { text: true, name: true, lang: true, start_line: true } as const;
const review = ReviewRequestSchema.omit({ repo: true, job: true, previous: true, ...pastedText }).shape;
const explore = ExploreRequestSchema.omit({ repo: true }).shape;

/** The request keys that each mode takes. */
export const MODE_KEYS: Record<LaneMode, string[]> = {
  edit: Object.keys({ ...editSettings, ...workerRequest }),
  review: Object.keys(review),
  explore: Object.keys(explore),
};

const concurrency = z.int().min(1).max(64);
const ID_RULE = 'Expected 1 to 100 characters, without spaces or control characters';

const terms = {
  task: z.string().optional().describe('What to do. For a review it is the focus, and for explore the question.'),
  mode: ModeSchema.optional().describe('Default: edit.'),
  each: listOf(z.string().min(1))
    .optional()
    .describe('Globs. The lane is repeated for each file, with {file}, {dir}, {name} and {stem} filled in.'),
  ...explore,
  ...review,
  paths: listOf(z.string().min(1)).optional().describe('What a review covers, or where to explore first.'),
  ...editSettings,
  ...workerRequest,
};

const LaneSchema = z.strictObject({
  id: z
    .union([z.string().regex(/^[^\s\p{C}]{1,100}$/u, ID_RULE), z.int()], { error: ID_RULE })
    .optional()
    .describe("Default: the lane's number."),
  ...terms,
});

export const FleetSchema = z
  .strictObject({
    version: z.literal(1).optional().describe('The format of this file.'),
    name: z.string().min(1).max(100).optional(),
    ...terms,
    base: z.string().min(1).optional().describe('The commit that all edits start from. Default: the working files.'),
    concurrency: concurrency.optional().describe("The most lanes at once, within the user's limit on agy runs."),
    combine: z.boolean().optional().describe('Merges the passing edits and gates the result.'),
    jobs: z.array(LaneSchema).min(1).max(MOST_LANES).optional().describe('The lanes. Other keys are their defaults.'),
  })
  .superRefine((fleet, context) => {
    const refuse = (path: PropertyKey[], message: string): void => context.addIssue({ code: 'custom', path, message });
    const loosens = 'A fleet may not loosen the sandbox. Use the flag instead.';
    if (!fleet.jobs && fleet.each === undefined) refuse([], 'Give `jobs`, a list of lanes with an id and a task each.');
    for (const key of looseningKeys(fleet)) refuse([key], loosens);
    const ids = new Set<string>();
    for (const [at, lane] of (fleet.jobs ?? []).entries()) {
      for (const key of looseningKeys(lane)) refuse(['jobs', at, key], loosens);
      const id = String(lane.id ?? at + 1);
      if (ids.has(id)) refuse(['jobs', at, 'id'], `Another lane is called "${id}".`);
      ids.add(id);
    }
  });

/** A fleet file, as data. */
export type Fleet = z.infer<typeof FleetSchema>;
export type LaneTerms = z.infer<typeof LaneSchema>;

/** What the caller decides. It outranks the file, and it alone may loosen the sandbox. */
export const FleetOptionsSchema = z.strictObject({
  repo: z.string().optional().describe('A folder in the repository. Default: the current one.'),
  base: z.string().optional().describe('The commit that all edits start from.'),
  concurrency: concurrency.optional().describe('Lanes at once. It raises the limit on agy runs to match.'),
  combine: z.boolean().optional().describe('Merges the passing edits and gates the result.'),
  fresh: z.boolean().optional().describe('Runs every lane anew, even one that has passed.'),
  shard: z.string().optional().describe('I/N: runs every Nth lane, starting with the Ith.'),
  export: z.string().optional().describe('A folder for a git bundle and receipts of the results.'),
  from: z.array(z.string()).min(1).optional().describe('Exported folders to gate and combine, in place of agy.'),
  network: editSettings.network,
  ...workerSettings,
});

export type FleetOptions = z.infer<typeof FleetOptionsSchema>;
