import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Git } from '../../base/git/git.ts';
import { describeIssues, readUpTo } from '../../base/json.ts';
import { Exit, messageOf, type Outcome, usageError } from '../../base/outcome.ts';
import type { SharedBase } from '../edit/plan.ts';
import { readRef } from '../workspace/refs.ts';
import type { Lane } from './lane.ts';
import { MANIFEST_NAME, type Manifest, ManifestSchema } from './manifest.ts';
import { named } from './overlap.ts';

const MANIFEST_LIMIT_BYTES = 4 * 1024 * 1024;
const BUNDLE_LIMIT_BYTES = 256 * 1024 * 1024;

type Offer = Manifest['lanes'][number] & { file: string };

/**
 * Turns the caller's own lanes into jobs that judge the trees which shards exported. Only the trees are taken:
 * scope, verifiers and verdict are all decided here again.
 */
export async function importLanes(
  lanes: Lane[],
  sources: string[],
  shared: SharedBase,
  notes: string[],
): Promise<Lane[]> {
  const offers = await readOffers(sources, shared);
  const imported: Lane[] = [];
  const unchecked: string[] = [];
  for (const lane of lanes) {
    const offer = offers.get(lane.id);
    offers.delete(lane.id);
    if (lane.mode !== 'edit' && offer?.exit === Exit.passed) unchecked.push(lane.id);
    else imported.push(await withOffer(lane, offer, shared.repository.git));
  }
  if (unchecked.length > 0)
    notes.push(`Left out, as they change nothing that could be gated here: ${named(unchecked)}.`);
  if (offers.size > 0) notes.push(`Ignored, as they are not in your fleet: ${named([...offers.keys()])}.`);
  if (imported.length === 0) throw usageError('nothing_to_combine', 'The fleet has no edit lane to combine.');
  return imported;
}

async function withOffer(lane: Lane, offer: Offer | undefined, git: Git): Promise<Lane> {
  const lacking = (code: string, message: string): Lane => {
    const settled: Outcome = { exit: Exit.inconclusive, reasons: [{ code, message }] };
    return { ...lane, settled };
  };
  if (!offer) return lacking('lane_missing', 'No export holds this lane. Give --from the folder of every shard.');
  if (offer.exit !== Exit.passed || offer.commit === undefined)
    return lacking('not_passed_in_shard', `It did not pass where it ran (exit ${offer.exit}, in ${offer.file}).`);
  const supplied = await readRef(git, `${offer.commit}^{tree}`);
  if (supplied === undefined) return lacking('lane_missing', `Its commit is not in the bundle beside ${offer.file}.`);
  return { ...lane, plan: { ...lane.plan, supplied } };
}

async function readOffers(sources: string[], { repository, base }: SharedBase): Promise<Map<string, Offer>> {
  const offers = new Map<string, Offer>();
  for (const file of new Set(sources.flatMap(manifestsIn))) {
    const manifest = await readManifest(file);
    if (manifest.base.tree !== base.tree) {
      const fix = `Fetch that commit and pass --base ${manifest.base.id}.`;
      throw usageError(
        'other_base',
        `${file} was made on ${manifest.base.id}, but the base here is ${base.id}. ${fix}`,
      );
    }
    for (const lane of manifest.lanes) {
      const other = offers.get(lane.id);
      if (other && (other.commit !== lane.commit || other.exit !== lane.exit))
        throw usageError(
          'exported_twice',
          `${other.file} and ${file} disagree about ${lane.id}. Remove the older one.`,
        );
      offers.set(lane.id, { ...lane, file });
    }
    if (manifest.lanes.some(({ commit }) => commit)) await unbundle(repository.git, file.replace(/\.json$/, '.bundle'));
  }
  return offers;
}

/** A manifest, or those in a folder and one level below it, where CI systems put each artifact. */
function manifestsIn(source: string): string[] {
  const path = resolve(source);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory() !== true) return [path.replace(/\.bundle$/, '.json')];
  const below = readdirSync(path, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? join(path, entry.name) : [],
  );
  return [path, ...below].flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (MANIFEST_NAME.test(name) ? join(folder, name) : [])),
  );
}

async function readManifest(file: string): Promise<Manifest> {
  const bytes = await readUpTo(file, MANIFEST_LIMIT_BYTES, 'export');
  try {
    if (bytes.length > MANIFEST_LIMIT_BYTES) throw new Error('it is larger than 4 MiB');
    const { data, error } = ManifestSchema.safeParse(JSON.parse(new TextDecoder().decode(bytes)));
    if (data) return data;
    throw new Error(describeIssues(error).slice(0, 3).join('; '));
  } catch (error) {
    throw usageError('bad_export', `${file} is not a version 1 export: ${messageOf(error)}`);
  }
}

/** Stores a bundle's objects and none of its refs. `git bundle` would skip the checks that refuse a path like `.git/`. */
async function unbundle(git: Git, file: string): Promise<void> {
  const bytes = await readUpTo(file, BUNDLE_LIMIT_BYTES, 'bundle');
  try {
    if (bytes.length > BUNDLE_LIMIT_BYTES) throw new Error('it is larger than 256 MiB');
    const pack = bytes.subarray(bytes.indexOf('\n\n') + 2);
    await git.run(['index-pack', '--stdin', '--strict', '--fix-thin'], { input: pack });
  } catch (error) {
    throw usageError('bad_export', `${file} is not a sound bundle for this repository: ${messageOf(error)}`);
  }
}
