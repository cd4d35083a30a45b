import { existsSync, rmSync } from 'node:fs';
import pLimit from 'p-limit';
import { cancellation, Exit, Failure, type Outcome, outcomeOf } from '../../base/outcome.ts';
import { verdictOf } from '../../gate/verdict.ts';
import { createJob } from '../job/open.ts';
import type { JobProgress, JobResult } from '../job/record.ts';
import { jobResult, waitForJob } from '../job/status.ts';
import { reopenJob, supervise } from '../kinds/run.ts';
import type { ReviewPlan } from '../review/plan.ts';
import { reviewWithoutModel } from '../review/without-model.ts';
import { quietly, writeStored } from '../state/stored.ts';
import { planCombined } from './combine.ts';
import { earlierJob, rememberJob } from './earlier.ts';
import { exportLanes } from './export.ts';
import type { Lane } from './lane.ts';
import { type OpenFleet, openFleet } from './open.ts';
import type { FleetPlan } from './plan.ts';
import { type FleetResult, fleetOutcome, type LaneResult, laneResult } from './result.ts';
import { COMBINED } from './schema.ts';
import { type FleetRecord, fleetFile, type LaneRecord, readFleetRecord } from './store.ts';

/** A lane's progress. Its last phase is its verdict, or `skipped`; `done` of `total` lanes have ended by then. */
export type FleetProgress = JobProgress & { fleet: string; id: string; job?: string; done: number; total: number };

export interface FleetWatcher {
  /** Cancels the lanes that are running, keeping their work, and starts no more. */
  signal?: AbortSignal;
  onProgress?: (progress: FleetProgress) => void;
}

const CANCEL_POLL_MS = 100;
/** What would befall every later lane too. */
const STOPS_THE_FLEET: Record<string, Exit> = { quota_exhausted: Exit.quota, signed_out: Exit.signedOut };

/** Runs a fleet to its end in this process. It throws a `Failure` only if the fleet cannot start. */
export async function runFleet(plan: FleetPlan, watcher?: FleetWatcher): Promise<FleetResult> {
  return superviseFleet(await openFleet(plan), watcher);
}

export async function superviseFleet(
  { fleet, plan, lock }: OpenFleet,
  watcher: FleetWatcher = {},
): Promise<FleetResult> {
  const controller = new AbortController();
  const timer = setInterval(
    () => existsSync(fleetFile(fleet, 'cancel')) && controller.abort(cancellation('The fleet was cancelled.')),
    CANCEL_POLL_MS,
  );
  try {
    const signal = AbortSignal.any([controller.signal, ...(watcher.signal ? [watcher.signal] : [])]);
    const result = await new FleetRun(fleet, plan, signal, watcher.onProgress).run();
    writeStored(fleetFile(fleet, 'result.json'), result);
    rmSync(fleetFile(fleet, 'plan.json'), { force: true });
    return result;
  } finally {
    clearInterval(timer);
    lock.release();
  }
}

class FleetRun {
  readonly #fleet: string;
  readonly #plan: FleetPlan;
  readonly #signal: AbortSignal;
  readonly #listener: FleetWatcher['onProgress'];
  readonly #record: FleetRecord;
  /** Once set, it is the outcome of each lane that would still have needed agy. */
  #stop?: Outcome;

  constructor(fleet: string, plan: FleetPlan, signal: AbortSignal, listener: FleetWatcher['onProgress']) {
    this.#fleet = fleet;
    this.#plan = plan;
    this.#signal = signal;
    this.#listener = listener;
    this.#record = readFleetRecord(fleet);
  }

