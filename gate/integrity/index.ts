import { mayBeRun, mayHoldTests, mayInterfere } from './concerns.ts';
import type { Integrity, IntegrityRequest } from './request.ts';

export type { NewTest } from './probes/index.ts';
export type { Hold, Integrity, IntegrityRequest, Suppression } from './request.ts';
export { isCode, roleOf } from './roles.ts';

/** Ways to vary a candidate's tests. They need the parsers, which most runs never load. */
export const loadProbes = (): Promise<typeof import('./probes/index.ts')> => import('./probes/index.ts');

/** Finds the changes that weaken the checks which are about to vouch for the candidate. */
export async function checkIntegrity(request: IntegrityRequest): Promise<Integrity> {
  const { protect, unprotect, verify } = request;
  const changes = request.changes.filter(
    (change) =>
      protect.matches(change.path) ||
      mayHoldTests(change, verify) ||
      mayBeRun(change, verify) ||
      mayInterfere(change, verify),
  );
  if (changes.every(({ path }) => unprotect.matches(path)))
    return { holds: [], checkPaths: [], reworked: [], renames: [], suppressions: [] };
  const { judge } = await import('./judge.ts');
  return judge({ ...request, changes }, request.changes);
}
