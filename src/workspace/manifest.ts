import type { Stats } from 'node:fs';
import * as z from 'zod';
import { lstatIfPresent, removeTree } from '../../base/files.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { listFolder } from '../../gate/snapshot/disk.ts';

/** Each path with its identity and change time, which no unprivileged process can set back. Folders come first. */
export const ManifestSchema = z.custom<[path: string, identity: string, changed: number][]>(Array.isArray);
export type Manifest = z.infer<typeof ManifestSchema>;

const identityOf = (stats: Stats): string => `${stats.ino}:${stats.mode}`;

export function recordManifest(root: string, topmost: string[]): Manifest {
  const manifest: Manifest = [];
  const paths = [...topmost];
  for (const path of paths) {
    const stats = lstatIfPresent(onDisk(root, path));
    if (!stats) continue;
    manifest.push([path, identityOf(stats), stats.ctimeMs]);
    if (stats.isDirectory()) for (const item of listFolder(root, path) ?? []) paths.push(item.path);
  }
  return manifest;
}

/** Removes what was added to the recorded folders, and gives whether all that was recorded is untouched. */
export function restoreManifest(root: string, manifest: Manifest): boolean {
  const grown: string[] = [];
  for (const [path, identity, changed] of manifest) {
    const stats = lstatIfPresent(onDisk(root, path));
    if (!stats || identityOf(stats) !== identity) return false;
    if (stats.ctimeMs === changed) continue;
    if (!stats.isDirectory()) return false;
    grown.push(path);
  }
  const known = new Set(grown.length > 0 ? manifest.map(([path]) => path) : []);
  for (const { path } of grown.flatMap((folder) => listFolder(root, folder) ?? [])) {
    if (!known.has(path)) removeTree(onDisk(root, path));
  }
  return true;
}
