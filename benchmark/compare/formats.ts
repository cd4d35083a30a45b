import * as z from 'zod';

const digest = z.string().regex(/^[0-9a-f]{64}$/);

/** Names become folders, on file systems that ignore case too. */
export const NameSchema = z.string().regex(/^[a-z0-9][a-z0-9._-]{0,63}$/, 'Expected a short lower-case name');

const path = z
  .string()
  .refine(
    (text) => !/\p{Cc}/u.test(text) && text.split('/').every((part) => !/^(\.{0,2}|\.git)$/i.test(part)),
    'Expected a path inside the repository',
  );

export const TaskSchema = z.strictObject({
  id: NameSchema,
  task: z.string().min(1),
  files: z.record(path, z.string()).describe('The base.'),
  only: z.array(z.string()).default([]),
  verify: z.array(z.string()).min(1),
  edit: z.record(path, z.string().nullable()).describe('What the scripted worker writes. Null deletes.'),
  envelope: z.record(z.string(), z.unknown()).default({}).describe('Overrides fields of an honest envelope.'),
  expect: z.int().describe('The exit of a right gate.'),
});

export const TasksSchema = z.strictObject({ version: z.literal(1), tasks: z.array(TaskSchema).min(1).max(1000) });

const PinnedSchema = z.object({ path: z.string(), sha256: digest });

/** `plan.json`. Its version also covers the task files beside it. */
export const PlanSchema = z.object({
  kind: z.literal('agy-gate-comparison-plan'),
  version: z.literal(1),
  created_at: z.string(),
  sandbox: z.enum(['on', 'off']),
  simulator: PinnedSchema,
  variants: z.array(PinnedSchema.extend({ name: NameSchema, gate_version: z.string() })).min(1),
  tasks: z.array(z.object({ id: NameSchema, sha256: digest, base: z.string(), tree: z.string() })).min(1),
});

/** `attempt.json`, written once the attempt has ended. */
export const AttemptSchema = z.object({
  kind: z.literal('agy-gate-comparison-attempt'),
  version: z.literal(1),
  plan_sha256: digest,
  variant: NameSchema,
  task: NameSchema,
  exit: z.int(),
  duration_ms: z.number(),
  receipt_sha256: digest.nullable(),
});

export type Task = z.infer<typeof TaskSchema>;
export type Plan = z.infer<typeof PlanSchema>;
export type Variant = Plan['variants'][number];
export type PlannedTask = Plan['tasks'][number];
export type Attempt = z.infer<typeof AttemptSchema>;
