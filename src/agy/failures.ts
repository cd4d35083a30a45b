import { Exit, Failure } from '../../base/outcome.ts';
import { lastLines } from '../render/text.ts';

interface KnownError {
  exit: Exit;
  /** Tried on agy's own error text and stderr, never on the model's words. */
  pattern: RegExp;
  cause: string;
  next: string;
}

/** The first match wins. Time-outs and denials lead, because their text quotes the model's commands. */
export const KNOWN_ERRORS = {
  timed_out: {
    exit: Exit.timedOut,
    pattern: /^(\[agy\] |error: )?print timeout after |^AGY_ERROR: .*"(print_timeout|DEADLINE_EXCEEDED)"/m,
    cause: 'agy ran out of time, so its work may be partial.',
    next: 'Allow more with --timeout, or ask for less.',
  },
  permission_denied: {
    exit: Exit.permissionDenied,
    pattern: /^jetski: no output produced.*auto-denied/m,
    cause: 'agy ended its turn at a tool that it had no permission for.',
    next: 'Its shell works only in the sandbox, and only for edits and `review --shell`. Check with: agy-gate doctor',
  },
  interrupted: {
    exit: Exit.cancelled,
    pattern: /^(error: )?interrupted$/m,
    cause: 'agy was interrupted by a signal.',
    next: 'Run the command again.',
  },
  bad_model: {
    exit: Exit.usage,
    pattern: /invalid model selection/,
    cause: 'agy does not accept this model or effort.',
    next: 'To see what your account has, run: agy models',
  },
  bad_schema: {
    exit: Exit.usage,
    pattern: /invalid --json-schema|enum\[\d+\]: cannot be empty/,
    cause: 'agy does not accept the schema of the answer.',
    next: 'Simplify it to objects, arrays, plain values and enums of strings.',
  },
  account_blocked: {
    exit: Exit.signedOut,
    pattern: /Verification Required|(account|service) has been (disabled|suspended)|disabled .*Terms of Service/i,
    cause: 'Google wants this account verified, or has disabled it, so trying again will not help.',
    next: 'Run `agy` and follow what it says, or use another account: agy-gate login',
  },
  signed_out: {
    exit: Exit.signedOut,
    pattern: /authentication (required|expired|failed)|please sign in|UNAUTHENTICATED|Error 401\b|API key not valid/i,
    cause: 'agy is signed out, or offline.',
    next: 'Jobs cannot use a sign-in that agy keeps in a keyring. Sign in once for them with: agy-gate login',
  },
  quota_exhausted: {
    exit: Exit.quota,
    pattern: /quota reached|credits balance is too low|RESOURCE_EXHAUSTED|Error 429\b|"error_code":429\b/,
    cause: "The model's quota is used up.",
    next: 'Wait for it to reset, or choose another with --model. To see what is left, run: agy --print=/usage',
  },
  content_filtered: {
    exit: Exit.workerFailed,
    pattern: /blocked by (Gemini.s|content safety) filters/,
    cause: "The model's content filter blocked the request.",
    next: 'Reword the task, or choose another model with --model.',
  },
  service_unavailable: {
    exit: Exit.workerFailed,
    pattern: /Eligibility check failed|\bUNAVAILABLE\b|Error 503\b/,
    cause: "agy's service is unavailable.",
    next: 'Try again later.',
  },
  agy_incompatible: {
    exit: Exit.prerequisite,
    pattern: /flags? provided but not defined|--settings: unknown setting/,
    cause: 'This build of agy does not take the options that agy-gate needs.',
    next: 'Update agy and agy-gate, then run: agy-gate doctor --live',
  },
  agy_cannot_start: {
    exit: Exit.prerequisite,
    pattern: /^(bwrap|sandbox-exec|agy-gate|(\/usr\/bin\/)?env): /m,
    cause: 'agy could not be started.',
    next: 'Run: agy-gate doctor',
  },
} satisfies Record<string, KnownError>;

type KnownCode = keyof typeof KNOWN_ERRORS;

const QUOTE_LIMIT = 600;

export function isKnownError(line: string): boolean {
  return Object.values(KNOWN_ERRORS).some(({ pattern }) => pattern.test(line));
}

export function knownFailure(code: KnownCode, said = ''): Failure {
  const { exit, cause, next } = KNOWN_ERRORS[code];
  return new Failure(exit, { code, message: `${cause}${quoting(said)} ${next}` });
}

export function workerFailure(code: string, cause: string, said = ''): Failure {
  const message = `${cause}${quoting(said)} Try again; if it repeats, run: agy-gate doctor --live`;
  return new Failure(Exit.workerFailed, { code, message });
}

/** Names the cause of a run that is known to have failed. */
export function explainError(run: { error?: string; stderr: string; exitCode: number }): Failure {
  const { error = '', stderr, exitCode } = run;
  // The final error outranks the rest of stderr, which may tell of retries that went on to succeed.
  const finalLines = stderr.match(/^(error|AGY_ERROR): .*/gim)?.join('\n') ?? '';
  for (const text of [error, finalLines, stderr]) {
    for (const [code, { pattern }] of Object.entries(KNOWN_ERRORS)) {
      const line = text.split('\n').find((candidate) => pattern.test(candidate));
      if (line) return knownFailure(code as KnownCode, line);
    }
  }
  const cause = exitCode === 0 ? 'agy reported an error.' : `agy failed with exit ${exitCode}.`;
  return workerFailure('agy_failed', cause, error || lastLines(stderr, 3));
}

function quoting(said: string): string {
  const text = said.slice(0, QUOTE_LIMIT).replace(/\s+/g, ' ').trim();
  return text && ` It said: "${text}${said.length > QUOTE_LIMIT ? '…' : ''}".`;
}