  async run(): Promise<FleetResult> {
    const { lanes, concurrency, combine, base, notes, export: folder } = this.#plan;
    const jobs = await pLimit(concurrency).map(lanes, (lane) => this.#lane(lane));
    const combined = combine ? await this.#combine(jobs) : undefined;
    const outcome = fleetOutcome(combined ? [...jobs, combined] : jobs);
    const result = {
      ...outcome,
      fleet: this.#fleet,
      verdict: verdictOf(outcome.exit),
      base: base.id,
      jobs,
      combined,
      notes,
    };
    if (folder === undefined) return result;
    try {
      return { ...result, exported: await exportLanes(this.#plan, folder, jobs) };
    } catch (error) {
      const { exit, reasons } = outcomeOf(error);
      return { ...result, exit, verdict: verdictOf(exit), reasons: [...reasons, ...outcome.reasons] };
    }
  }

  async #combine(jobs: LaneResult[]): Promise<FleetResult['combined']> {
    const entry = { id: COMBINED, mode: 'edit' } as const;
    this.#record.lanes.push({ ...entry, title: 'Merge the edits that passed' });
    try {
      this.#signal.throwIfAborted();
      const planned = await planCombined(this.#plan, jobs);
      if (planned) return { ...(await this.#lane(planned.lane)), lanes: planned.ids };
      throw new Failure(Exit.inconclusive, { code: 'nothing_to_combine', message: 'No edit lane passed.' });
    } catch (error) {
      return { ...this.#conclude(laneResult(entry, outcomeOf(error))), lanes: [] };
    }
  }

  async #lane(lane: Lane): Promise<LaneResult> {
    const result = await this.#play(lane).catch((error: unknown) => laneResult(lane, outcomeOf(error)));
    const cause = result.reasons.find(({ code }) => code in STOPS_THE_FLEET);
    const exit = cause && STOPS_THE_FLEET[cause.code];
    if (exit && result.exit !== Exit.passed) {
      const message = `Not started, because ${lane.id} ended with ${cause.code}. Run the fleet again to carry on.`;
      this.#stop ??= { exit, reasons: [{ code: 'not_started', message }] };
    }
    return this.#conclude(result);
  }

  async #play(lane: Lane): Promise<LaneResult> {
    const { id, plan, settled } = lane;
    if (settled) return laneResult(lane, settled);
    const earlier = this.#plan.fresh ? undefined : await earlierJob(lane);
    if (earlier?.action === 'skip') return { ...laneResult(lane, jobResult(earlier.job).result), skipped: true };
    this.#signal.throwIfAborted();
    if (this.#stop && plan.supplied === undefined) return laneResult(lane, this.#stop);
    if (earlier?.action === 'wait') return laneResult(lane, await this.#follow(id, earlier.job));
    const trivial = lane.mode === 'review' ? await reviewWithoutModel(plan as ReviewPlan) : undefined;
    if (trivial) return laneResult(lane, { exit: trivial.exit, reasons: trivial.reasons });

    const opened = await (earlier ? reopenJob(earlier.job) : createJob(plan));
    quietly(() => rememberJob(lane, opened.job));
    this.#update(id, { job: opened.job });
    const { result } = await supervise(opened, {
      signal: this.#signal,
      onProgress: (progress) => this.#tell(id, progress),
    });
    return laneResult(lane, result);
  }

  /** Another process is running this very lane, so its result serves for both. */
  async #follow(id: string, job: string): Promise<JobResult> {
    this.#update(id, { job });
    const { result } = await waitForJob(job, { signal: this.#signal });
    this.#signal.throwIfAborted();
    return result;
  }

  #conclude(result: LaneResult): LaneResult {
    const { id, exit, reasons, skipped, verdict, tokens } = result;
    const job = result.job ?? undefined;
    this.#update(id, { exit, skipped, ...(job ? { job } : { reasons }) });
    this.#tell(id, { job, phase: skipped ? 'skipped' : verdict, tokens });
    return result;
  }

  #update(id: string, changes: Partial<LaneRecord>): void {
    this.#record.lanes = this.#record.lanes.map((lane) => (lane.id === id ? { ...lane, ...changes } : lane));
    quietly(() => writeStored(fleetFile(this.#fleet, 'fleet.json'), this.#record, { durable: false }));
  }

  #tell(id: string, progress: JobProgress & { job?: string }): void {
    const { lanes } = this.#record;
    const done = lanes.filter(({ exit }) => exit !== undefined).length;
    this.#listener?.({ ...progress, fleet: this.#fleet, id, done, total: lanes.length });
  }
}
