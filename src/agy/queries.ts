import * as z from 'zod';
import { Exit, Failure } from '../../base/outcome.ts';
import { ask } from './ask.ts';
import { explainError } from './failures.ts';
import type { Agy } from './find.ts';
import { parseJson } from './stream/events.ts';

export interface Model {
  slug: string;
  label: string;
}

const quotaBucket = z.object({
  id: z.string(),
  name: z.string(),
  window: z.string().optional(),
  // agy omits empty fields, and an empty bucket must not look full.
  remaining_fraction: z.number().default(0),
  reset_time: z.string().optional(),
  description: z.string().optional(),
});
const quotaGroup = z.object({
  name: z.string(),
  description: z.string().optional(),
  buckets: z.array(quotaBucket).default([]),
});
const quotaAnswer = z.object({ command: z.object({ data: z.object({ groups: z.array(quotaGroup) }) }) });

export type QuotaBucket = z.infer<typeof quotaBucket>;
export type QuotaGroup = z.infer<typeof quotaGroup>;

/** The models that this account may use. Throws a `Failure`, such as `signed_out`. */
export async function listModels(agy: Agy, signal?: AbortSignal): Promise<Model[]> {
  const { exitCode, stdout, stderr } = await ask(agy.bin, ['models'], signal);
  if (exitCode !== 0) throw explainError({ stderr, exitCode });
  const models = [...stdout.matchAll(/^(\S+)\t(.+)$/gm)].map(([, slug = '', label = '']) => ({ slug, label }));
  if (models.length > 0) return models;
  throw new Failure(Exit.workerFailed, { code: 'no_models', message: 'agy listed no models. Run: agy models' });
}

/** What is left of the account's quota. Asking spends none. Throws a `Failure`, such as `quota_unavailable`. */
export async function readQuota(agy: Agy, signal?: AbortSignal): Promise<QuotaGroup[]> {
  const { exitCode, stdout, stderr } = await ask(agy.bin, ['--print=/usage', '--output-format', 'json'], signal);
  const groups = parseQuota(stdout);
  if (groups) return groups;
  if (exitCode !== 0 && exitCode !== 2) throw explainError({ stderr, exitCode });
  throw new Failure(Exit.workerFailed, {
    code: 'quota_unavailable',
    message: 'agy reported no quota, as happens when it signs in with an API key. To see why, run: agy --print=/usage',
  });
}

export function parseQuota(stdout: string): QuotaGroup[] | undefined {
  return stdout
    .split('\n')
    .map((line) => quotaAnswer.safeParse(parseJson(line)).data?.command.data.groups)
    .find(Boolean);
}
