import { mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isWithin, realPath, sha256 } from '../../base/files.ts';
import { isPlain } from '../../base/sandbox/plain-path.ts';

function ownFolder(onMac: string, variable: string, elsewhere: string): string {
  const isMac = process.platform === 'darwin';
  return join((!isMac && process.env[variable]) || join(homedir(), isMac ? onMac : elsewhere), 'agy-gate');
}

/** Where jobs and workspaces are kept. It may not exist yet. */
export function stateHome(): string {
  return resolve(
    process.env.AGY_GATE_HOME || ownFolder('Library/Application Support', 'XDG_STATE_HOME', '.local/state'),
  );
}

/** The real path of a folder in the state home, made owner-only if it is new. */
export function stateFolder(...segments: string[]): string {
  const folder = join(stateHome(), ...segments);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return realpathSync.native(folder);
}

export function configFolder(): string {
  return ownFolder('Library/Preferences', 'XDG_CONFIG_HOME', '.config');
}

/** The state home with links resolved, without creating it. */
export function realStateHome(): string {
  return realPath(stateHome());
}

/** Where workspaces are made. macOS cannot show a folder at another path, so there it has to be on a plain one. */
export function poolFolder(): string {
  const state = realStateHome();
  if (process.platform !== 'darwin' || isPlain(state)) return join(state, 'workspaces');
  return realPath(join(homedir(), 'Library/agy-gate', sha256(state).slice(0, 8)));
}

/** Whether a real path is in the state folder or among the workspaces. */
export function isOurs(path: string): boolean {
  return [realStateHome(), poolFolder()].some((folder) => isWithin(folder, path));
}
