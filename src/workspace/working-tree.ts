import { readFileSync } from 'node:fs';
import { foldersAbove } from '../../base/files.ts';
import { isSubmodule } from '../../base/git/objects.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import type { Repository } from '../../base/git/repository.ts';
import { mayHoldToken } from '../../base/sandbox/home/settings.ts';
import { isCredentialFile } from '../../base/secrets/files.ts';
import { Checkout } from '../../gate/snapshot/checkout.ts';
import { listFolder, statWithin } from '../../gate/snapshot/disk.ts';
import type { Oddity } from '../../gate/snapshot/snapshot.ts';
import { holdsKey } from './credentials.ts';
import { listingCacheOf } from './listings.ts';
import { isInstalled } from './provisions.ts';

export interface WorkingTree {
  tree: string;
  leftOut: Oddity[];
  /** Untracked credential files. They are left out too, and never stored. */
  credentials: string[];
  /** Untracked files that were left out for their size. */
  tooLarge: string[];
}

export interface CaptureOptions {
  /** An untracked folder that is not even read. */
  withheld?: string;
  /** In bytes, for an untracked file. */
  largest?: number;
  /** Whether credential files are also known by what they hold, for a tree that nobody will redact. */
  byContent?: boolean;
}

/** What the user sees, as a tree: HEAD with their uncommitted, non-ignored work. Index and stash are not touched. */
export async function captureWorkingTree(
  repository: Repository,
  { withheld, largest = Infinity, byContent }: CaptureOptions = {},
): Promise<WorkingTree> {
  const { root, head, emptyTree } = repository;
  const cache = listingCacheOf(repository);
  const checkout = Checkout.of(repository, head?.tree ?? emptyTree, { trusted: true, listingsFor: cache?.read });
  try {
    const { changes, oddities, untracked } = await checkout.snapshot({
      skip: new Set([...installedFolders(root), ...(withheld ? [withheld] : [])]),
      store: false,
    });
    cache?.write();
    const [tops, stat] = [new Set(untracked), statWithin(root)];
    const isUntracked = (path: string): boolean => [path, ...foldersAbove(path)].some((part) => tops.has(part));
    const strays = changes.flatMap(({ path, before }) => (!before && isUntracked(path) ? path : []));
    const isPlainSettings = (path: string): boolean =>
      /(^|\/)\.npmrc$/.test(path) &&
      stat(path)?.isFile() === true &&
      !mayHoldToken(readFileSync(onDisk(root, path), 'utf8'));
    const credentials: string[] = [];
    for (const path of strays)
      if (isCredentialFile(path) ? !isPlainSettings(path) : byContent && (await holdsKey(root, path)))
        credentials.push(path);
    const tooLarge = strays.filter((path) => (stat(path)?.size ?? 0) > largest);
    const dropped = new Set([...credentials, ...tooLarge]);
    const kept = changes.filter(({ path }) => !dropped.has(path));
    const stored = await checkout.read(kept);
    const latest = kept.map(({ path, after }) => ({ path, after: isSubmodule(after) ? after : stored.get(path) }));
    return {
      tree: await checkout.freeze(latest),
      leftOut: oddities.filter(({ kind, ignored }) => !ignored && kind !== 'escaping_link'),
      credentials,
      tooLarge,
    };
  } finally {
    checkout.close();
  }
}

function installedFolders(root: string): string[] {
  const folders = (listFolder(root, '') ?? []).flatMap(({ path, type }) => (type === 'folder' ? path : []));
  return folders.filter((path) => isInstalled(root, path));
}
