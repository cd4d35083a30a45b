export { type Finding, findingAt, type Grounded, groundFindings, type Rejected, type Revision } from './findings.ts';
export { type GroundRequest, type GroundResult, ground } from './ground.ts';
export { type FileVersions, type Located, locate, type Refusal, type Side } from './locate.ts';
export { haveSimilarTitles, mergeFindings } from './merge.ts';
export {
  citationSchema,
  FAIL_ON,
  type FailOn,
  parseReport,
  type ReportedFinding,
  type ReviewReport,
  reportedFindingSchema,
  reviewReportSchema,
  SEVERITIES,
  type Severity,
  securityDetailsSchema,
  summariseIssues,
} from './report.ts';
export type { LineRange } from './search.ts';
export { SourceText } from './source-text.ts';
export { judgeReview, type ReviewVerdict, reaches, unfoundedObjection } from './verdict.ts';
export { FILE_NOT_FOUND, pathsByEnding, pathsMeant, SOURCE_LIMIT_BYTES, workingFiles } from './working-files.ts';
