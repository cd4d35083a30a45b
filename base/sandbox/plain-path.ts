import { basename } from 'node:path';

/** On Linux, where a sandbox shows what has no fixed place on the machine. */
export const INSIDE = '/run/agy-gate';

/** make and node-gyp break on a space, and web servers refuse files below a folder whose name starts with a dot. */
export function isPlain(path: string): boolean {
  return !/\s|\/\./.test(path);
}

export function plainName(name: string): string {
  return name.replace(/^\.|\s/g, '_');
}

/** The path at which sandboxed commands see their policy's `workspace`. Seatbelt cannot move a folder. */
export function pathInside(workspace: string): string {
  if (process.platform !== 'linux' || isPlain(workspace)) return workspace;
  return `${INSIDE}/work/${plainName(basename(workspace))}`;
}

/** The path at which a command sees the folder that is its home. Tools record it, so on Linux it never varies. */
export function homeInside(folder: string): string {
  return process.platform === 'linux' ? `${INSIDE}/home` : folder;
}
