export * from './change.ts';
export { type CheckRequest, check, type Judgement } from './check.ts';
export { type Envelope, EnvelopeSchema, WorkerEnvelopeSchema } from './envelope.ts';
export * from './files.ts';
export { gitEnvironment, PINNED_SETTINGS, withoutGitVariables } from './git/environment.ts';
export { Git, type GitOptions, lfsMissing, nulTerminated } from './git/git.ts';
export { diffTrees, indexInfo, isSubmodule, listTree, readObjects } from './git/objects.ts';
export { bytesOfText, onDisk, textOfBytes } from './git/path-bytes.ts';
export {
  type Commit,
  type Conventions,
  conventionsOf,
  findRoot,
  gitFoldersOf,
  openRepository,
  type Repository,
  requireRoot,
  resolveCommit,
} from './git/repository.ts';
export { Globs } from './globs.ts';
export * from './grounding/index.ts';
export { type Inspection, inspect, inspectIntegrity, type Policy, validatePolicy } from './inspect.ts';
export * from './integrity/index.ts';
export { describeIssues, readUpTo } from './json.ts';
export * from './outcome.ts';
export { killFamily } from './process/family.ts';
export { type ProcessRequest, type ProcessResult, runProcess } from './process/run.ts';
export { type CommandRun, runShell, type ShellOptions, succeeded } from './process/shell.ts';
export { findProcess } from './process/table.ts';
export { Tail } from './process/tail.ts';
export {
  createReceipt,
  type Provenance,
  type Receipt,
  ReceiptSchema,
  readReceipt,
  receiptExists,
  writeReceipt,
} from './receipt.ts';
export type { SandboxPolicy } from './sandbox/policy.ts';
export { requireSandbox, SANDBOX_NAME } from './sandbox/probe.ts';
export { packageSettingsPaths } from './sandbox/rules.ts';
export { oddityReason } from './scope.ts';
export * from './secrets/index.ts';
export { isAttributesFile } from './snapshot/attributes.ts';
export { Checkout, type CheckoutSource } from './snapshot/checkout.ts';
export { listFolder, statWithin } from './snapshot/disk.ts';
export type { Oddity, Snapshot, SnapshotOptions } from './snapshot/snapshot.ts';
export { foldersAbove, ignoredAmong, type Listing, type Listings } from './snapshot/walk.ts';
export { decide, type Evidence, needsVerifying, type Verdict, verdictOf, verificationFaults } from './verdict.ts';
export { DEFAULT_VERIFY_TIMEOUT_MS, runVerifiers, type Verification, verified } from './verifiers.ts';
