import { createHash } from 'node:crypto';
import { chmodSync, lstatSync, type PathLike, readdirSync, rmSync, type Stats } from 'node:fs';

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && codes.includes((error as NodeJS.ErrnoException).code ?? '');
}

/** Runs a file operation, giving `undefined` where the path does not exist. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

export function lstatIfPresent(path: PathLike): Stats | undefined {
  return unlessMissing(() => lstatSync(path));
}

/** Whether `path` is `folder` or lies below it. Both are absolute, or both relative, and normalised. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** Removes a file or folder without following links, even where a tool made folders read-only, as Go does. */
export function removeTree(path: PathLike): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'ENOTEMPTY')) throw error;
    unlockFolders(path.toString());
    rmSync(path, { recursive: true, force: true });
  }
}

function unlockFolders(path: string): void {
  if (!lstatIfPresent(path)?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) unlockFolders(`${path}/${name}`);
}

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}
