import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// The package resolves itself by name, so this holds in the source, the bundle and the library build alike.
const require = createRequire(import.meta.url);
const manifest = require.resolve('agy-gate/package.json');

export const VERSION = (require(manifest) as { version: string }).version;

/** A file that ships with agy-gate. */
export function packageFile(...segments: string[]): string {
  return join(dirname(manifest), ...segments);
}

/** The command line that starts agy-gate itself. */
export const SELF = [process.execPath, packageFile('dist/bin/agy-gate.cjs')] as const;
