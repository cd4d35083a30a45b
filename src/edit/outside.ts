import { fstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfPresent, sha256, unlessMissing } from '../../base/files.ts';
import { Git } from '../../base/git/git.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { Exit, type Outcome } from '../../base/outcome.ts';
import { listFolder } from '../../gate/snapshot/disk.ts';
import type { Origin } from '../workspace/workspace.ts';

/**
 * With the sandbox off nothing keeps a worker out of the user's checkout, so it is compared before and after.
 * The function returned gives exit 3 if it changed. Nothing is reverted, since the change may be the user's own.
 */
export async function watchCheckout(origin: Origin): Promise<() => Promise<Outcome | undefined>> {
  const before = await fingerprint(origin);
  return async () => {
    const after = await fingerprint(origin);
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (path) => before.get(path) !== after.get(path),
    );
    const message =
      'changed while the worker ran without a sandbox. It was not reverted. If the change is yours, resume the job.';
    const reasons = changed.map((path) => ({ code: 'write_outside_worktree', path, message }));
    return reasons.length > 0 ? { exit: Exit.strayWrite, reasons } : undefined;
  };
}

async function fingerprint({ root, commonDir }: Origin): Promise<Map<string, string>> {
  const git = new Git(root, { GIT_DIR: join(root, '.git'), GIT_WORK_TREE: root });
  const listed = await Promise.all([
    git.fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard']),
    // Ignored files such as .env count. Ignored folders, where builds and servers write, do not.
    git.fields(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']),
  ]);
  const hooks = (listFolder(commonDir, 'hooks') ?? []).map(({ path }) => join(commonDir, path));
  const files = listed.flat().flatMap((path) => (path.endsWith('/') ? [] : join(root, path)));
  // Our own output may be redirected to a file in the checkout.
  const ours = [1, 2].map((descriptor) => fstatSync(descriptor));
  const printOf = (path: string): string => {
    const stats = lstatIfPresent(onDisk('', path));
    return ours.some(({ dev, ino }) => dev === stats?.dev && ino === stats.ino) ? 'ours' : String(stats?.ctimeMs);
  };
  const prints = new Map([...files, ...hooks].map((path) => [path, printOf(path)]));
  const config = join(commonDir, 'config');
  return prints.set(config, sha256(unlessMissing(() => readFileSync(config)) ?? ''));
}
