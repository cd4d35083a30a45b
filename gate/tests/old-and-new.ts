import type { Reason } from '../../base/outcome.ts';
import type { Evidence } from '../evidence.ts';
import { WHOLE_FILE } from '../results/recording.ts';
import type { ObservedRun, TestResult } from '../results/report.ts';
import { when } from '../ruling.ts';
import { isComplete, testsOf } from '../verification.ts';
import type { TestEvidence } from './evidence.ts';
import { failed, titled } from './identity.ts';
import { about, MOST_REASONS, namesOf, ownWords } from './wording.ts';

/** Of each of two messages that are shown together. */
const COMPARED_LINES = 10;

/** Tells the failures that the change caused from those of the base, and says how to get past the old ones. */
export function ruleOnFailures(evidence: Evidence, tests: TestEvidence): { rejects: Reason[]; notes: string[] } {
  const { verification, excused, policy } = evidence;
  const { broken, alreadyFailing, failingOtherwise } = tests;
  const runs = verification?.runs ?? [];
  const forgiven = new Set(testsOf(runs.filter((_, at) => excused.includes(at))));
  const otherwise = new Set(failingOtherwise.flatMap(([test]) => (forgiven.has(test) ? [] : test)));
  const alike = alreadyFailing.filter((test) => !otherwise.has(test));
  // Failures that the caller has waived would only hide those that stand in the way.
  const areWaived = policy.known_failures && broken.length + otherwise.size > 0;
  const waived = alike.filter((test) => areWaived || forgiven.has(test));
  const lingering = alike.filter((test) => !areWaived && !forgiven.has(test));

  const failures = [
    ...broken.map((test) => about(test, 'test_failed', `${fails(test)}.${ownWords(test)}`)),
    ...failingOtherwise.flatMap(([test, before]) => (otherwise.has(test) ? changedFailure(test, before) : [])),
    ...lingering.map((test) => oldFailure(test, 'as it does on the base', ownWords(test))),
  ];
  const areAllOld = broken.length === 0 && failures.length > 0;
  const red = runs.filter((run, at) => !excused.includes(at) && testsOf([run]).some(failed));
  return {
    rejects: [
      ...(areAllOld ? advice(red, [...otherwise], policy.known_failures) : []),
      ...failures.slice(0, MOST_REASONS),
    ],
    notes: waived.length > 0 ? [`Excused, as they fail on the base in the same way: ${namesOf(waived)}.`] : [],
  };
}

function advice(red: ObservedRun[], otherwise: TestResult[], areKnown = false): Reason[] {
  const obstacle = obstacleToExcusing(red, otherwise);
  return obstacle
    ? [{ code: 'old_failures_not_excusable', message: `The change breaks no test. ${obstacle}` }]
    : when(
        !areKnown,
        'only_old_failures',
        'The change breaks no test. If these failures are not part of the task, excuse them with --known-failures.',
      );
}

/** Each condition of `knownFailures`, with its cure. */
function obstacleToExcusing(red: ObservedRun[], otherwise: TestResult[]): string | undefined {
  if (red.some((run) => !testsOf([run]).some(({ status }) => status === 'passed')))
    return 'But none passes, with it or without. If that is not part of the task, mend the setup or the verifier: it may lack a package.';
  if (!red.every(isComplete))
    return "But --known-failures needs every test's result, and the run stopped early. Have the verifier go on after a failure: take out --bail or -x, or add cargo's --no-fail-fast or pytest's --continue-on-collection-errors.";
  if (red.some(({ exit, onlyTestsFailed }) => exit !== 0 && !onlyTestsFailed))
    return 'But --known-failures needs every later step of the command to have run. Give each step as a verifier of its own.';
  if (otherwise.length === 0) return undefined;
  return `But --known-failures excuses only a failure that stays the same, and the change alters that of ${namesOf(otherwise)}. Compare the messages. If the change is right, have the verifier leave that out, as pytest's --deselect or go's -skip does.`;
}

function changedFailure(test: TestResult, before: TestResult): Reason {
  const start = ({ message = '(no message)' }: TestResult): string =>
    message.split('\n').slice(0, COMPARED_LINES).join('\n  ');
  return oldFailure(
    test,
    'in another way than on the base',
    `\nNow:\n  ${start(test)}\nOn the base:\n  ${start(before)}`,
  );
}

function oldFailure(test: TestResult, history: string, words: string): Reason {
  const told = test.failure === 'load' ? 'and did not on the base either' : history;
  return about(test, 'test_already_failing', `${fails(test)}, ${told}.${words}`);
}

function fails({ name, failure }: TestResult): string {
  return `${name === WHOLE_FILE ? 'It' : titled({ name })} ${failure === 'load' ? 'does not load' : 'fails'}`;
}
