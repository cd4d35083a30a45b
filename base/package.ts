import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { foldersAbove } from './files.ts';

// The nearest is ours, in the source, the bundle and the library build alike.
const manifest =
  foldersAbove(fileURLToPath(import.meta.url))
    .map((folder) => join(folder, 'package.json'))
    .find((path) => existsSync(path)) ?? '/package.json';

export const VERSION = (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version;

/** A file that ships with agy-gate. */
export function packageFile(...segments: string[]): string {
  return join(dirname(manifest), ...segments);
}

/** The command line that starts agy-gate itself. */
export const SELF = [process.execPath, packageFile('dist/bin/agy-gate.cjs')] as const;
