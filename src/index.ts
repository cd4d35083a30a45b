export {
  type CheckRequest,
  check,
  Exit,
  Failure,
  type Judgement,
  type Outcome,
  type Reason,
  type Receipt,
  readReceipt,
} from '../gate/index.ts';
export { type Applied, type ApplyOptions, applyJob } from './edit/apply/apply.ts';
export { type ApproveOptions, approveJob } from './edit/approve.ts';
export { type Candidate, candidateOf, patchOf, rescueEdits } from './edit/candidate.ts';
export { judge, planJudge } from './edit/judge.ts';
export { type Landed, type LandRequest, LandRequestSchema, landJob } from './edit/land/land.ts';
export { type EditPlan, planEdit } from './edit/plan.ts';
export { openRecheck, recheckJob } from './edit/recheck.ts';
export {
  type EditRequest,
  EditRequestSchema,
  type JudgeRequest,
  JudgeRequestSchema,
  type RecheckRequest,
  RecheckRequestSchema,
} from './edit/request.ts';
export type { EditResult } from './edit/result.ts';
export { run } from './edit/run.ts';
export { type ReceiptCheck, type ReceiptRequest, verifyReceipt } from './edit/verify-receipt.ts';
export { collectGarbage } from './fleet/cleanup.ts';
export * from './fleet/index.ts';
export { detach, startJob } from './job/background.ts';
export { cancelJob, extendJob } from './job/deadline.ts';
export { readLog } from './job/logs.ts';
export type { JobPlan } from './job/plan.ts';
export type { JobResult, JobState, JobStatus } from './job/record.ts';
export { jobResult, jobStatus, listJobs, waitForJob } from './job/status.ts';
export type { Watcher } from './job/supervise.ts';
export { discardJob } from './kinds/cleanup.ts';
export { reopenJob, runJob, supervise } from './kinds/run.ts';
export * from './models/index.ts';
export { receiptAsMarkdown, receiptAsStatement } from './receipt/render.ts';
export * from './review/index.ts';
export * from './tasks/index.ts';
