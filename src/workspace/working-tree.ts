import type { Repository } from '../../base/git/repository.ts';
import { Checkout } from '../../gate/snapshot/checkout.ts';
import { listFolder } from '../../gate/snapshot/disk.ts';
import type { Oddity } from '../../gate/snapshot/snapshot.ts';
import { isInstalled } from './fixtures.ts';
import { listingCacheOf } from './listings.ts';

/**
 * What the user sees, as a tree: HEAD with their uncommitted, non-ignored work. Index and stash are not touched.
 * An untracked folder named by `withheld` is not even read.
 */
export async function captureWorkingTree(
  repository: Repository,
  withheld?: string,
): Promise<{ tree: string; leftOut: Oddity[] }> {
  const { root, head, emptyTree } = repository;
  const cache = listingCacheOf(repository);
  const checkout = Checkout.of(repository, head?.tree ?? emptyTree, { trusted: true, listingsFor: cache?.read });
  try {
    const { changes, oddities } = await checkout.snapshot({
      skip: new Set([...installedFolders(root), ...(withheld ? [withheld] : [])]),
    });
    cache?.write();
    const leftOut = oddities.filter(({ kind, ignored }) => !ignored && kind !== 'escaping_link');
    return { tree: await checkout.freeze(changes), leftOut };
  } finally {
    checkout.close();
  }
}

function installedFolders(root: string): string[] {
  const folders = (listFolder(root, '') ?? []).flatMap(({ path, type }) => (type === 'folder' ? path : []));
  return folders.filter((path) => isInstalled(root, path));
}
