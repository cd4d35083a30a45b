import type { Change } from '../base/git/change.ts';
import type { Reason } from '../base/outcome.ts';
import type { inspectDependencies } from './dependencies/index.ts';
import type { EnvelopeReading } from './envelope.ts';
import type { Integrity } from './integrity/index.ts';
import type { Policy } from './policy.ts';
import type { ProbeEvidence } from './probes/evidence.ts';
import type { TestResult } from './results/report.ts';
import type { Ruling } from './ruling.ts';
import type { TestEvidence } from './tests/evidence.ts';
import type { Verification } from './verification.ts';

export interface Proved extends Ruling {
  /** Held tests whose old version fails on the new source. */
  outdated?: TestResult[];
}

/** Everything that a verdict rests on, as plain data. What was not gathered is absent. */
export type Evidence = Readonly<{
  policy: Policy;
  reading: EnvelopeReading;
  changed: string[];
  scope: Reason[];
  /** Whether the change is of documents alone, and may do without a verifier. */
  scopeOnly: boolean;
  /** Holds that a person has consented to already. */
  approved?: Reason[];
  integrity?: Integrity;
  dependencies?: Awaited<ReturnType<typeof inspectDependencies>>;
  baseline?: Verification;
  verification?: Verification;
  /** The positions of the verifiers whose failures are all known ones. */
  excused: number[];
  /** Verifiers that failed on this tree before, without naming a test. */
  failedBefore: string[];
  /** Absent when no runner gave results. */
  tests?: TestEvidence;
  /** The changed helpers and expected values that only tests use, although they lie outside their folders. */
  outlying?: Change[];
  proofs?: Proved[];
  /** The new files that were only a means to the change. */
  scratch?: string[];
  probes?: ProbeEvidence;
  /** `--prove tested`. */
  mustBeTested?: boolean;
  /** Whether the worker gets another turn. Some findings are sent back to it while it does, and then held. */
  canRepair?: boolean;
}>;
