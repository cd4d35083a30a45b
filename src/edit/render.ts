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

const AT_FAULT = 'FLAGS    # if the terms were at fault';
const NOT_THE_TASK = '# if the old failures are not part of the task';

/** Rejections that a `recheck` could lift, with its flags. The most exact come first. */
const OTHER_TERMS: Record<string, string> = {
  only_old_failures: `--known-failures    ${NOT_THE_TASK}`,
  old_failures_not_excusable: `--known-failures --verify "COMMAND"    ${NOT_THE_TASK}`,
  outside_scope: AT_FAULT,
  base_also_fails: AT_FAULT,
  verifier_timed_out: AT_FAULT,
  no_verifier: AT_FAULT,
  holdout_not_run: AT_FAULT,
};

function nextSteps({ job, state, exit, reasons, attempts, own_work }: EditResult): string[] {
  const last = attempts.at(-1);
  const diff = last?.changes.length ? [`diff ${job}`] : [];
  if (state === 'passed') return own_work ? diff : [...diff, `apply ${job}`, `land ${job}`];
  const [, flags] = Object.entries(OTHER_TERMS).find(([cured]) => reasons.some(({ code }) => code === cured)) ?? [];
  const recheck = `recheck ${job} ${flags ?? AT_FAULT}; it calls no model`;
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
    ...(last && flags ? [recheck] : []),
    ...(state === 'held' || state === 'rejected' ? followUp : [`resume ${job}`]),
    `discard ${job}`,
  ];
}
