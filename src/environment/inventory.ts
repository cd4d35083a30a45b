import type { Stats } from 'node:fs';
import * as z from 'zod';
import { lstatIfPresent, removeTree } from '../../base/files.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { listFolder } from '../../gate/snapshot/disk.ts';

/** Each path with its identity and change time, which no unprivileged process can set back. Folders come first. */
export const InventorySchema = z.custom<[path: string, identity: string, changed: number][]>(Array.isArray);
export type Inventory = z.infer<typeof InventorySchema>;

const identityOf = (stats: Stats): string => `${stats.ino}:${stats.mode}`;

export function takeInventory(root: string, topmost: Iterable<string>): Inventory {
  const inventory: Inventory = [];
  const paths = [...topmost];
  for (const path of paths) {
    const stats = lstatIfPresent(onDisk(root, path));
    if (!stats) continue;
    inventory.push([path, identityOf(stats), stats.ctimeMs]);
    if (stats.isDirectory()) for (const item of listFolder(root, path) ?? []) paths.push(item.path);
  }
  return inventory;
}

/** The folders that may have gained something, or `undefined` if anything in the inventory has been touched. */
export function grownFolders(root: string, inventory: Inventory): string[] | undefined {
  const grown: string[] = [];
  for (const [path, identity, changed] of inventory) {
    const stats = lstatIfPresent(onDisk(root, path));
    if (!stats || identityOf(stats) !== identity) return undefined;
    if (stats.ctimeMs === changed) continue;
    if (!stats.isDirectory()) return undefined;
    grown.push(path);
  }
  return grown;
}

export function pathsIn(inventories: Inventory[]): Set<string> {
  return new Set(inventories.flatMap((inventory) => inventory.map(([path]) => path)));
}

/** Removes from the folders what none of the inventories lists. */
export function removeAdditions(root: string, folders: string[], inventories: Inventory[]): void {
  const known = pathsIn(folders.length > 0 ? inventories : []);
  for (const { path } of folders.flatMap((folder) => listFolder(root, folder) ?? [])) {
    if (!known.has(path)) removeTree(onDisk(root, path));
  }
}
