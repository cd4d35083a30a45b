import * as z from 'zod';
import { durationOf, durationRule } from '../duration.ts';
import { EFFORTS } from '../models/slug.ts';

const text = z.string().regex(/\S/, 'Must not be blank');

/** A list, which may be written as its one item. */
export const listOf = <T extends z.ZodType>(item: T, expected = 'text') =>
  z.union([item, z.array(item).max(1000)], { error: `Expected ${expected}, or a list of such` });

export function toList<T>(value: T | T[] | undefined): T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

const texts = listOf(text, 'text (quote `true` and numbers)');
export const duration = z.string({ error: durationRule() }).refine((text) => durationOf(text), durationRule());

/** How agy is run, for every kind of job. */
export const workerSettings = {
  model: text.optional().describe("A slug from `agy-gate models`. Default: agy's own choice."),
  effort: z.enum(['auto', ...EFFORTS]).optional(),
  fallback_model: text.optional().describe('Used, and reported, when the model is out of quota or refuses.'),
  timeout: duration.optional().describe('Deadline for the job, not counting time in the queue. Default 30m.'),
  idle_timeout: duration.optional().describe('How long agy may be silent. Default 20m.'),
  sandbox: z.union([z.enum(['on', 'off']), z.boolean()], { error: 'Expected on or off' }).optional(),
};

/** The terms of an edit. */
export const editSettings = {
  only: texts.optional().describe('Paths that may change.'),
  allow: texts.optional().describe('Paths that need no declaring and stay out of the result.'),
  protect: texts.optional().describe('More paths whose change is held for a person.'),
  unprotect: texts.optional().describe('Tests or test settings that may be weakened.'),
  verify: texts.optional().describe('Commands that must pass, run in the repository root without the network.'),
  setup: texts.optional().describe('Commands that install dependencies or build, run with the network.'),
  copy: texts.optional().describe('Git-ignored files to copy from your checkout, such as .env. agy can read them.'),
  services: z
    .array(z.strictObject({ run: text, ready: text.optional().describe('A command that passes once it is up.') }))
    .max(20)
    .optional()
    .describe('Servers that start afresh beside the verifiers and the worker, on their private loopback.'),
  allow_dependency: texts.optional().describe('New dependencies that need no approval, by name or glob.'),
  withhold_env: texts.optional().describe('Variables that tests may skip without, although you have them set.'),
  results: texts.optional().describe('JUnit XML that the verifiers write, for a runner that is not read by itself.'),
  known_failures: z.boolean().optional().describe('Excuses tests that fail in the same way on the base.'),
  prove: listOf(z.enum(['seen', 'fix', 'tested']), '"seen", "fix" or "tested"')
    .optional()
    .describe('Stronger proof to require.'),
  probe_time: z
    .union([z.literal([0, '0']), duration])
    .optional()
    .describe("Limit for probes; 0 switches them off. Default: half the suite's time, or 10s if that is more."),
  repairs: z.int().min(0).max(20).optional().describe('How often a rejection goes back to the worker. Default 2.'),
  verify_timeout: duration.optional().describe('Limit for each verifier. Default 30m.'),
  network: z.boolean().optional().describe('Gives the verifiers the network.'),
};

export const RepositoryConfigSchema = z.strictObject({
  version: z.literal(1).optional().describe('The format of this file.'),
  ...editSettings,
  ...workerSettings,
});

export const UserConfigSchema = RepositoryConfigSchema.extend({
  concurrency: z.int().min(1).max(64).optional().describe('How many agy runs at once, across all jobs. Default 3.'),
  pool_size: z.int().min(0).max(64).optional().describe('How many idle workspaces are kept warm. Default 4.'),
  sandbox_read: texts.optional().describe('Hidden paths to show inside the sandbox.'),
  sandbox_write: texts.optional().describe('More paths that the sandbox may write.'),
  pass_env: texts.optional().describe('Secret-looking variables to pass into the sandbox.'),
});

export type Config = z.infer<typeof UserConfigSchema>;

export function isOn(setting: Config['sandbox']): boolean {
  return setting !== 'off' && setting !== false;
}

/** The keys with which settings that come from a repository would loosen the sandbox. */
export function looseningKeys({ sandbox, network }: Pick<Config, 'sandbox' | 'network'>): string[] {
  return [...(isOn(sandbox) ? [] : ['sandbox']), ...(network ? ['network'] : [])];
}
