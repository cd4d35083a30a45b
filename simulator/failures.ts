import { setTimeout as sleep } from 'node:timers/promises';
import { print, quit } from './output.ts';
import type { FailureName } from './script.ts';
import type { Session } from './session.ts';

type Ending = (session: Session) => void | Promise<void>;

const FOREVER_MS = 2 ** 31 - 1;

function startupError(session: Session, error: string, stderr = `Error: ${error}`): never {
  session.finish({ status: 'ERROR', error });
  return quit(1, stderr);
}

function apiError(error: string, status: string, error_code: number): Ending {
  return (session) => {
    session.step('error_message')('DONE');
    session.conversation.error = error;
    session.finish({ finished_reason: 'error' });
    const details = { short_error: error, status, error_code, code_kind: 'http', retryable: true };
    if (!session.since('1.2.6')) quit(1, `error: ${error}`);
    quit(3, `error: ${error}\nAGY_ERROR: ${JSON.stringify(details)}`);
  };
}

function httpError(code: number, status: string, message: string): Ending {
  return apiError(`agent executor error: Error ${code}, Message: ${message}, Status: ${status}`, status, code);
}

function timeout(session: Session): never {
  const after = `print timeout after ${session.flags['print-timeout'] ?? '5m'}`;
  print('stderr', `[agy] ${after} with turn in progress; returning partial output\n`);
  const partial = { response: 'Working on it.\n', finished_reason: 'print_timeout' };
  if (!session.since('1.5.0')) {
    session.finish(partial);
    quit(0);
  }
  const error = `${after} with the turn still in progress; the response is partial`;
  session.finish({ ...partial, status: 'ERROR', error });
  const details = { short_error: error, status: 'DEADLINE_EXCEEDED', retryable: false, reason: 'print_timeout' };
  return quit(3, `error: ${error}\nAGY_ERROR: ${JSON.stringify(details)}`);
}

export function softDenial(session: Session, action: string): void {
  const { denied } = session.conversation;
  if (!denied.includes(action)) denied.push(action);
  const cause = `a tool required the "${action}" permission that headless mode cannot prompt for`;
  print('stderr', `jetski: no output produced — ${cause}, so it was auto-denied.\n`);
  session.finish({});
}

function answerWith(response: string): Ending {
  return (session) => {
    session.respond(response);
    session.finish({ response });
  };
}

/** These end the run before `init`, so the turn's steps are not played. */
export const AT_STARTUP = {
  signed_out: (session) =>
    startupError(
      session,
      'authentication failed or timed out',
      "Error: authentication required. Run 'agy' to log in, then retry.",
    ),
  sign_in_expired: (session) => startupError(session, 'Authentication expired. Please log back in.'),
  outage: (session) => startupError(session, 'Eligibility check failed'),
  bad_model: (session) => {
    const { model = '', effort = '' } = session.flags;
    const cause = `model ${model} is not recognized as a known model or custom model in settings`;
    startupError(session, `invalid model selection (--model "${model}" --effort "${effort}"): ${cause}`);
  },
  no_output: () => quit(0),
} satisfies Partial<Record<FailureName, Ending>>;

export const FAILURES = {
  ...AT_STARTUP,
  quota: apiError(
    'Individual quota reached. Please upgrade your subscription to increase your limits. Resets in 167h51m3s.',
    'RESOURCE_EXHAUSTED',
    429,
  ),
  credits: apiError('Your AI credits balance is too low to continue.', 'FAILED_PRECONDITION', 400),
  rate_limit: httpError(429, 'RESOURCE_EXHAUSTED', 'Too many requests'),
  unavailable: httpError(503, 'UNAVAILABLE', 'The model is overloaded'),
  api_error: httpError(500, 'INTERNAL', 'Internal error'),
  timeout,
  denied: (session) => {
    session.step('tool')('DONE', { tool_name: 'run_command' });
    softDenial(session, 'command');
  },
  content_filter: answerWith("This request was blocked by Gemini's filters.\n"),
  content_filter_stderr: (session) => {
    print('stderr', 'Your previous response was blocked by content safety filters\n');
    session.finish({});
  },
  interrupted: (session) => {
    session.finish({ status: 'ERROR', error: 'interrupted', finished_reason: 'interrupted' });
    quit(1);
  },
  empty: answerWith(''),
  no_result: () => quit(0),
  cut_json: () => {
    print('stdout', '{"event":"result","result":{"status":"SUCCESS","response":"All d');
    quit(0);
  },
  crash: () => quit(2, 'panic: runtime error: invalid memory address or nil pointer dereference'),
  hang: () => sleep(FOREVER_MS),
  freeze: () => {
    // Blocks the event loop, so neither a signal handler nor the time limit runs.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  },
  linger: (session) => {
    answerWith('Done.\n')(session);
    return sleep(FOREVER_MS);
  },
} satisfies Record<FailureName, Ending>;
