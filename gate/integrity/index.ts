import { mayMatter } from './concerns.ts';
import type { Integrity, IntegrityRequest } from './request.ts';

export type { Hold, Integrity, IntegrityRequest, Suppression } from './request.ts';
export { isCode, roleOf } from './roles.ts';

/** Finds the changes that weaken the checks which are about to vouch for the candidate. */
export async function checkIntegrity(request: IntegrityRequest): Promise<Integrity> {
  const { changes, protect, unprotect, verify } = request;
  const matters = changes.some(
    (change) => !unprotect.matches(change.path) && (protect.matches(change.path) || mayMatter(change, verify)),
  );
  if (!matters) return { holds: [], checkPaths: [], reworked: [], renames: [], suppressions: [] };
  return (await import('./judge.ts')).judge(request);
}
