import { Exit, type Outcome, PASSED, type Reason } from '../base/outcome.ts';
import { succeeded } from '../base/process/shell.ts';
import type { EnvelopeReading } from './envelope.ts';
import type { Verification } from './verifiers.ts';

export type Verdict = 'passed' | 'rejected' | 'held' | 'failed';

/** Everything that a verdict rests on, as plain data. What has not been gathered yet is absent. */
export interface Evidence {
  reading: EnvelopeReading;
  expectEdits: boolean;
  commands: string[];
  scope: Reason[];
  verification?: Verification;
  /** Further proof that the caller asked for and did not get. */
  unproven?: Reason[];
  holds?: Reason[];
}

type Rule = [Exit, (evidence: Evidence) => Reason[]];

const when = (condition: unknown, code: string, message: string): Reason[] => (condition ? [{ code, message }] : []);

/** The rules that need no command to be run, in the order of the contract. */
const BEFORE_VERIFYING: Rule[] = [
  [
    Exit.envelope,
    ({ reading }) =>
      (reading.problems ?? []).map((problem) => ({
        code: 'malformed_envelope',
        message: `The envelope is malformed. ${problem}`,
      })),
  ],
  [Exit.scope, ({ scope }) => scope],
  [
    Exit.held,
    ({ reading: { envelope } }) => [
      ...when(envelope?.status !== 'completed', 'not_completed', `The worker reports its work as ${envelope?.status}.`),
      ...when(envelope?.requires_human, 'requires_human', 'The worker asks for a person to decide.'),
    ],
  ],
  [
    Exit.noEdits,
    ({ expectEdits, reading: { envelope } }) =>
      when(expectEdits && envelope?.files_changed.length === 0, 'no_edits', 'Edits were expected, but none was made.'),
  ],
  [
    Exit.claims,
    ({ reading: { envelope } }) =>
      when(
        envelope?.commands_run?.length || envelope?.tests_run?.length,
        'untrusted_claims',
        'The envelope claims commands or tests. They are not evidence and were not run: leave both lists empty.',
      ),
  ],
  [Exit.usage, ({ commands }) => when(commands.length === 0, 'no_verifier', 'Give at least one --verify COMMAND.')],
];

const AFTER_VERIFYING: Rule[] = [
  [Exit.verification, ({ verification }) => (verification ? verificationFaults(verification) : [])],
  [Exit.verification, ({ unproven }) => unproven ?? []],
  [Exit.held, ({ holds }) => holds ?? []],
  [
    Exit.inconclusive,
    ({ verification, commands, holds }) =>
      when(verification?.runs.length !== commands.length || !holds, 'evidence_missing', 'Not every check was run.'),
  ],
];

function firstBroken(rules: Rule[], evidence: Evidence): Outcome | undefined {
  for (const [exit, rule] of rules) {
    const reasons = rule(evidence);
    if (reasons.length > 0) return { exit, reasons };
  }
  return undefined;
}

/** Whether the verdict is still open, so that running the worker's code is worth it. */
export function needsVerifying(evidence: Evidence): boolean {
  return firstBroken(BEFORE_VERIFYING, evidence) === undefined;
}

export function decide(evidence: Evidence): Outcome {
  return firstBroken([...BEFORE_VERIFYING, ...AFTER_VERIFYING], evidence) ?? PASSED;
}

export function verdictOf(exit: Exit): Verdict {
  if (exit === Exit.passed) return 'passed';
  if (exit === Exit.held) return 'held';
  return exit >= Exit.scope && exit <= Exit.verification ? 'rejected' : 'failed';
}

export function verificationFaults({ runs, mutated }: Verification): Reason[] {
  const failures = runs
    .filter((run) => !succeeded(run))
    .map(({ command, exit, timed_out, duration_ms }) =>
      timed_out
        ? {
            code: 'verifier_timed_out',
            message: `\`${command}\` was stopped after ${Math.round(duration_ms / 1000)} s.`,
          }
        : { code: 'verifier_failed', message: `\`${command}\` exited with ${exit}.` },
    );
  const message = 'was changed by a verifier, which may write only git-ignored files';
  return [...failures, ...mutated.map((path) => ({ code: 'verifier_changed_files', path, message }))];
}
