import { createHash, randomUUID } from 'node:crypto';
import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdtempSync,
  type PathLike,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && codes.includes((error as NodeJS.ErrnoException).code ?? '');
}

/** Runs a file operation, giving `undefined` where the path does not exist. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ENAMETOOLONG')) return undefined;
    throw error;
  }
}

export function lstatIfPresent(path: PathLike): Stats | undefined {
  return unlessMissing(() => lstatSync(path));
}

/** The names in a folder, or none if it does not exist. */
export function readFolder(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

/** Whether `path` is `folder` or lies below it. Both are absolute, or both relative, and normalised. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** The folders that hold `path`, nearest first, without the root. */
export function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === '.' || parent === '/' ? [] : [parent, ...foldersAbove(parent)];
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

/** Gives `work` the real path of a new temporary folder, and removes it however the work ends. */
export async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'agy-gate-')));
  try {
    return await work(folder);
  } finally {
    removeTree(folder);
  }
}

/** Follows links as far as the path exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/**
 * Replaces a file whole or not at all, keeping its permissions and any link to it. write-file-atomic will not do:
 * it takes a short write for a whole one, and so cuts the file when the disk fills.
 */
export function replaceFile(
  path: string,
  data: string | Uint8Array,
  { mode, durable = true }: { mode?: number; durable?: boolean } = {},
): void {
  const target = realPath(path);
  const draft = `${target}.${randomUUID().slice(0, 8)}`;
  const permissions = mode ?? lstatIfPresent(target)?.mode;
  try {
    writeFileSync(draft, data, { flag: 'wx', mode: permissions, flush: durable });
    if (permissions !== undefined) chmodSync(draft, permissions);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** The file appears whole or not at all, and never in place of another. Gives false if there is one. */
export function createFile(path: string, data: string): boolean {
  const draft = `${path}.${randomUUID().slice(0, 8)}`;
  try {
    writeFileSync(draft, data, { flag: 'wx', flush: true });
    linkSync(draft, path);
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}
