import { Globs } from '../../base/globs.ts';
import type { Reason } from '../../base/outcome.ts';
import { gaveAllResults, wasUnread } from '../baseline.ts';
import type { Evidence } from '../evidence.ts';
import { groupBy } from '../integrity/lists.ts';
import { isCode } from '../integrity/roles.ts';
import { WHOLE_FILE } from '../results/recording.ts';
import type { ObservedRun } from '../results/report.ts';
import { type Ruling, when } from '../ruling.ts';
import { isComplete, testsOf } from '../verification.ts';
import { covers, type Declaration, declarationFinder } from './declarations.ts';
import type { TestEvidence } from './evidence.ts';
import { failed, type NamedTest, ran, titled } from './identity.ts';
import type { IdleTest } from './idle.ts';
import { ruleOnFailures } from './old-and-new.ts';
import { about, MOST_REASONS, namesOf, ownWords } from './wording.ts';

const IDLE_TARGET = /^g?make: [`'](?:tests?|check)' is up to date\.\s*$/;
/** As Turborepo, Nx, Lerna and CTest say it. */
const IDLE_TASKS =
  /\bNo tasks were (?:executed as part of this run|run)\b|\bNo packages found with the lifecycle script|^No tests were found!!!/m;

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
  const failures = ruleOnFailures(evidence, tests);
  return {
    rejects: [
      ...runFaults(evidence),
      ...failures.rejects,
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
      ...failures.notes,
      ...(allowed.length > 0 ? [`New, but not run here, so not shown to pass: ${namesOf(allowed)}.`] : []),
    ],
  };
}

/** Ways in which a command can exit 0 without having shown anything. */
function runFaults({ verification, baseline, tests, changed }: Evidence): Reason[] {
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
        !tests && IDLE_TASKS.test(run.output) && changed.some(isCode),
        'no_tests',
        `${command} ran nothing, although code has changed. Give a verifier that runs all the tests.`,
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

function comparisonNotes({ verification, baseline }: Evidence): string[] {
  if (!baseline)
    return [
      'The base was not run, so tests that have gone missing are found only in the source. `agy-gate judge` runs both.',
    ];
  const isRedWithoutTests = (run: ObservedRun, at: number): boolean =>
    !run.timed_out && run.reports.length === 0 && verification?.runs[at]?.reports.length === 0;
  const partial = baseline.runs.filter((run, at) => !gaveAllResults(run) && !isRedWithoutTests(run, at));
  if (baseline.runs.some((run, at) => wasUnread(run, verification?.runs[at])))
    return ['No runner gave results on the base, so tests that have gone missing are found only in the source.'];
  if (partial.length === 0 && baseline.faults.length === 0) return [];
  return [`The base ${whyPartial(partial)}, so there is no comparison for the tests that it did not report.`];
}

function whyPartial(runs: ObservedRun[]): string {
  if (runs.some(({ timed_out }) => timed_out)) return 'hung, or ran out of time';
  const failures = testsOf(runs).filter(failed);
  if (failures.length === 0 || failures.some(({ failure }) => failure === 'load'))
    return 'did not build, or was cut short';
  const isCargo = runs.some(({ reports }) => reports.some(({ runner }) => runner === 'cargo'));
  return `stopped early after a failing test${isCargo ? ' (as cargo does without --no-fail-fast)' : ''}`;
}
