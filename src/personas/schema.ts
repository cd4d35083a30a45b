import * as z from 'zod';

export const MODES = ['edit', 'review', 'explore', 'text'] as const;
export type JobMode = (typeof MODES)[number];

/** Each level above the first, with the verdict of the receipt that earns it. */
export const EVIDENCE_VERDICTS = {
  'offline-only': undefined,
  'real-escalation-observed': 'held',
  'accepted-real-candidate': 'passed',
} as const;
type Evidence = keyof typeof EVIDENCE_VERDICTS;

export const NAME = /^[a-z0-9][a-z0-9-]{0,63}$/;
export const nameSchema = z.string().regex(NAME, 'Use up to 64 lower-case letters, digits and hyphens');

export const PersonaFrontMatterSchema = z.strictObject({
  version: z.literal(1).optional().describe('The format of this file.'),
  name: nameSchema.optional().describe("Default: the file's name."),
  description: z.string().trim().min(1).max(300).describe('What it is for, in one line.'),
  modes: z
    .array(z.enum(MODES))
    .min(1)
    .default(['review', 'explore', 'text'])
    .describe('The kinds of job that it may do. Without `edit` it is read-only.'),
  evidence: z
    .enum(Object.keys(EVIDENCE_VERDICTS) as [Evidence, ...Evidence[]])
    .default('offline-only')
    .describe('How far it has been tried. It never affects a verdict.'),
  receipt: z.string().optional().describe('For evidence above offline-only: a receipt, relative to this file.'),
});
