import { Exit, type Outcome, type Reason } from '../base/outcome.ts';
import { succeeded } from '../base/process/shell.ts';
import type { Evidence } from './evidence.ts';
import { ruleOnProbes, stillHeld } from './probes/rule.ts';
import { type Ruling, someOf, when } from './ruling.ts';
import { CREDENTIAL_NEEDED } from './runner.ts';
import { ruleOnScratch } from './scratch/rule.ts';
import { ruleOnTests } from './tests/rule.ts';
import { commandFault, showsFailure } from './verification.ts';

export type Verdict = 'passed' | 'rejected' | 'held' | 'failed';

export interface Decision extends Outcome {
  /** What waits for a person, whatever the exit. These are among the `reasons` too. */
  holds: Reason[];
  notes: string[];
}

/** The rules that need no command to be run, in the order of the contract. The first that is broken decides. */
const BEFORE_VERIFYING: [Exit, (evidence: Evidence) => Reason[]][] = [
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
    ({ policy, reading: { envelope } }) =>
      when(
        policy.expect_edits && envelope?.files_changed.length === 0,
        'no_edits',
        'Edits were expected, but none was made.',
      ),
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
  [
    Exit.usage,
    ({ policy, scopeOnly }) =>
      when(policy.verify.length === 0 && !scopeOnly, 'no_verifier', 'Give at least one --verify COMMAND.'),
  ],
];

/** One row for each kind of evidence. All are heard: any rejection gives 14, and otherwise any hold gives 15. */
const KINDS: ((evidence: Evidence) => Ruling | Ruling[])[] = [
  ruleOnCommands,
  ruleOnTests,
  ruleOnIntegrity,
  ({ dependencies }) => ({ rejects: dependencies?.faults, holds: dependencies?.holds }),
  ({ proofs }) => proofs ?? [],
  ({ scratch, canRepair = false }) => ruleOnScratch(scratch, canRepair),
  ({ probes, mustBeTested = false, canRepair = false, reading }) =>
    ruleOnProbes(probes, { strict: mustBeTested, canRepair, disputes: reading.envelope?.harmless_probes }),
];

const CURE_FOR_BOTH = ' If that is not part of the task, mend the setup or the verifier.';

/** Whether the verdict is still open, so that running the worker's code is worth it. */
export function needsVerifying(evidence: Evidence): boolean {
  return BEFORE_VERIFYING.every(([, rule]) => rule(evidence).length === 0);
}

export function isRejected(evidence: Evidence): boolean {
  return decide(evidence).exit === Exit.verification;
}

export function decide(evidence: Evidence): Decision {
  for (const [exit, rule] of BEFORE_VERIFYING) {
    const reasons = rule(evidence);
    if (reasons.length > 0) return { exit, reasons, holds: [], notes: [] };
  }
  // No test ran, so there is nothing that a person could approve.
  const locked = evidence.verification?.faults.filter(({ code }) => code === CREDENTIAL_NEEDED) ?? [];
  if (locked.length > 0) return { exit: Exit.held, reasons: locked, holds: [], notes: [] };
  const rulings = KINDS.flatMap((rule) => rule(evidence));
  const rejects = rulings.flatMap((ruling) => ruling.rejects ?? []);
  const holds = rulings.flatMap((ruling) => ruling.holds ?? []).filter((hold) => !isApproved(hold, evidence));
  const found = { holds, notes: rulings.flatMap((ruling) => ruling.notes ?? []) };
  if (rejects.length > 0) return { exit: Exit.verification, reasons: [...rejects, ...holds], ...found };
  const { integrity, verification, policy } = evidence;
  const lacking = when(
    !integrity || (verification?.runs.length ?? 0) !== policy.verify.length,
    'evidence_missing',
    'Not every check was run.',
  );
  if (lacking.length > 0) return { exit: Exit.inconclusive, reasons: [...lacking, ...holds], ...found };
  return { exit: holds.length > 0 ? Exit.held : Exit.passed, reasons: holds, ...found };
}

export function verdictOf(exit: Exit): Verdict {
  if (exit === Exit.passed) return 'passed';
  if (exit === Exit.held) return 'held';
  return exit >= Exit.scope && exit <= Exit.verification ? 'rejected' : 'failed';
}

function isApproved({ code, path, message }: Reason, { approved = [] }: Evidence): boolean {
  return approved.some((each) => each.code === code && each.path === path && each.message === message);
}

function ruleOnCommands({ verification, baseline, excused, failedBefore, scopeOnly, tests }: Evidence): Ruling {
  if (scopeOnly)
    return { notes: ['Only scope was checked: the change is of documents alone, and there is no verifier.'] };
  const { faults = [], runs = [], mutated = [] } = verification ?? {};
  const failures = runs.flatMap((run, at) => (excused.includes(at) ? [] : commandFault(run)));
  const onBase = baseline && { ...baseline, runs: baseline.runs.slice(runs.length - 1, runs.length) };
  const passesOnBase = onBase?.runs.some(succeeded) && !showsFailure(onBase);
  const isCompared = failures.length > 0 && onBase !== undefined && onBase.runs.length > 0;
  const message =
    'was changed by a verifier, which may write only git-ignored files. If that is a formatter, format the change first.';
  return {
    rejects: [
      ...faults,
      ...failures,
      ...mutated.map((path) => ({ code: 'verifier_changed_files', path, message })),
      ...when(isCompared && passesOnBase, 'base_passes', 'That verifier passes on the base.'),
      // Where tests are named, each one says whether it failed before.
      ...when(
        isCompared && !passesOnBase && !tests?.broken.length,
        'base_also_fails',
        `That verifier fails on the base too.${tests?.alreadyFailing.length ? '' : CURE_FOR_BOTH}`,
      ),
    ],
    holds: runs
      .filter((run) => succeeded(run) && failedBefore.includes(run.command))
      .map(({ command }) => ({
        code: 'flaky_verifier',
        message: `\`${command}\` both fails and passes on this tree.`,
      })),
  };
}

function ruleOnIntegrity({ integrity, baseline, probes }: Evidence): Ruling {
  const { holds = [], suppressions = [] } = integrity ?? {};
  const failedOnBase = new Set(baseline?.runs.flatMap((run) => (succeeded(run) ? [] : run.command)));
  const silencing = suppressions.filter(({ command }) => failedOnBase.has(command));
  const listed = suppressions.filter((each) => !silencing.includes(each));
  return {
    holds: [
      ...stillHeld(holds, probes),
      ...silencing.map(({ path, line, tool, command }) => ({
        code: 'check_suppressed',
        path,
        message: `silences ${tool} on line ${line}, and \`${command}\` fails on the base`,
      })),
    ],
    notes:
      listed.length > 0
        ? [`New suppressions: ${someOf(listed.map(({ path, line, tool }) => `${path}:${line} (${tool})`))}.`]
        : [],
  };
}
