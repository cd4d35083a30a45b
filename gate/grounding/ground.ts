import { statSync } from 'node:fs';
import { Git } from '../../base/git/git.ts';
import { usageError } from '../../base/outcome.ts';
import { addEarlierTexts } from './earlier-texts.ts';
import { groundFindings } from './findings.ts';
import { mergeFindings } from './merge.ts';
import { type FailOn, malformedReport, reviewReportSchema, summariseIssues } from './report.ts';
import { judgeReview, type ReviewVerdict, unfoundedObjection } from './verdict.ts';
import { workingFiles } from './working-files.ts';

export interface GroundRequest {
  /** A review report from any tool, as parsed JSON. */
  report: unknown;
  repo: string;
  failOn?: FailOn;
}

export interface GroundResult extends ReviewVerdict {
  summary: string;
}

/** Judges a review report against the working files. */
export async function ground({ report, repo, failOn = 'high' }: GroundRequest): Promise<GroundResult> {
  if (!statSync(repo, { throwIfNoEntry: false })?.isDirectory()) {
    throw usageError('repo_not_found', `${repo} is not a folder. Name the reviewed checkout with --repo.`);
  }
  const { data, error } = reviewReportSchema.safeParse(report);
  if (error) throw malformedReport(summariseIssues(error));
  const revision = workingFiles(repo);
  await addEarlierTexts(data.findings, revision, new Git(repo));
  const grounded = groundFindings(data.findings, revision);
  const gaps = unfoundedObjection(data.verdict, grounded);
  const findings = mergeFindings(grounded.findings);
  return { ...judgeReview({ findings, rejected: grounded.rejected, gaps, failOn }), summary: data.summary };
}
