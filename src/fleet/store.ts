import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { usageError } from '../../base/outcome.ts';
import { ReceiptSchema } from '../../gate/receipt.ts';
import { stateFolder, stateHome } from '../state/folders.ts';
import { readStored } from '../state/stored.ts';
import { ModeSchema } from './schema.ts';

const FLEET_ID = /^fleet-[0-9a-f]{8}$/;

const LaneRecordSchema = z.object({
  id: z.string(),
  mode: ModeSchema,
  title: z.string(),
  job: z.string().optional(),
  /** Set once the fleet is done with the lane. */
  exit: z.int().optional(),
  skipped: z.boolean().optional(),
  /** Kept only where there is no job to hold them. */
  reasons: ReceiptSchema.shape.reasons.optional(),
});

/** `fleet.json`. Its version covers every file in the fleet's folder. */
export const FleetRecordSchema = z.object({
  version: z.literal(1),
  name: z.string(),
  repo: z.string(),
  created_at: z.string(),
  lanes: z.array(LaneRecordSchema),
});

export type FleetRecord = z.infer<typeof FleetRecordSchema>;
export type LaneRecord = z.infer<typeof LaneRecordSchema>;

export function fleetFile(
  fleet: string,
  name: 'fleet.json' | 'plan.json' | 'result.json' | 'owner' | 'cancel',
): string {
  return join(stateHome(), 'fleets', fleet, name);
}

export function reserveFleet(): string {
  const fleet = `fleet-${randomBytes(4).toString('hex')}`;
  mkdirSync(join(stateFolder('fleets'), fleet), { mode: 0o700 });
  return fleet;
}

export function isFleet(name: string): boolean {
  return FLEET_ID.test(name) && existsSync(fleetFile(name, 'fleet.json'));
}

export function readFleetRecord(fleet: string): FleetRecord {
  const record = isFleet(fleet) ? readStored(fleetFile(fleet, 'fleet.json'), FleetRecordSchema) : undefined;
  if (record) return record;
  throw usageError('unknown_fleet', `There is no fleet "${fleet}". Give the id that \`agy-gate fleet\` printed.`);
}
