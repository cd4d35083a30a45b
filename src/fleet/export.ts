import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree } from '../../base/files.ts';
import { Exit } from '../../base/outcome.ts';
import { candidateOf } from '../edit/candidate.ts';
import { storeGit } from '../workspace/refs.ts';
import type { Manifest } from './manifest.ts';
import type { FleetPlan } from './plan.ts';
import type { LaneResult } from './result.ts';

/** Writes the shard's manifest, its receipts, and a git bundle of the edits that passed. Gives the manifest's path. */
export async function exportLanes(plan: FleetPlan, folder: string, lanes: LaneResult[]): Promise<string> {
  const name = `shard-${plan.shard.index}-of-${plan.shard.count}`;
  const stem = join(folder, name);
  // The manifest goes first and comes last, so that an export cut short is a missing one.
  for (const ending of ['.json', '.bundle']) rmSync(stem + ending, { force: true });
  removeTree(`${stem}.receipts`);
  mkdirSync(`${stem}.receipts`, { recursive: true });

  const manifest: Manifest = { kind: 'agy-gate-shard', version: 1, base: plan.base, lanes: [] };
  const refs: string[] = [];
  for (const { id, mode, exit, job, receipt } of lanes) {
    const passed = mode === 'edit' && exit === Exit.passed && job ? (await candidateOf(job)).attempt : undefined;
    const copy = receipt ? `${name}.receipts/${job}.json` : undefined;
    if (receipt && copy) copyFileSync(receipt, join(folder, copy));
    if (passed) refs.push(passed.ref);
    manifest.lanes.push({ id, exit, commit: passed?.commit, receipt: copy });
  }
  const input = `${[...refs, `^${plan.base.id}`].join('\n')}\n`;
  if (refs.length > 0)
    await storeGit(plan.common_dir).run(['bundle', 'create', '--quiet', `${stem}.bundle`, '--stdin'], { input });
  writeFileSync(`${stem}.json`, `${JSON.stringify(manifest, null, 2)}\n`);
  return `${stem}.json`;
}
