import { Exit, type Outcome, type Reason } from '../../base/outcome.ts';
import type { Finding, Grounded } from './findings.ts';
import { type FailOn, SEVERITIES, type Severity } from './report.ts';

export interface ReviewEvidence extends Grounded {
  failOn: FailOn;
  /** What keeps the review from being complete, such as an uncovered file or a failed model. */
  gaps: Reason[];
}

export interface ReviewVerdict extends Outcome, Grounded {
  verdict: 'approve' | 'request_changes' | 'inconclusive';
  fail_on: FailOn;
  /** Gating findings, by severity. */
  counts: Record<Severity, number>;
}

export function reaches(finding: Finding, failOn: FailOn): boolean {
  return finding.gating && isAsGrave(finding, failOn);
}

/** It would fail the review if it were known to concern the target, so the review cannot approve. */
function isUnsettled(finding: Finding, failOn: FailOn): boolean {
  return !finding.gating && finding.confidence !== 'low' && isAsGrave(finding, failOn);
}

function isAsGrave({ severity }: Finding, failOn: FailOn): boolean {
  return failOn !== 'none' && SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(failOn);
}

/** A reviewer that asks for changes has to show why. */
export function unfoundedObjection(verdict: string, { findings }: Grounded): Reason[] {
  if (verdict !== 'request_changes' || findings.length > 0) return [];
  return [{ code: 'unfounded_objection', message: 'The reviewer asked for changes without a grounded finding.' }];
}

/** The verdict comes from grounded findings alone; the reviewer's own is never taken. */
export function judgeReview({ findings, rejected, gaps, failOn }: ReviewEvidence): ReviewVerdict {
  const failing = findings
    .filter((finding) => reaches(finding, failOn))
    .map(({ file, line, severity, title }) => ({
      code: 'finding',
      path: file,
      message: `line ${line}: ${title} (${severity})`,
    }));
  const doubts = [
    ...rejected.map(({ file, title, message }) => ({
      code: 'finding_rejected',
      path: file,
      message: `"${title}" was rejected. ${message}`,
    })),
    ...findings
      .filter((finding) => isUnsettled(finding, failOn))
      .map(({ file, line, title }) => ({
        code: 'finding_outside_target',
        path: file,
        message: `line ${line}: "${title}" is serious, but was not shown to concern the code under review.`,
      })),
    ...gaps,
  ];
  const count = (severity: Severity): number => findings.filter((f) => f.gating && f.severity === severity).length;
  const counts = Object.fromEntries(SEVERITIES.map((severity) => [severity, count(severity)]));
  const rest = {
    reasons: [...failing, ...doubts],
    fail_on: failOn,
    counts: counts as ReviewVerdict['counts'],
    findings,
    rejected,
  };
  if (failing.length > 0) return { exit: Exit.scope, verdict: 'request_changes', ...rest };
  if (doubts.length > 0) return { exit: Exit.inconclusive, verdict: 'inconclusive', ...rest };
  // A lenient --fail-on changes the exit, but a grave finding is still no approval.
  const grave = findings.some((finding) => reaches(finding, 'high') || isUnsettled(finding, 'high'));
  return { exit: Exit.passed, verdict: grave ? 'request_changes' : 'approve', ...rest };
}
