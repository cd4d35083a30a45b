import type { Change } from '../../base/git/change.ts';
import type { Globs } from '../../base/globs.ts';
import type { Reason } from '../../base/outcome.ts';

export interface IntegrityRequest {
  /** From the base to the candidate. */
  changes: Change[];
  /** A commit id. */
  base: string;
  /** The caller's commands. */
  verify: string[];
  protect: Globs;
  unprotect: Globs;
  /** Each name is a blob id or `${base}:${path}`. Every call costs a git process. */
  read(names: string[]): Promise<(Buffer | undefined)[]>;
}

export interface Integrity {
  /** Each names a path, and shows a person what is held. */
  holds: Reason[];
  /** The changed paths that are tests, support them or run them, apart from unprotected ones. */
  checkPaths: string[];
}
