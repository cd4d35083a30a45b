import { randomUUID } from 'node:crypto';
import { accessSync, constants, copyFileSync, existsSync, linkSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { hasCode, lstatIfPresent, replaceFile } from '../../base/files.ts';
import { Exit, Failure, messageOf, usageError } from '../../base/outcome.ts';

export interface Destination {
  path: string;
  force: boolean;
}

/** Refuses, before any quota is spent, a file that could not be written. */
export function planDestination(path: string, force: boolean): Destination {
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
    accessSync(folder, constants.W_OK);
    if (existsSync(path) && !statSync(path).isFile()) throw new Error('it is not a regular file');
  } catch (error) {
    throw usageError('bad_output', `Cannot write ${path}: ${messageOf(error)}. Give another --output.`);
  }
  if (!force && lstatIfPresent(path)) {
    throw usageError('output_exists', `${path} exists. Give another --output, or add --force to replace it.`);
  }
  return { path, force };
}

/** Writes a whole file and gives its path: without `force`, the first free one of `a.md`, `a-2.md` and so on. */
export function writeDestination({ path, force }: Destination, content: string | Buffer): string {
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (!force) return writeNew(path, content);
    replaceFile(path, content);
    return path;
  } catch (error) {
    throw new Failure(Exit.internal, { code: 'output_not_written', path, message: messageOf(error) });
  }
}

function writeNew(path: string, content: string | Buffer): string {
  const { dir, name, ext } = parse(path);
  const draft = join(dir, `.agy-gate-${randomUUID()}`);
  try {
    replaceFile(draft, content);
    for (let number = 1; ; number++) {
      const free = number === 1 ? path : join(dir, `${name}-${number}${ext}`);
      if (publish(draft, free)) return free;
    }
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Unlike a rename, a link cannot replace a file that appeared a moment ago. */
function publish(draft: string, path: string, place: (from: string, to: string) => void = linkSync): boolean {
  try {
    place(draft, path);
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    if (place !== linkSync || !hasCode(error, 'EPERM', 'ENOTSUP', 'ENOSYS')) throw error;
    // FAT drives and some network shares have no links.
    return publish(draft, path, (from, to) => copyFileSync(from, to, constants.COPYFILE_EXCL));
  }
}
