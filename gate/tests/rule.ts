import { Globs } from '../../base/globs.ts';
import type { Reason } from '../../base/outcome.ts';
import { gaveAllResults } from '../baseline.ts';
import type { Evidence } from '../evidence.ts';
import { groupBy } from '../integrity/lists.ts';
import { WHOLE_FILE } from '../results/recording.ts';
import type { ObservedRun, TestResult } from '../results/report.ts';
import { type Ruling, someOf, when } from '../ruling.ts';
import { isComplete, testsOf } from '../verification.ts';
import { covers, type Declaration, declarationFinder } from './declarations.ts';
import type { TestEvidence } from './evidence.ts';
import { failed, type NamedTest, ran, titled } from './identity.ts';
import type { IdleTest } from './idle.ts';

/** More failures than a person or a worker would read. */
const MOST_REASONS = 50;

const IDLE_TARGET = /^g?make: [`'](?:tests?|check)' is up to date\.\s*$/;

const NOT_RUN: Record<IdleTest['cause'], string> = {
  switched_off: 'is skipped or expected to fail',
  not_collected: 'is not run by the verifiers',
  conditional: 'is skipped here',
  beside_idle: 'is not run by the verifiers, like the tests beside it',
};

export function ruleOnTests(evidence: Evidence): Ruling {
  const { verification, tests } = evidence;
  if (!verification) return {};
  if (!tests) {
    const unmeasured = 'Tests were not measured: no runner gave results, so exits and static rules decided.';
    return { rejects: runFaults(evidence), notes: verification.runs.length > 0 ? [unmeasured] : [] };
  }
  const mayIdle =
    !tests.testsAlone || [...tests.added, ...tests.edited].some((test) => ran(test) && test.name !== WHOLE_FILE);
  const isAllowed = ({ cause }: IdleTest): boolean => mayIdle && (cause === 'conditional' || cause === 'beside_idle');
  const allowed = tests.idle.filter(isAllowed);
  return {
    rejects: [
      ...runFaults(evidence),
      ...failures(evidence, tests),
      ...tests.idle
        .filter((test) => !isAllowed(test))
        .slice(0, MOST_REASONS)
        .map((test) => about(test, 'not_seen', `The new test ${titled(test)} ${NOT_RUN[test.cause]}.`)),
    ],
    holds: [
      ...missing(evidence, tests),
      ...hurriedBase(evidence),
      ...tests.flaky.map((test) =>
        about(test, 'flaky_test', `${titled(test)} both fails and passes on this tree.${ownWords(test)}`),
      ),
    ],
    notes: [
      ...comparisonNotes(evidence),
      ...(allowed.length > 0 ? [`New, but not run here, so not shown to pass: ${namesOf(allowed)}.`] : []),
    ],
  };
}

/** Ways in which a command can exit 0 without having shown anything. */
function runFaults({ verification, baseline, tests }: Evidence): Reason[] {
  const { runs = [] } = verification ?? {};
  const faults = runs.flatMap((run, at) => {
    if (run.exit !== 0 || run.timed_out) return [];
    const gaveResults = testsOf(baseline?.runs.slice(at, at + 1) ?? []).some(ran);
    const command = `\`${run.command}\``;
    return [
      ...when(
        !isComplete(run),
        'run_cut_short',
        `${command} exited with 0 before its tests had all run. Does the code under test end the process?`,
      ),
      ...when(
        IDLE_TARGET.test(run.output),
        'no_tests',
        `${command} ran nothing, because a file or folder has its target's name. Declare the target .PHONY.`,
      ),
      ...when(
        gaveResults && run.reports.length === 0,
        'no_results',
        `${command} ran tests on the base, and reports none now.`,
      ),
    ];
  });
  const ranNone = tests && !tests.results.some((test) => ran(test) || failed(test));
  const allPassed = runs.every((run) => run.exit === 0);
  return faults.length > 0 ? faults : when(ranNone && allPassed, 'no_tests', 'The verifiers ran no test.');
}

