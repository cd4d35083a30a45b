import type { Integrity, IntegrityRequest } from './request.ts';
import { roleOf, runnerCodeOf } from './roles.ts';

export type { Integrity, IntegrityRequest } from './request.ts';
export { isCode, roleOf } from './roles.ts';

/** Finds the changes that weaken the checks which are about to vouch for the candidate. */
export async function checkIntegrity({ changes, protect, unprotect, read }: IntegrityRequest): Promise<Integrity> {
  const checks = changes.filter(({ path }) => !unprotect.matches(path) && (roleOf(path) || protect.matches(path)));
  const holds: Integrity['holds'] = [];
  for (const { path, before, after } of checks) {
    const code = protect.matches(path) ? 'protected_path' : runnerCodeOf(path);
    if (code) holds.push({ code, path, message: 'This file is part of how work is checked.' });
    else if (before && !after) holds.push({ code: 'test_deleted', path, message: 'This file was deleted.' });
    else if (before && after) {
      const [old = [], now = []] = (await read([before.oid, after.oid])).map((blob) => String(blob).split(/\s*\n\s*/));
      const lost = old.find((line) => !now.includes(line));
      if (lost) holds.push({ code: 'assertion_changed', path, message: `A line was removed or rewritten:\n${lost}` });
    }
  }
  return { holds, checkPaths: checks.map(({ path }) => path) };
}
