// What a fork, or a program with its own worker, needs of the gate. The driver imports the modules themselves.

export { Exit, Failure, type Outcome, type Reason } from '../base/outcome.ts';
export { type CheckRequest, check } from './check.ts';
export { type Envelope, EnvelopeSchema, WorkerEnvelopeSchema } from './envelope.ts';
export { type GroundRequest, type GroundResult, ground } from './grounding/ground.ts';
export {
  citationSchema,
  type ReportedFinding,
  type ReviewReport,
  reportedFindingSchema,
  reviewReportSchema,
  securityDetailsSchema,
} from './grounding/report.ts';
export type { Judgement } from './judgement.ts';
export type { Policy } from './policy.ts';
export { createReceipt, type Provenance, type Receipt, ReceiptSchema, readReceipt, writeReceipt } from './receipt.ts';
export type { TestSummary } from './tests/summary.ts';
export type { Verdict } from './verdict.ts';
