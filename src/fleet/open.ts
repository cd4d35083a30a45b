import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { usageError } from '../../base/outcome.ts';
import { handOver } from '../job/background.ts';
import { requirePrerequisites } from '../job/open.ts';
import { Lock } from '../state/lock.ts';
import { readStored, writeStored } from '../state/stored.ts';
import { earlierJob } from './earlier.ts';
import type { FleetPlan } from './plan.ts';
import { type FleetRecord, fleetFile, isFleet, reserveFleet } from './store.ts';

/** A fleet that this process has locked. */
export interface OpenFleet {
  fleet: string;
  plan: FleetPlan;
  lock: Lock;
}

/** Records a fleet, once it is known that its lanes can run here. */
export async function openFleet(plan: FleetPlan): Promise<OpenFleet> {
  for (const lane of plan.lanes) {
    if (lane.settled || (!plan.fresh && (await earlierJob(lane))?.action === 'skip')) continue;
    await requirePrerequisites(lane.plan);
    break;
  }
  const fleet = reserveFleet();
  const lock = await Lock.wait([fleetFile(fleet, 'owner')]);
  const lanes = plan.lanes.map(({ id, mode, plan: { title } }) => ({ id, mode, title: title.slice(0, 200) }));
  const record: FleetRecord = {
    version: 1,
    name: plan.name,
    repo: plan.repo,
    created_at: new Date().toISOString(),
    lanes,
  };
  writeStored(fleetFile(fleet, 'fleet.json'), record);
  return { fleet, plan, lock };
}

/** Starts a fleet under one supervisor of its own, and gives its id at once. */
export async function startFleet(plan: FleetPlan): Promise<string> {
  const { fleet, lock } = await openFleet(plan);
  try {
    writeStored(fleetFile(fleet, 'plan.json'), plan);
    await handOver(lock, ['supervise-fleet', fleet]);
    return fleet;
  } finally {
    lock.release();
  }
}

/** The other end of `startFleet`, which closes our stdin once the lock is ours. */
export async function adoptFleet(fleet: string): Promise<OpenFleet> {
  await text(process.stdin);
  const lock = isFleet(fleet) ? Lock.adopt(fleetFile(fleet, 'owner')) : undefined;
  const plan = lock && readStored(fleetFile(fleet, 'plan.json'), z.custom<FleetPlan>());
  if (!lock || !plan) throw usageError('not_handed_over', `${fleet} was not handed to this process.`);
  return { fleet, plan, lock };
}