function failures({ verification, excused, policy }: Evidence, tests: TestEvidence): Reason[] {
  const forgiven = new Set(testsOf(verification?.runs.filter((_, at) => excused.includes(at)) ?? []));
  const otherwise = new Set(tests.failingOtherwise);
  const fails = ({ name, failure }: TestResult): string =>
    `${name === WHOLE_FILE ? 'It' : titled({ name })} ${failure === 'load' ? 'does not load' : 'fails'}`;
  const broken = tests.broken.map((test) => about(test, 'test_failed', `${fails(test)}.${ownWords(test)}`));
  const old = [...new Set([...otherwise, ...tests.alreadyFailing])].filter((test) => !forgiven.has(test));
  const lingering = old.map((test) => {
    const history = otherwise.has(test) ? 'in another way than on the base' : 'as it does on the base';
    const told = test.failure === 'load' ? 'and did not on the base either' : history;
    return about(test, 'test_already_failing', `${fails(test)}, ${told}.${ownWords(test)}`);
  });
  const onlyOld = broken.length === 0 && old.length > 0 && otherwise.size === 0;
  const advice = adviceOnOldFailures(tests, policy.known_failures);
  return [...when(onlyOld, 'only_old_failures', advice), ...[...broken, ...lingering].slice(0, MOST_REASONS)];
}

function adviceOnOldFailures({ results }: TestEvidence, areKnown = false): string {
  if (!results.some(({ status }) => status === 'passed'))
    return 'No test passes, with the change or without it. If that is not part of the task, mend the setup or the verifier: it may lack a package.';
  return areKnown
    ? '--known-failures cannot excuse these: that takes a complete run, and no later step left unrun. Give each step as a verifier of its own, and switch off stopping at the first failure.'
    : 'The change breaks no test. If these failures are not part of the task, excuse them with --known-failures.';
}

function missing({ policy, changed, integrity }: Evidence, { missing: lost, declarations }: TestEvidence): Reason[] {
  const unprotect = new Globs(policy.unprotect);
  const sourceOf = declarationFinder(declarations.before);
  const consented = changed.filter((path) => unprotect.matches(path));
  const isCovered = (test: NamedTest, path = sourceOf(test)?.path): boolean =>
    path === undefined
      ? unprotect.matches(test.file ?? '') || consented.some((each) => covers(test.file, each))
      : unprotect.matches(path);
  const deletedIn = new Set(integrity?.holds.flatMap(({ code, path }) => (code === 'test_deleted' ? path : [])));
  const isHeldAlready = (source: Declaration | undefined): boolean =>
    source !== undefined && !declarations.successors.has(source) && deletedIn.has(source.path);
  const held = lost.filter((test) => !isCovered(test) && !isHeldAlready(sourceOf(test)));
  return [...groupBy(held, (test) => sourceOf(test)?.path ?? test.file ?? '')].map(([file, tests]) => ({
    code: 'test_missing',
    path: file || undefined,
    message: `Ran on the base, and now missing or skipped: ${namesOf(tests)}.`,
  }));
}

/** A base that was stopped sooner than the candidate finished did not hang. It was merely not compared. */
function hurriedBase({ verification, baseline }: Evidence): Reason[] {
  return (baseline?.runs ?? []).flatMap(({ command, timed_out, duration_ms }, at) =>
    when(
      timed_out && (verification?.runs[at]?.duration_ms ?? 0) > duration_ms,
      'base_not_compared',
      `\`${command}\` had too little time on the base, so a test may have gone missing unseen. The base gets a third of --timeout.`,
    ),
  );
}

function comparisonNotes({ verification, baseline, excused, tests }: Evidence): string[] {
  if (!baseline)
    return [
      'The base was not run, so tests that have gone missing are found only in the source. `agy-gate judge` runs both.',
    ];
  const known =
    excused.length > 0
      ? [`Excused, as they fail on the base in the same way: ${namesOf(tests?.alreadyFailing ?? [])}.`]
      : [];
  const isRedWithoutTests = (run: ObservedRun, at: number): boolean =>
    !run.timed_out && run.reports.length === 0 && verification?.runs[at]?.reports.length === 0;
  const partial = baseline.runs.filter((run, at) => !gaveAllResults(run) && !isRedWithoutTests(run, at));
  if (partial.length === 0 && baseline.faults.length === 0) return known;
  const cause = partial.some(({ timed_out }) => timed_out)
    ? 'hung, or ran out of time'
    : 'did not build, or was cut short';
  return [`The base ${cause}, so there is no comparison for the tests that it did not report.`, ...known];
}

function about({ file }: NamedTest, code: string, message: string): Reason {
  return { code, path: file, message };
}

function ownWords({ message }: NamedTest): string {
  return message ? `\n${message}` : '';
}

function namesOf(tests: NamedTest[]): string {
  return someOf(tests.map(titled));
}
