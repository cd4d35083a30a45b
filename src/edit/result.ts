import type { Outcome } from '../../base/outcome.ts';
import type { Findings } from '../../gate/judgement.ts';
import type { JobResult } from '../job/kind.ts';
import { colour } from '../render/colour.ts';
import { headline, labelled, reportRows } from '../render/judgement.ts';
import { capped, oneLine, plural, quoted } from '../render/text.ts';
import type { Attempt } from './state.ts';

export interface EditOutcome extends Outcome, Partial<Omit<Findings, 'notes'>> {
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

/** The latest attempt's evidence, which a result gives at its top. Its notes join the job's. */
export function findingsOf(attempt: Attempt | undefined): Omit<Findings, 'notes'> {
  const {
    tests = null,
    skipped_tests = 0,
    new_tests = [],
    probes = null,
    dependencies = [],
    holds = [],
  } = attempt ?? {};
  return { tests, skipped_tests, new_tests, probes, dependencies, holds };
}

export function renderEdit(result: EditResult): string {
  const { job, state, exit, reasons, notes, attempts, usage, worktree } = result;
  const last = attempts.at(-1);
  const effort = `${plural(attempts.length, 'attempt')}, ${plural(usage.total_tokens, 'token')}`;
  const { summary, risks = [], open_questions = [], whys = {} } = last?.account ?? {};
  const heldPaths = new Set(last?.holds?.map(({ path }) => path));
  const account = [
    ...(summary?.split('\n') ?? []),
    ...Object.entries(whys).flatMap(([path, why]) => (heldPaths.has(path) ? `${path}: ${why}` : [])),
    ...risks.map((risk) => `Risk: ${risk}`),
    ...open_questions.map((text) => `Question: ${text}`),
  ];
  const quotes = capped(account, 12).map((line) => quoted(line, ''));
  return [
    `${headline(state, exit)}  ${job}${usage.total_tokens > 0 ? `  ${colour.dim(effort)}` : ''}`,
    ...labelled([
      ...reportRows({ verifiers: [], ...last, reasons, notes }),
      ['Worker', quotes.length > 0 ? [colour.dim("The worker's account (not checked)"), ...quotes] : []],
      ['Kept', worktree ? [oneLine(worktree)] : []],
      ['Next', nextSteps(result).map((step) => `agy-gate ${step}`)],
    ]),
  ].join('\n');
}

/** Held work that a person may take: it was judged to the end. */
export function isApprovable({ verdict, verifiers, holds = [] }: Attempt): boolean {
  return verdict === 'held' && verifiers.length + holds.length > 0;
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
