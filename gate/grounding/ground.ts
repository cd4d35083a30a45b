import { readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Git } from '../../base/git/git.ts';
import { usageError } from '../../base/outcome.ts';
import { addEarlierTexts } from './earlier-texts.ts';
import { groundFindings, type Revision } from './findings.ts';
import { mergeFindings } from './merge.ts';
import { citationSchema, type FailOn, malformedReport, reviewReportSchema, summariseIssues } from './report.ts';
import { judgeReview, type ReviewVerdict, unfoundedObjection } from './verdict.ts';
import { FILE_NOT_FOUND, pathsByEnding, workingFiles } from './working-files.ts';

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
  const git = new Git(repo);
  const revision = await filesFor(data.findings, git);
  await addEarlierTexts(data.findings, revision, git);
  const grounded = groundFindings(data.findings, revision);
  const gaps = unfoundedObjection(data.verdict, grounded);
  const findings = mergeFindings(grounded.findings);
  return { ...judgeReview({ findings, rejected: grounded.rejected, gaps, failOn }), summary: data.summary };
}

/** The files are listed only if a finding needs that, by giving less than a whole path. */
async function filesFor(findings: unknown[], git: Git): Promise<Revision> {
  const revision = workingFiles(git.cwd);
  const names = findings.flatMap((finding) => citationSchema.safeParse(finding).data?.file ?? []);
  if (names.every((name) => revision(name) !== FILE_NOT_FOUND)) return revision;
  const known = await git.fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { answers: [128] });
  return workingFiles(git.cwd, pathsByEnding(known.length > 0 ? known : pathsBelow(git.cwd)));
}

function pathsBelow(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map(({ parentPath, name }) => relative(folder, join(parentPath, name)));
}
