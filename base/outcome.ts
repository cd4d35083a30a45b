/** The exit codes of every command. They are public: add to them, never renumber. */
export const Exit = {
  passed: 0,
  internal: 1,
  prerequisite: 2,
  strayWrite: 3,
  inconclusive: 4,
  workerFailed: 5,
  permissionDenied: 6,
  timedOut: 9,
  scope: 10,
  claims: 11,
  envelope: 12,
  noEdits: 13,
  verification: 14,
  held: 15,
  signedOut: 18,
  cancelled: 22,
  quota: 24,
  usage: 64,
} as const;
export type Exit = (typeof Exit)[keyof typeof Exit];

export interface Reason {
  /** Stable, in snake_case, for programs. */
  code: string;
  /** For people. It may hold text from a repository or a model, so escape it wherever it is shown. */
  message: string;
  path?: string;
}

/** What every command answers with, whether it succeeds or not. */
export interface Outcome {
  exit: Exit;
  reasons: Reason[];
}

export const PASSED: Outcome = { exit: Exit.passed, reasons: [] };

/** An expected way to fail. Any other error is I/O trouble or a bug, and exits 1. */
export class Failure extends Error implements Outcome {
  override readonly name = 'Failure';
  readonly exit: Exit;
  readonly reasons: Reason[];

  constructor(exit: Exit, cause: Reason, details: Reason[] = []) {
    super(cause.message);
    this.exit = exit;
    this.reasons = [cause, ...details];
  }
}

export function usageError(code: string, message: string): Failure {
  return new Failure(Exit.usage, { code, message });
}

export function prerequisiteError(code: string, message: string): Failure {
  return new Failure(Exit.prerequisite, { code, message });
}

export function cancellation(message: string): Failure {
  return new Failure(Exit.cancelled, { code: 'cancelled', message });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function outcomeOf(error: unknown): Outcome {
  if (error instanceof Failure) return { exit: error.exit, reasons: error.reasons };
  if (error instanceof Error && error.name === 'AbortError') return outcomeOfAbort(error);
  return { exit: Exit.internal, reasons: [{ code: 'internal_error', message: messageOf(error) }] };
}

/** A signal's reason may be anything. Only a `Failure` says more than that the caller gave up. */
export function outcomeOfAbort(reason: unknown): Outcome {
  return outcomeOf(reason instanceof Failure ? reason : cancellation('Cancelled by the caller.'));
}
