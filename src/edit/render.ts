import { Exit } from '../../base/outcome.ts';
import { colour } from '../render/colour.ts';
import { reportRows } from '../render/judgement.ts';
import { headline, labelled } from '../render/layout.ts';
import { capped, oneLine, plural, quoted } from '../render/text.ts';
import { type EditResult, isApprovable } from './result.ts';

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

/** Rejections that a `recheck` with other flags could lift. */
const CURED_BY_OTHER_TERMS = new Set([
  'outside_scope',
  'only_old_failures',
  'base_also_fails',
  'verifier_timed_out',
  'no_verifier',
  'holdout_not_run',
]);

function nextSteps({ job, state, exit, reasons, attempts, own_work }: EditResult): string[] {
  const last = attempts.at(-1);
  const diff = last?.changes.length ? [`diff ${job}`] : [];
  if (state === 'passed') return own_work ? diff : [...diff, `apply ${job}`, `land ${job}`];
  const recheck = `recheck ${job} FLAGS    # if the terms were at fault; it calls no model`;
  if (exit === Exit.prerequisite || reasons.some(({ code }) => code === 'setup_failed'))
    return [
      `resume ${job}    # if the cause has passed${last ? '' : '; other flags or settings need a new run'}`,
      ...(last ? [recheck] : []),
      `discard ${job}`,
    ];
  const followUp = own_work ? [] : [`continue ${job} "WHAT TO CHANGE"`];
  return [
    ...diff,
    ...(last && isApprovable(last) ? [`approve ${job}`] : []),
    ...(last && reasons.some(({ code }) => CURED_BY_OTHER_TERMS.has(code)) ? [recheck] : []),
    ...(state === 'held' || state === 'rejected' ? followUp : [`resume ${job}`]),
    `discard ${job}`,
  ];
}
