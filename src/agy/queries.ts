import * as z from 'zod';
import { parseJson } from '../../base/json.ts';
import { Exit, Failure } from '../../base/outcome.ts';
import { requireSandbox } from '../../base/sandbox/probe.ts';
import { loadConfig } from '../config/load.ts';
import { reachOf, withReach } from '../config/reach.ts';
import type { Config } from '../config/schema.ts';
import { type Answer, ask } from './ask.ts';
import { confineAgy } from './confinement.ts';
import { explainError } from './failures.ts';
import type { Agy } from './find.ts';
import { whileSignedIn, withHome } from './home.ts';
import { carriedSettings } from './settings.ts';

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
export async function listModels(agy: Agy, signal?: AbortSignal, config?: Config): Promise<Model[]> {
  const { exitCode, stdout, stderr } = await askAsJob(agy, ['models'], signal, config);
  if (exitCode !== 0) throw explainError({ stderr, exitCode });
  const models = [...stdout.matchAll(/^(\S+)\t(.+)$/gm)].map(([, slug = '', label = '']) => ({ slug, label }));
  if (models.length > 0) return models;
  throw new Failure(Exit.workerFailed, { code: 'no_models', message: 'agy listed no models. Run: agy models' });
}

/** What is left of the account's quota. Asking spends none. Throws a `Failure`, such as `quota_unavailable`. */
export async function readQuota(agy: Agy, signal?: AbortSignal): Promise<QuotaGroup[]> {
  const { exitCode, stdout, stderr } = await askAsJob(agy, ['--print=/usage', '--output-format', 'json'], signal);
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

/** With the sign-in, settings and sandbox that a job would have, so that the answer holds for a job. */
async function askAsJob(agy: Agy, args: string[], signal?: AbortSignal, config?: Config): Promise<Answer> {
  const reach = reachOf(config ?? (await loadConfig()));
  // No model takes part, so a machine with no sandbox can still ask.
  const sandboxed =
    reach !== undefined &&
    (await requireSandbox().then(
      () => true,
      () => false,
    ));
  const sandbox = sandboxed ? withReach({ writable: [], network: false }, reach) : undefined;
  return withHome({ sandboxed }, (home) =>
    whileSignedIn(home, { settings: carriedSettings().values }, () =>
      ask([agy.bin, ...args], { ...confineAgy(agy, home, { sandbox }), signal }),
    ),
  );
}
