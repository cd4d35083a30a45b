import { type Failure, type Outcome, outcomeOf, PASSED } from '../../base/outcome.ts';
import { lastLines } from '../render/text.ts';
import { explainError, KNOWN_ERRORS, knownFailure, workerFailure } from './failures.ts';
import type { Digest } from './stream/digest.ts';

/** agy puts this notice where the model's answer would be. */
const FILTER_NOTICE = /^\s*This request was blocked by Gemini.s filters\./;
const FILTER_NOTICE_LIMIT = 1000;

/** Decides how a turn ended. Exit 0 with `SUCCESS` is also what agy reports for several failures. */
export function classify(stream: Digest, stderr: string, exitCode: number): Outcome {
  const failure =
    timeout(stream, stderr) ??
    contentFilter(stream, stderr) ??
    reportedError(stream, stderr, exitCode) ??
    denial(stream, stderr) ??
    missingAnswer(stream, stderr);
  return failure ? outcomeOf(failure) : PASSED;
}

function timeout({ result }: Digest, stderr: string): Failure | undefined {
  const timedOut = result?.finished_reason === 'print_timeout' || KNOWN_ERRORS.timed_out.pattern.test(stderr);
  return timedOut ? knownFailure('timed_out') : undefined;
}

function contentFilter({ structured, response, lastMessage }: Digest, stderr: string): Failure | undefined {
  if (structured !== undefined) return undefined;
  const isNotice = (text: string): boolean => text.length < FILTER_NOTICE_LIMIT && FILTER_NOTICE.test(text);
  const filtered = [response, lastMessage].some(isNotice) || KNOWN_ERRORS.content_filtered.pattern.test(stderr);
  return filtered ? knownFailure('content_filtered') : undefined;
}

function reportedError(stream: Digest, stderr: string, exitCode: number): Failure | undefined {
  const { result } = stream;
  if (result?.finished_reason === 'interrupted') return knownFailure('interrupted');
  const failed = exitCode !== 0 || /^AGY_ERROR: /m.test(stderr) || Boolean(result?.finished_reason);
  if (!failed && (!result || result.status === 'SUCCESS' || isStaleError(stream))) return undefined;
  return explainError({ error: result?.error ?? undefined, stderr, exitCode });
}

/** After one API error, agy repeats it in the result of every later turn, however well that went. */
function isStaleError({ resumed, result, lastStep }: Digest): boolean {
  const answered = lastStep?.state === 'DONE' && ['agent_response', 'finish'].includes(lastStep.step_type);
  return resumed && result?.status === 'ERROR' && answered;
}

/** A denial ends the turn at its tool. `denied_actions` alone may be left over from an earlier turn. */
export function endedAtDenial({ resumed, result, lastStep }: Digest, stderr: string): boolean {
  if (KNOWN_ERRORS.permission_denied.pattern.test(stderr)) return true;
  if (!result?.denied_actions?.length) return false;
  return !resumed || lastStep?.step_type === 'tool';
}

function denial(stream: Digest, stderr: string): Failure | undefined {
  if (!endedAtDenial(stream, stderr)) return undefined;
  const actions = stream.result?.denied_actions?.map(({ action }) => action).join(', ');
  return knownFailure('permission_denied', actions && `denied: ${actions}`);
}

function missingAnswer({ results, unreadable, response, structured }: Digest, stderr: string): Failure | undefined {
  if (results > 1) return workerFailure('extra_results', `agy gave ${results} results for one prompt.`);
  if (results === 1 && (structured !== undefined || response.trim() !== '')) return undefined;
  if (KNOWN_ERRORS.quota_exhausted.pattern.test(stderr)) return knownFailure('quota_exhausted');
  if (results === 1) return workerFailure('empty_response', 'agy reported success, but gave no answer.');
  if (unreadable) return workerFailure('unreadable_output', "agy's output was cut short, malformed or too long.");
  if (KNOWN_ERRORS.signed_out.pattern.test(stderr)) return knownFailure('signed_out');
  return workerFailure('no_result', 'agy ended without a result.', lastLines(stderr, 3));
}
