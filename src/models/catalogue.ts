import { join } from 'node:path';
import * as z from 'zod';
import { currentAgy, listModels, type Model, type QuotaGroup, readQuota } from '../agy/index.ts';
import type { Config } from '../config/schema.ts';
import { stateFolder } from '../state/folders.ts';
import { readCached, writeStored } from '../state/stored.ts';
import { EFFORTS, type Effort, splitSlug, type Tier, tierOf } from './slug.ts';

export interface KnownModel extends Model {
  /** The slug without its effort. */
  base: string;
  effort?: Effort;
  /** All that `base` accepts, least first. */
  efforts: Effort[];
  tier?: Tier;
}

export interface Catalogue {
  agy_version: string;
  cached: boolean;
  models: KnownModel[];
}

export interface ModelsOptions {
  refresh?: boolean;
  /** The oldest cached list that will do. */
  maxAgeMs?: number;
  signal?: AbortSignal;
  /** Decides the sandbox in which agy is asked. By default, the user's own. */
  config?: Config;
}

/** The list also varies with the account, which a version says nothing of. */
const FRESH_MS = 24 * 3_600_000;

const CacheSchema = z.object({
  version: z.literal(1),
  bin: z.string(),
  agy_version: z.string(),
  listed_at: z.number(),
  models: z.array(z.object({ slug: z.string(), label: z.string() })),
});

/** The account's models. agy is asked once a day, and whenever its version changes. */
export async function models({
  refresh = false,
  maxAgeMs = FRESH_MS,
  signal,
  config,
}: ModelsOptions = {}): Promise<Catalogue> {
  const agy = await currentAgy();
  const file = join(stateFolder('cache'), 'models.json');
  const cache = refresh ? undefined : readCached(file, CacheSchema);
  if (
    cache?.bin === agy.bin &&
    cache.agy_version === agy.version &&
    Math.abs(Date.now() - cache.listed_at) < maxAgeMs
  ) {
    return { agy_version: agy.version, cached: true, models: describeModels(cache.models) };
  }
  const listed = await listModels(agy, signal, config);
  const entry = { version: 1, bin: agy.bin, agy_version: agy.version, listed_at: Date.now(), models: listed };
  writeStored(file, entry, { durable: false });
  return { agy_version: agy.version, cached: false, models: describeModels(listed) };
}

/** What is left of the account's quota. Asking spends none. */
export async function quota(signal?: AbortSignal): Promise<QuotaGroup[]> {
  return readQuota(await currentAgy(), signal);
}

function describeModels(listed: Model[]): KnownModel[] {
  const slugs = new Set(listed.map(({ slug }) => slug));
  return listed.map((model) => {
    const { base, effort } = splitSlug(model.slug);
    const efforts = EFFORTS.filter((each) => slugs.has(`${base}-${each}`));
    return { ...model, base, effort, efforts, tier: tierOf(model.slug) };
  });
}
