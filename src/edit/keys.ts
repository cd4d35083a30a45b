import { readFileSync } from 'node:fs';
import type { Change } from '../../base/git/change.ts';
import { readObjects } from '../../base/git/objects.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import type { Reason } from '../../base/outcome.ts';
import type { Checkout } from '../../gate/snapshot/checkout.ts';
import { isFile } from '../../gate/trial.ts';
import { keyFinder } from '../agy/index.ts';

export const KEY_WRITTEN = 'sign_in_written';

/** The files that the change gives agy's own key or token, which a worker's shell can read. A push would publish it. */
export async function keysWritten({ root, git }: Checkout, changes: Change[]): Promise<Reason[]> {
  const keysIn = keyFinder();
  const reasons: Reason[] = [];
  for (const { path, before, after } of changes) {
    const keys = keysIn && isFile(after) ? keysIn(readFileSync(onDisk(root, path))) : [];
    const [old] = before && keys.length > 0 ? await readObjects(git, [before.oid]) : [];
    if (keys.some((key) => !old?.includes(key)))
      reasons.push({ code: KEY_WRITTEN, path, message: 'holds the key or token with which agy is signed in' });
  }
  return reasons;
}
