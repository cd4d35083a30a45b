import { Globs } from '../base/globs.ts';
import { usageError } from '../base/outcome.ts';

/** The caller's terms, fixed before the worker starts. */
export interface Policy {
  only: string[];
  allow: string[];
  protect: string[];
  unprotect: string[];
  expect_edits: boolean;
  verify: string[];
  /** Globs of the JUnit XML that the verifiers write. */
  results?: string[];
  /** Excuses tests that fail in the same way on the base. */
  known_failures?: boolean;
}

/** Throws a usage error for terms that could never be judged. */
export function validatePolicy({ only, allow, protect, unprotect, verify, results = [] }: Policy): void {
  new Globs([...only, ...allow, ...protect, ...unprotect, ...results]);
  if (verify.some((command) => command.trim() === '')) throw usageError('empty_verifier', '--verify needs a command.');
}
