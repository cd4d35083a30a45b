import { homedir, tmpdir, userInfo } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { realPath } from '../files.ts';
import {
  CREDENTIAL_STORES,
  CREDENTIAL_VARIABLES,
  GENERAL_FOLDERS,
  PACKAGE_CREDENTIALS,
  PACKAGE_SETTINGS,
  placeOf,
} from './known-paths.ts';

const PEOPLES_FILES = ['/home', '/root', '/Users', '/mnt', '/media', '/Volumes', '/srv', '/var/www'];
/** Some accounts, such as a container's or a daemon's, have a system folder for a home. */
const SYSTEM_FOLDER = /^\/((usr|bin|sbin|etc|dev|proc)(\/.*)?|var|opt|tmp)?$/;

/** `HOME`, and the account's own where that is another. */
export function homes(): string[] {
  return [...new Set([homedir(), ...accountHome()].map(realPath))].filter((home) => !SYSTEM_FOLDER.test(home));
}

function accountHome(): string[] {
  try {
    return [userInfo().homedir].filter(isAbsolute);
  } catch {
    return []; // A container may run as a user who has no account.
  }
}

/** Where people keep their files. */
export function personalFolders(): string[] {
  return [...homes(), ...PEOPLES_FILES.map(realPath)];
}

/** Other commands' private folders are here, and sockets (Docker, D-Bus), which take connections even read-only. */
export function sessionFolders(): string[] {
  return ['/tmp', '/var/tmp', '/run', tmpdir()].map(realPath);
}

/** Every place in which the user may keep what is usually at one of `paths` in the home folder. */
export function placesOf(paths: string[]): string[] {
  const folders = homes();
  return [...new Set(paths.flatMap((path) => [placeOf(path), ...folders.map((home) => join(home, path))]))];
}

/** Folders that are never shown whole for the sake of one program in them. */
export function generalFolders(): string[] {
  return [...personalFolders(), ...sessionFolders(), ...placesOf(GENERAL_FOLDERS).map(realPath)];
}

export function credentialPaths(): string[] {
  const named = CREDENTIAL_VARIABLES.flatMap((name) => process.env[name]?.split(':') ?? []).filter(isAbsolute);
  return [...placesOf([...CREDENTIAL_STORES, ...PACKAGE_SETTINGS, ...PACKAGE_CREDENTIALS]), ...named];
}
