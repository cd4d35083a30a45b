import type { Outcome } from '../../base/outcome.ts';
import type { Findings } from '../../gate/judgement.ts';
import { CREDENTIAL_NEEDED } from '../../gate/runner.ts';
import type { JobResult } from '../job/record.ts';
import type { Advice } from '../models/advice.ts';
import type { Attempt } from './state.ts';

export interface EditOutcome extends Outcome, Partial<Omit<Findings, 'notes'>> {
  /** It points at the base until an attempt passes. After a start from uncommitted work, it stays at HEAD. */
  branch: string;
  base: string;
  /** Of the latest attempt, whatever its verdict. Null if the worker never ran. */
  commit: string | null;
  tree: string | null;
  receipt: string | null;
  attempts: Attempt[];
  approval?: Attempt['approval'];
  /** Set when what was judged is the user's own work, which they have already. */
  own_work?: true;
  advice?: Advice[];
  /** Set while the worktree is kept, because it may hold work that no attempt does. */
  worktree?: string;
}

export type EditResult = EditOutcome & JobResult;

/** The latest attempt's evidence, which a result gives at its top. Its notes join the job's. */
export function findingsOf(attempt: Attempt | undefined): Omit<Findings, 'notes'> {
  const {
    tests = null,
    skipped_tests = 0,
    new_tests = [],
    dependencies = [],
    probes = null,
    holds = [],
  } = attempt ?? {};
  return { tests, skipped_tests, new_tests, dependencies, probes, holds };
}

/** Held work that a person may take: it was judged to the end. */
export function isApprovable({ verdict, reasons, verifiers, holds = [] }: Attempt): boolean {
  const wasSetUp = !reasons.some(({ code }) => code === CREDENTIAL_NEEDED);
  return verdict === 'held' && wasSetUp && verifiers.length + holds.length > 0;
}
