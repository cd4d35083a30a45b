import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { removeTree, sha256 } from '../../../base/files.ts';
import type { Repository } from '../../../base/git/repository.ts';
import { FAIL_ON } from '../../../gate/grounding/index.ts';
import { stateFolder, stateHome } from '../../state/folders.ts';
import { readCached, readStored, writeStored } from '../../state/stored.ts';

// Kept outside the repository, so that neither a commit nor the agent under review can switch it.

const FOLDER = 'stop-review';

const SettingsSchema = z.object({
  version: z.literal(1),
  fail_on: z.enum(FAIL_ON),
  model: z.string().optional(),
});
export type StopReviewSettings = Omit<z.infer<typeof SettingsSchema>, 'version'>;

/** Each worktree's last review, and how many in a row have blocked. */
const MemorySchema = z.object({ version: z.literal(1), tree: z.string(), blocks: z.int() });
export type Memory = Omit<z.infer<typeof MemorySchema>, 'version'>;

const keyOf = (path: string): string => sha256(path).slice(0, 16);
const folderOf = ({ commonDir }: Repository): string => join(stateHome(), FOLDER, keyOf(commonDir));
const memoryFile = (repository: Repository): string => join(folderOf(repository), `${keyOf(repository.root)}.json`);

export function wasEverOn(): boolean {
  return existsSync(join(stateHome(), FOLDER));
}

/** `undefined` while it is off. */
export function readSettings(repository: Repository): StopReviewSettings | undefined {
  return readStored(join(folderOf(repository), 'settings.json'), SettingsSchema.transform(withoutVersion));
}

export function switchOn(repository: Repository, settings: StopReviewSettings): void {
  switchOff(repository);
  writeStored(join(stateFolder(FOLDER, keyOf(repository.commonDir)), 'settings.json'), { version: 1, ...settings });
}

export function switchOff(repository: Repository): void {
  removeTree(folderOf(repository));
}

export function recall(repository: Repository): Memory | undefined {
  return readCached(memoryFile(repository), MemorySchema);
}

export function remember(repository: Repository, memory: Memory): void {
  writeStored(memoryFile(repository), { version: 1, ...memory });
}

function withoutVersion({ fail_on, model }: StopReviewSettings): StopReviewSettings {
  return { fail_on, model };
}
