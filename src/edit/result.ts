import type { Outcome } from '../../base/outcome.ts';
import type { Findings } from '../../gate/judgement.ts';
import { CREDENTIAL_NEEDED } from '../../gate/runner.ts';
import type { JobResult } from '../job/record.ts';
import type { Advice } from '../models/advice.ts';
import { colour } from '../render/colour.ts';
import { headline, labelled, reportRows } from '../render/judgement.ts';
import { capped, oneLine, plural, quoted } from '../render/text.ts';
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
export function isApprovable({ verdict, reasons, verifiers, holds = [] }: Attempt): boolean {
  const wasSetUp = !reasons.some(({ code }) => code === CREDENTIAL_NEEDED);
  return verdict === 'held' && wasSetUp && verifiers.length + holds.length > 0;
}

/** What other terms would cure, with no more work. */
const OF_THE_TERMS = new Set([
  'outside_scope',
  'only_old_failures',
  'base_also_fails',
  'verifier_timed_out',
  'no_verifier',
  'holdout_not_run',
]);

function nextSteps({ job, state, reasons, attempts, own_work }: EditResult): string[] {
  const last = attempts.at(-1);
  const diff = last?.changes.length ? [`diff ${job}`] : [];
  if (state === 'passed') return own_work ? diff : [...diff, `apply ${job}`, `land ${job}`];
  const recheck = `recheck ${job} FLAGS    # if the terms were at fault; it calls no model`;
  if (reasons.some(({ code }) => code === 'setup_failed'))
    return [
      `resume ${job}    # if the cause has passed${last ? '' : '; other commands need a new run'}`,
      ...(last ? [recheck] : []),
      `discard ${job}`,
    ];
  return [
    ...diff,
    ...(last && isApprovable(last) ? [`approve ${job}`] : []),
    ...(last && reasons.some(({ code }) => OF_THE_TERMS.has(code)) ? [recheck] : []),
    state === 'held' || state === 'rejected' ? `continue ${job} "WHAT TO CHANGE"` : `resume ${job}`,
    `discard ${job}`,
  ];
}
