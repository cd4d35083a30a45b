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
  /** The base's files of code that hold any of these texts. */
  naming(texts: string[]): Promise<string[]>;
}

/** Names a path, and shows a person what is held. */
export interface Hold extends Reason {
  path: string;
  /** The tests that were reworked, in themselves or in what they share, as the base names them. */
  tests?: { title: string; suites: string[] }[];
  /** The name of what they share, which other files might use too. */
  shared?: string;
}

/** A new comment or attribute that silences, for one line, a tool that the verifier `command` runs. */
export interface Suppression {
  path: string;
  line: number;
  tool: string;
  command: string;
}

export interface Integrity {
  holds: Hold[];
  /** The changed paths that are tests, support them or run them, apart from unprotected ones. */
  checkPaths: string[];
  /**
   * Those that did more than gain whole tests or change their layout, and whose old versions should still pass on the
   * new source. A new file that the runner loads is among them, and so is a Rust source, for the tests inside it.
   */
  reworked: string[];
  /** The identifiers and paths that were renamed, each with its new name. */
  renames: [string, string][];
  suppressions: Suppression[];
}
