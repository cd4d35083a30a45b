import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { usageError } from '../../base/outcome.ts';
import { handOver } from '../job/background.ts';
import { requirePrerequisites } from '../job/open.ts';
import { Claim } from '../state/claim.ts';
import { readStored, writeStored } from '../state/stored.ts';
import { earlierJob } from './earlier.ts';
import type { FleetPlan } from './plan.ts';
import { type FleetRecord, fleetFile, isFleet, reserveFleet } from './store.ts';

/** A fleet that this process holds. */
export interface OpenFleet {
  fleet: string;
  plan: FleetPlan;
  claim: Claim;
}

/** Records a fleet, once it is known that its lanes can run here. */
export async function openFleet(plan: FleetPlan): Promise<OpenFleet> {
  for (const lane of plan.lanes) {
    if (lane.settled || (!plan.fresh && (await earlierJob(lane))?.action === 'skip')) continue;
    await requirePrerequisites(lane.plan);
    break;
  }
  const fleet = reserveFleet();
  const claim = await Claim.wait([fleetFile(fleet, 'owner')]);
  const lanes = plan.lanes.map(({ id, mode, plan: { title } }) => ({ id, mode, title: title.slice(0, 200) }));
  const record: FleetRecord = {
    version: 1,
    name: plan.name,
    repo: plan.repo,
    created_at: new Date().toISOString(),
    lanes,
  };
  writeStored(fleetFile(fleet, 'fleet.json'), record);
  return { fleet, plan, claim };
}

/** Starts a fleet under one supervisor of its own, and gives its id at once. */
export async function startFleet(plan: FleetPlan): Promise<string> {
  const { fleet, claim } = await openFleet(plan);
  try {
    writeStored(fleetFile(fleet, 'plan.json'), plan);
    await handOver(claim, ['supervise-fleet', fleet]);
    return fleet;
  } finally {
    claim.release();
  }
}

/** The other end of `startFleet`, which closes our stdin once the claim is ours. */
export async function adoptFleet(fleet: string): Promise<OpenFleet> {
  await text(process.stdin);
  const claim = isFleet(fleet) ? Claim.adopt(fleetFile(fleet, 'owner')) : undefined;
  const plan = claim && readStored(fleetFile(fleet, 'plan.json'), z.custom<FleetPlan>());
  if (!claim || !plan) throw usageError('not_handed_over', `${fleet} was not handed to this process.`);
  return { fleet, plan, claim };
}
