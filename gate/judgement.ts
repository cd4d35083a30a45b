import { type ChangeKind, kindOf } from '../base/git/change.ts';
import type { Reason } from '../base/outcome.ts';
import type { CommandRun } from '../base/process/shell.ts';
import type { Evidence } from './evidence.ts';
import type { Policy } from './policy.ts';
import type { ProbeEvidence } from './probes/evidence.ts';
import { shown } from './probes/rule.ts';
import type { TriedTest } from './tests/on-base.ts';
import { summarise, type TestSummary, withMessages } from './tests/summary.ts';
import { type Decision, decide, type Verdict, verdictOf } from './verdict.ts';

/** What every report says of the evidence. Records from 0.1.0 have none of it. */
export interface Findings {
  /** Null when no runner gave results. */
  tests: TestSummary | null;
  skipped_tests: number;
  /** The added and edited tests, each with how it fares without the change. */
  new_tests: TriedTest[];
  /** Null when they showed nothing. The notes say why. */
  probes: ProbeEvidence | null;
  dependencies: { name: string; from: string | null; to: string | null }[];
  holds: Reason[];
  notes: string[];
}

export interface Ruled extends Decision, Findings {
  verdict: Verdict;
  verifiers: CommandRun[];
}

/** A verdict with what it was reached on. */
export interface Judgement extends Ruled {
  base: string;
  tree: string;
  changes: { path: string; change: ChangeKind }[];
  /** Changes that the verifiers saw but `allow` keeps out of the tree. Git-ignored files are not listed. */
  kept_out?: string[];
  policy: Policy;
  envelope_sha256: string;
  sandbox: 'on' | 'off';
}

/** The verdict on the evidence, in the form that is printed and stored. */
export function rule(evidence: Evidence): Ruled {
  const { tests, verification } = evidence;
  const decision = decide(evidence);
  return {
    ...decision,
    verdict: verdictOf(decision.exit),
    tests: tests ? summarise(tests) : null,
    skipped_tests: tests?.results.filter(({ status }) => status === 'skipped').length ?? 0,
    new_tests: withMessages(tests?.onBase ?? []),
    probes: shown(evidence.probes),
    dependencies: evidence.dependencies?.dependencies ?? [],
    verifiers: (verification?.runs ?? []).map(({ command, exit, timed_out, duration_ms, output_sha256, output }) => ({
      command,
      exit,
      timed_out,
      duration_ms,
      output_sha256,
      output,
    })),
  };
}

export function listed(changes: Parameters<typeof kindOf>[0][]): Judgement['changes'] {
  return changes.map((change) => ({ path: change.path, change: kindOf(change) }));
}
