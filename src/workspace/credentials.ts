import { readFileSync } from 'node:fs';
import { onDisk } from '../../base/git/path-bytes.ts';
import { belongsToTests, isCode } from '../../gate/integrity/roles.ts';
import { statWithin } from '../../gate/snapshot/disk.ts';

const LARGEST_BYTES = 256 * 1024;

/**
 * Whether an untracked file holds a key in a vendor's format, as a downloaded service account does under any name.
 * Code and the tests' data must still run, so they never count.
 */
export async function holdsKey(root: string, path: string): Promise<boolean> {
  if (isCode(path) || belongsToTests(path)) return false;
  const stats = statWithin(root)(path);
  if (!stats?.isFile() || stats.size > LARGEST_BYTES) return false;
  const { findSecrets, isGuessingRule } = await import('../../base/secrets/index.ts');
  const secrets = await findSecrets(readFileSync(onDisk(root, path), 'utf8'), path);
  return secrets.some(({ rule }) => !isGuessingRule(rule));
}
