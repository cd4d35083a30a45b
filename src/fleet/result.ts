import { Exit, type Outcome, type Reason } from '../../base/outcome.ts';
import { type Verdict, verdictOf } from '../../gate/verdict.ts';
import type { EditResult } from '../edit/result.ts';
import { evidenceRows } from '../render/evidence.ts';
import type { Lane } from './lane.ts';
import type { LaneMode } from './schema.ts';

const REASONS_KEPT = 20;

export interface LaneResult extends Outcome {
  id: string;
  mode: LaneMode;
  /** Null for a lane that never started, or had nothing to review. */
  job: string | null;
  verdict: Verdict;
  /** Whether it had passed in an earlier run, and so did not run again. */
  skipped: boolean;
  branch: string | null;
  commit: string | null;
  tree: string | null;
  receipt: string | null;
  attempts: number;
  tokens: number;
  /** What was shown of an edit, as lines of its report. Its job has the lists behind them. */
  evidence?: string[];
  holds?: Reason[];
  notes?: string[];
}

export interface FleetResult extends Outcome {
  fleet: string;
  verdict: Verdict;
  /** Null until the fleet has ended. */
  base: string | null;
  jobs: LaneResult[];
  /** When combining: the job that gated the merge of `lanes`. After a conflict its `job` is null. */
  combined?: LaneResult & { lanes: string[] };
  /** With `export`: the manifest's path. */
  exported?: string;
  notes: string[];
}

/** A fleet keeps only this much of each job's result, so its memory does not grow with their output. */
export function laneResult(
  { id, mode }: Pick<Lane, 'id' | 'mode'>,
  result: Outcome & Partial<Omit<EditResult, 'verdict'>>,
): LaneResult {
  const { exit, reasons, job = null, branch = null, commit = null, tree = null, receipt = null } = result;
  const last = result.attempts?.at(-1);
  return {
    id,
    mode,
    job,
    verdict: verdictOf(exit),
    exit,
    reasons: reasons.slice(0, REASONS_KEPT),
    skipped: false,
    branch,
    commit,
    tree,
    receipt,
    attempts: result.attempts?.length ?? 0,
    tokens: result.usage?.total_tokens ?? 0,
    evidence:
      last &&
      evidenceRows(last).flatMap(([label, lines]) => lines.map((line, at) => (at === 0 ? `${label}: ${line}` : line))),
    holds: result.holds?.slice(0, REASONS_KEPT),
    notes: result.notes?.slice(0, REASONS_KEPT),
  };
}

/** Exits that say what to do next about the whole fleet, so they outrank a single lane's verdict. */
const PRESSING: Exit[] = [Exit.strayWrite, Exit.cancelled, Exit.quota, Exit.signedOut];

export function fleetOutcome(lanes: LaneResult[]): Outcome {
  const failing = lanes.filter(({ exit }) => exit !== Exit.passed);
  const reasons = failing.flatMap(({ id, reasons: own }): Reason[] =>
    own.slice(0, 3).map((reason) => ({ ...reason, message: `${reason.message} [${id}]` })),
  );
  const pressing = PRESSING.find((exit) => failing.some((lane) => lane.exit === exit));
  return { exit: pressing ?? failing[0]?.exit ?? Exit.passed, reasons };
}
