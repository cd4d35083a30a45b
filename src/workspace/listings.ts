import { join } from 'node:path';
import * as z from 'zod';
import { lstatIfPresent, sha256 } from '../../base/files.ts';
import type { Repository } from '../../base/git/repository.ts';
import type { CheckoutSource } from '../../gate/snapshot/checkout.ts';
import type { Listing, Listings } from '../../gate/snapshot/walk.ts';
import { realStateHome, stateFolder } from '../state/folders.ts';
import { quietly, readCached, writeStored } from '../state/stored.ts';

// A folder whose change time is the same next time need not be listed again.

/** About 5,000 files. A smaller checkout is listed in no time. */
const LARGE_INDEX_BYTES = 512 * 1024;

const ListingsSchema = z.object({
  version: z.literal(1),
  /** What they were made with. */
  key: z.string().optional(),
  listings: z.custom<[string, Listing][]>(Array.isArray),
});

export function readListings(file: string, key?: string): Listings {
  const stored = readCached(file, ListingsSchema);
  return new Map(stored?.key === key ? stored?.listings : []);
}

export function writeListings(file: string, listings: Listings, key?: string): void {
  quietly(() => writeStored(file, { version: 1, key, listings: [...listings] }, { durable: false }));
}

/**
 * The listings of a large checkout of the user's. There are none unless it shares a file system with the workspaces,
 * since a network or virtual one may not move a folder's change time.
 */
export function listingCacheOf({
  root,
  gitDir,
}: Repository): { read: CheckoutSource['listingsFor']; write(): void } | undefined {
  const isLarge = (lstatIfPresent(join(gitDir, 'index'))?.size ?? 0) >= LARGE_INDEX_BYTES;
  if (!isLarge || lstatIfPresent(root)?.dev !== lstatIfPresent(realStateHome())?.dev) return undefined;
  const name = `${sha256(root).slice(0, 16)}.json`;
  let key: string;
  let [earlier, listings]: [Listings, Listings] = [new Map(), new Map()];
  return {
    read(index) {
      key = index.digestOfPaths();
      earlier = readListings(join(realStateHome(), 'cache/listings', name), key);
      listings = new Map(earlier);
      return listings;
    },
    write() {
      const hasNews = [...listings].some(([folder, listing]) => listing.changed && listing !== earlier.get(folder));
      if (hasNews) quietly(() => writeListings(join(stateFolder('cache', 'listings'), name), listings, key));
    },
  };
}
