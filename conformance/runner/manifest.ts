import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KitError } from './error.ts';

const MANIFEST = 'SHA256SUMS';

/** The hash of each version's manifest. A released line never changes: other expectations are another version. */
export const VERSIONS = {
  v1: '560adb24a819b22f3fd00d8bf3fd0a90a572d6379d4f2de83ba17b3b3ec9a44f',
  v2: '1dcd78b46f2ee2bd7ea69afea5e25fb4fb7c323b97f71161270a316564d9366e',
} as const;
export type Version = keyof typeof VERSIONS;
export const LATEST: Version = 'v2';

/** A manifest that lists an earlier version's takes in all of its files. */
const INHERITED = /^\.\.\/(\w+)\/SHA256SUMS$/;

export function sha256(data: Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

/** A version's files by path, once they are known to be exactly the ones that it was released with. */
export function readPinned(kits: string, version: Version): Map<string, string> {
  const folder = join(kits, version);
  const found = new Map(existsSync(folder) ? readTree(folder) : []);
  const manifest = found.get(MANIFEST);
  found.delete(MANIFEST);
  if (!manifest || sha256(manifest) !== VERSIONS[version]) {
    throw damaged(folder, [{ path: MANIFEST, message: manifest ? 'Changed' : 'Missing' }]);
  }
  const pinned = new Map([...manifest.toString().matchAll(/^(\w+) {2}(.+)$/gm)].map(([, hash, path]) => [path, hash]));
  const faults: KitError['files'] = [];
  for (const [path, content] of found) {
    if (!pinned.has(path)) faults.push({ path, message: 'Not in the manifest' });
    else if (!content || sha256(content) !== pinned.get(path)) faults.push({ path, message: 'Changed' });
  }
  const inherited: [string, string][] = [];
  for (const path of pinned.keys()) {
    const earlier = path?.match(INHERITED)?.[1];
    if (earlier) inherited.push(...readPinned(kits, earlier as Version));
    else if (path && !found.has(path)) faults.push({ path, message: 'Missing' });
  }
  if (faults.length > 0) throw damaged(folder, faults);
  return new Map([...inherited, ...[...found].map(([path, content]) => [path, String(content)] as const)]);
}

/** Links and special files are listed without content. */
function* readTree(root: string, prefix = ''): Generator<[string, Buffer | undefined]> {
  for (const entry of readdirSync(join(root, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name;
    if (entry.isDirectory()) yield* readTree(root, `${path}/`);
    else yield [path, entry.isFile() ? readFileSync(join(root, path)) : undefined];
  }
}

function damaged(folder: string, files: KitError['files']): KitError {
  const message = `The kit in ${folder} is damaged, so nothing was run. Restore it, or reinstall agy-gate.`;
  return new KitError('kit_damaged', message, files);
}
