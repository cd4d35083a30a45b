import { constants, cpSync, existsSync, mkdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { isWithin, lstatIfPresent, realPath } from '../../files.ts';
import { entriesOf, isFree, removeWithin } from '../../folders.ts';
import {
  CREDENTIAL_STORES,
  CREDENTIALS_IN_TOOLCHAINS,
  DEEP_CACHES,
  DEPENDENCY_STORES,
  GENERAL_FOLDERS,
  LOGS,
  PACKAGE_CREDENTIALS,
  PACKAGE_SETTINGS,
  placeOf,
  TOOLCHAINS,
} from '../known-paths.ts';
import type { HomeLayers } from '../policy.ts';
import { ruleAt, type View } from '../rules.ts';
import { copyDownloads } from './downloads.ts';
import { mirror } from './links.ts';

/** The most links to make in a home. This many take a few tens of milliseconds. */
const MIRRORED_ENTRIES = 1000;

export const homeIn = (layer: string): string => join(layer, 'home');

/** Setup may have written a token, as `npm login` does, and no later command may find it. */
export function removeCredentials(layer: string): void {
  for (const path of [...CREDENTIAL_STORES, ...PACKAGE_SETTINGS, ...PACKAGE_CREDENTIALS, ...LOGS]) {
    removeWithin(homeIn(layer), path);
  }
  for (const { name } of entriesOf(join(layer, 'tools'))) {
    for (const path of CREDENTIALS_IN_TOOLCHAINS) removeWithin(join(layer, 'tools', name), path);
  }
}

/** Where there are no overlays, this gives `home` what the layers hold. */
export function copyLayers(home: string, { layers, keep }: HomeLayers): void {
  // Each layer began as a copy of those below it.
  const top = layers.map(homeIn).at(-1);
  if (top === undefined) return;
  if (!keep) {
    mirror(home, '.', top, { depth: Infinity, entries: MIRRORED_ENTRIES, skip: (path) => DEEP_CACHES.includes(path) });
  } else if (entriesOf(home).length === 0) {
    // An install needs its caches whole, and takes long anyway.
    cpSync(top, home, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
    });
    // The lowest may have gained downloads since it was copied.
    if (layers[0] && layers.length > 1) copyDownloads(homeIn(layers[0]), home);
  }
}

/**
 * Links `home` to all that is shown of the user's, and gives it copies of their settings. `isWritable` tells which
 * of the user's folders have an overlay; the others get folders of the home's own as deep as their tools write.
 */
export function furnish(
  home: string,
  view: View,
  settings: Map<string, string>,
  isWritable: (path: string) => boolean,
): void {
  const isShown = (path: string): boolean => ruleAt(view.rules, realPath(path))?.access !== 'hide';
  const link = (path: string, target: string): void => {
    if (!existsSync(target) || !isShown(target)) return;
    if (GENERAL_FOLDERS.includes(path)) {
      for (const { name } of entriesOf(target)) link(join(path, name), join(target, name));
    } else if (isFree(home, path)) {
      symlinkSync(target, join(home, path));
    }
  };

  mkdirSync(home, { recursive: true });
  for (const [path, depth] of Object.entries({ ...TOOLCHAINS, ...DEPENDENCY_STORES })) {
    const source = placeOf(path);
    if (!view.shown.includes(source)) continue;
    const real = realPath(source);
    if (isWritable(real) || !statSync(real).isDirectory()) link(path, source);
    else mirror(home, path, real, { depth, skip: (inner) => !isShown(join(real, relative(path, inner))) });
  }
  const inHome = view.shown.filter((path) => isWithin(homedir(), path)).sort();
  for (const path of inHome) link(relative(homedir(), path), path);
  for (const [path, text] of settings) if (isFree(home, path)) writeFileSync(join(home, path), text, { mode: 0o600 });
}

/** pyenv and its like rewrite their shims after each install, and fail it if they cannot. Gives the copies by origin. */
export function copyShims(toolchains: string[], scratch: string): Map<string, string> {
  const folders = toolchains.map((root) => join(root, 'shims')).filter((path) => lstatIfPresent(path)?.isDirectory());
  const copies = new Map(folders.map((path, index) => [path, join(scratch, `shims-${index}`)]));
  for (const [path, copy] of copies) cpSync(path, copy, { recursive: true, verbatimSymlinks: true });
  return copies;
}
