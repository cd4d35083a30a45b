import { statSync } from 'node:fs';
import { Git } from '../git/git.ts';
import { usageError } from '../outcome.ts';
import { groundFindings, type Revision } from './findings.ts';
import { quotesBothSides } from './locate.ts';
import { mergeFindings } from './merge.ts';
import { citationSchema, type FailOn, malformedReport, reviewReportSchema, summariseIssues } from './report.ts';
import { SourceText } from './source-text.ts';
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
  await addCommittedTexts(data.findings, revision, new Git(repo));
  const grounded = groundFindings(data.findings, revision);
  const gaps = unfoundedObjection(data.verdict, grounded);
  const findings = mergeFindings(grounded.findings);
  return { ...judgeReview({ findings, rejected: grounded.rejected, gaps, failOn }), summary: data.summary };
}

/** A quoted hunk has removed lines, which are in no working file. HEAD shows whether they are real. */
async function addCommittedTexts(findings: unknown[], revision: Revision, git: Git): Promise<void> {
  for (const finding of findings) {
    const { data } = citationSchema.safeParse(finding);
    const file = data && quotesBothSides(data.quote) ? revision(data.file) : undefined;
    if (!file || 'reason' in file || file.before) continue;
    const { stdout } = await git.run(['cat-file', 'blob', `HEAD:./${file.path}`], { answers: [128] });
    file.before = new SourceText(new TextDecoder().decode(stdout));
  }
}
