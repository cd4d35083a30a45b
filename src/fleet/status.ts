import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { Exit } from '../../base/outcome.ts';
import type { BoardRow } from '../board/row.ts';
import { type JobState, type JobStatus, stateOf } from '../job/record.ts';
import { jobStatus } from '../job/status.ts';
import { Lock } from '../state/lock.ts';
import { readStored } from '../state/stored.ts';
import type { FleetResult } from './result.ts';
import { fleetFile, type LaneRecord, readFleetRecord } from './store.ts';

const POLL_MS = 200;
const CANCEL_WAIT_MS = 30_000;

export interface FleetStatus {
  fleet: string;
  name: string;
  repo: string;
  /** A fleet whose supervisor has died is `interrupted`. Running it again carries on. */
  state: JobState;
  /** One for each lane, ready for `renderBoard`. */
  jobs: BoardRow[];
  /** Once it has ended. */
  result?: FleetResult;
}

export function fleetStatus(fleet: string): FleetStatus {
  readFleetRecord(fleet);
  // The lock is looked at first: a supervisor writes its result before it lets go.
  const held = Lock.isTaken(fleetFile(fleet, 'owner'));
  const stored = readStored(
    fleetFile(fleet, 'result.json'),
    z.looseObject({ exit: z.int(), jobs: z.array(z.unknown()) }),
  );
  const result = stored as FleetResult | undefined;
  const { name, repo, lanes } = readFleetRecord(fleet);
  const state = result ? stateOf(result.exit) : held ? 'running' : 'interrupted';
  return { fleet, name, repo, state, jobs: lanes.map((lane) => rowOf(lane, state === 'running')), result };
}

function rowOf({ id, mode, title, job, exit, skipped, reasons }: LaneRecord, running: boolean): BoardRow {
  const status = job === undefined ? undefined : statusIfKept(job);
  if (status) return { ...status, id, skipped };
  const unstarted = job === undefined && (exit === undefined || NEVER_STARTED.includes(exit));
  const state = !unstarted
    ? stateOf((exit ?? Exit.internal) as Exit)
    : running && exit === undefined
      ? 'waiting'
      : 'not started';
  return { id, kind: mode, title, state, exit, reasons, elapsed_ms: 0 };
}

const NEVER_STARTED: number[] = [Exit.quota, Exit.signedOut, Exit.cancelled];

function statusIfKept(job: string): JobStatus | undefined {
  try {
    return jobStatus(job);
  } catch {
    return undefined;
  }
}

/** The fleet's result. One that is not there yet is inconclusive, never a pass. */
export function fleetResult(fleet: string): FleetResult {
  const { state, result } = fleetStatus(fleet);
  const reason =
    state === 'running'
      ? { code: 'not_finished', message: `It is still running. See \`agy-gate watch ${fleet}\`.` }
      : { code: 'interrupted', message: 'Its supervisor was killed. Run the fleet again to carry on.' };
  return (
    result ?? { exit: Exit.inconclusive, reasons: [reason], fleet, verdict: 'failed', base: null, jobs: [], notes: [] }
  );
}

export interface FleetWaitOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
  onStatus?: (status: FleetStatus) => void;
}

/** Waits for a fleet to end. Giving up leaves it running. */
export async function waitForFleet(
  fleet: string,
  { timeoutMs = Infinity, signal, onStatus }: FleetWaitOptions = {},
): Promise<FleetResult> {
  const giveUpAt = Date.now() + timeoutMs;
  while (!signal?.aborted && Date.now() < giveUpAt) {
    const status = fleetStatus(fleet);
    if (status.state !== 'running') break;
    onStatus?.(status);
    await sleep(POLL_MS);
  }
  return fleetResult(fleet);
}

/** Stops a fleet, keeping its lanes' work, and waits for it to end. */
export function cancelFleet(fleet: string): Promise<FleetResult> {
  if (fleetStatus(fleet).state === 'running') writeFileSync(fleetFile(fleet, 'cancel'), '');
  return waitForFleet(fleet, { timeoutMs: CANCEL_WAIT_MS });
}
