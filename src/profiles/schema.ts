import * as z from 'zod';
import { MODES, nameSchema } from '../personas/schema.ts';

/** It is strict, so that a profile can hold no command, model or permission. */
export const ProfileSchema = z.strictObject({
  version: z.literal(1).describe('The format of this file.'),
  name: nameSchema,
  description: z.string().min(1).max(300),
  mode: z.enum(MODES).describe('The kind of job that it is for.'),
  persona: nameSchema.describe('Used unless the caller names another.'),
  path_shape: z
    .enum(['any', 'bounded', 'tests'])
    .describe('What each --only may cover: anything, less than the whole repository, or tests alone.'),
  requires: z.array(z.enum(['only', 'verify', 'prove-fix'])).describe('What the caller must supply.'),
  proves: z.array(z.literal('tested')).optional().describe('Proofs that it adds to those of `--prove`.'),
});

export type Profile = z.infer<typeof ProfileSchema>;
