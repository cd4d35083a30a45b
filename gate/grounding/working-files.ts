import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, posix, relative } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { isWithin } from '../../base/files.ts';
import type { Revision } from './findings.ts';
import type { FileVersions, Refusal } from './locate.ts';
import { SourceText } from './source-text.ts';

export const SOURCE_LIMIT_BYTES = 32 * 2 ** 20;
export const FILE_NOT_FOUND: Refusal = { reason: 'file_not_found', message: 'There is no such file.' };
const OUTSIDE: Refusal = { reason: 'outside_repository', message: "The path is not among the repository's files." };

/** The paths that a reviewer may mean by a name: itself, or else without what a diff or a link puts around it. */
export function pathsMeant(root: string, name: string): string[] {
  const plain = name.startsWith('file://') ? unescapeUrl(name.slice('file://'.length)) : name;
  const path = isAbsolute(plain) ? relative(root, plain) : posix.normalize(plain);
  const bare = path.replace(/(?::|#L)\d+(?:[:-]L?\d+)?$/, '');
  return [...new Set([path, bare, posix.normalize(bare.replaceAll('\\', '/')), bare.replace(/^[ab]\//, '')])];
}

/** Finds the one path that a name is the end of, as `cart.js` is of `src/cart.js`. */
export function pathsByEnding(paths: string[]): (name: string) => string | undefined {
  const byName = new Map<string, string[]>();
  for (const path of new Set(paths)) {
    const namesakes = byName.get(posix.basename(path)) ?? [];
    byName.set(posix.basename(path), namesakes);
    namesakes.push(path);
  }
  return (name) => {
    const [only, ...others] = byName.get(posix.basename(name))?.filter((path) => path.endsWith(`/${name}`)) ?? [];
    return others.length === 0 ? only : undefined;
  };
}

/** The files in a folder. Names are untrusted: nothing outside it, in `.git` or other than a plain file is read. */
export function workingFiles(folder: string, completed?: ReturnType<typeof pathsByEnding>): Revision {
  const root = realpathSync.native(folder);
  const files = new Map<string, FileVersions | Refusal>();
  const read = (path: string): FileVersions | Refusal => {
    const file = files.get(path) ?? readWithin(root, path);
    files.set(path, file);
    return file;
  };
  return (name) => {
    const paths = pathsMeant(root, name);
    for (const path of [...paths, ...paths.flatMap((each) => completed?.(each) ?? [])]) {
      const file = read(path);
      if (file !== FILE_NOT_FOUND) return file;
    }
    return FILE_NOT_FOUND;
  };
}

function readWithin(root: string, path: string): FileVersions | Refusal {
  const real = realPath(`${root}/${path}`);
  if (real === undefined) return isWithin('..', path) ? OUTSIDE : FILE_NOT_FOUND;
  if (!isWithin(root, real) || /\/\.git(?:\/|$)/i.test(real.slice(root.length))) return OUTSIDE;
  const stats = statSync(real);
  if (!stats.isFile()) return { reason: 'not_a_file', message: 'The path is not a plain file.' };
  if (stats.size > SOURCE_LIMIT_BYTES) return { reason: 'file_too_large', message: 'The file is larger than 32 MiB.' };
  return { path: relative(root, real), now: new SourceText(new TextDecoder().decode(readFileSync(real))) };
}

/** A name that is too long, holds a NUL or loops through links names no file either. */
function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}
