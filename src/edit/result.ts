import type { Outcome } from '../../base/outcome.ts';
import type { JobResult } from '../job/kind.ts';
import { colour } from '../render/colour.ts';
import { changeLines, commandLines, headline, section } from '../render/judgement.ts';
import { reasonLines } from '../render/reasons.ts';
import { capped, oneLine, plural, quoted } from '../render/text.ts';
import type { Attempt } from './state.ts';

export interface EditOutcome extends Outcome {
  /** It points at the base until an attempt passes. */
  branch: string;
  base: string;
  /** Of the latest attempt, whatever its verdict. Null if the worker never ran. */
  commit: string | null;
  tree: string | null;
  receipt: string | null;
  attempts: Attempt[];
  /** Set while the worktree is kept, because it may hold work that no attempt does. */
  worktree?: string;
}

export type EditResult = EditOutcome & JobResult;

export function renderEdit(result: EditResult): string {
  const { job, state, exit, reasons, attempts, usage, worktree } = result;
  const last = attempts.at(-1);
  const effort = `${plural(attempts.length, 'attempt')}, ${plural(usage.total_tokens, 'token')}`;
  const { summary, risks = [], open_questions = [] } = last?.account ?? {};
  const account = [
    ...(summary?.split('\n') ?? []),
    ...risks.map((risk) => `Risk: ${risk}`),
    ...open_questions.map((text) => `Question: ${text}`),
  ];
  return [
    `${headline(state, exit)}  ${job}  ${colour.dim(effort)}`,
    ...section('Why', reasonLines(reasons)),
    ...section('Changes', changeLines(last?.changes ?? [])),
    ...section('Checks', commandLines(last?.verifiers ?? [])),
    ...section(
      "The worker's account (not checked)",
      capped(account, 12).map((line) => quoted(line, '')),
    ),
    ...section('Kept', worktree ? [oneLine(worktree)] : []),
    ...section(
      'Next',
      nextSteps(result).map((step) => `agy-gate ${step}`),
    ),
  ].join('\n');
}

/** Held work that a person may take: all its verifiers ran and passed. */
export function isApprovable({ verdict, verifiers }: Attempt): boolean {
  return verdict === 'held' && verifiers.length > 0;
}

function nextSteps({ job, state, reasons, attempts }: EditResult): string[] {
  const last = attempts.at(-1);
  const diff = last?.changes.length ? [`diff ${job}`] : [];
  if (state === 'passed') return [...diff, `apply ${job}`];
  // A job's terms are fixed, so resuming would run the same command again.
  if (reasons.some(({ code }) => code === 'setup_failed'))
    return [`resume ${job}    # if the cause has passed; other commands need a new run`, `discard ${job}`];
  const approve = last && isApprovable(last) ? [`apply ${job} --approve`] : [];
  const again = state === 'held' || state === 'rejected' ? `continue ${job} "WHAT TO CHANGE"` : `resume ${job}`;
  return [...diff, ...approve, again, `discard ${job}`];
}
