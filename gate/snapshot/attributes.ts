import { copyFileSync, mkdirSync } from 'node:fs';
import { posix } from 'node:path';
import { foldersAbove } from '../../base/files.ts';
import type { Change } from '../../base/git/change.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { statWithin } from './disk.ts';

/** Such a file decides the bytes on disk of the files around it. */
export function isAttributesFile(path: string): boolean {
  return posix.basename(path) === '.gitattributes';
}

/** Makes `folder` convert the changed files as `root` will once it has the changes, whose own attributes git reads. */
export function copyAttributes(root: string, folder: string, changes: Change[]): void {
  const changed = new Set(changes.map(({ path }) => path));
  const stat = statWithin(root);
  mkdirSync(folder, { recursive: true });
  for (const above of new Set(['.', ...[...changed].flatMap(foldersAbove)])) {
    const path = posix.join(above, '.gitattributes');
    if (changed.has(path) || !stat(path)?.isFile()) continue;
    mkdirSync(onDisk(folder, above), { recursive: true });
    copyFileSync(onDisk(root, path), onDisk(folder, path));
  }
}
