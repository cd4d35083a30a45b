import {
  closeSync,
  constants,
  copyFileSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { isWithinAny } from './folders.ts';

export interface Bounds {
  /** Real paths. Nothing is read outside them. */
  folders: string[];
  /** What becomes of the links below the source. */
  links: 'kept' | 'followed';
  /** A name to pass over. */
  without?: string;
  outside(path: string): Error;
}

/** macOS refuses a link in any part of the path, and Linux says afterwards what it has opened. */
const O_NOFOLLOW_ANY = 0x2000_0000;
const IS_MAC = process.platform === 'darwin';
const FLAGS = constants.O_RDONLY | constants.O_NONBLOCK | (IS_MAC ? O_NOFOLLOW_ANY : constants.O_NOFOLLOW);

/** Copies a file or folder that others can write to. What is checked is the open file, so no link can come between. */
export function copyWithin(source: string, target: string, bounds: Bounds): void {
  const real = realpathSync.native(source);
  if (!isWithinAny(bounds.folders, real)) throw bounds.outside(source);
  const file = openSync(real, FLAGS);
  try {
    if (!IS_MAC && readlinkSync(`/proc/self/fd/${file}`) !== real) throw bounds.outside(source);
    const stats = fstatSync(file);
    if (stats.isFile()) copyFileSync(`/dev/fd/${file}`, target);
    if (!stats.isDirectory()) return;
  } finally {
    closeSync(file);
  }
  mkdirSync(target, { recursive: true });
  for (const entry of readdirSync(real, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    if (entry.name === bounds.without) continue;
    if (entry.isSymbolicLink() && bounds.links === 'kept') symlinkSync(readlinkSync(from), to);
    else copyWithin(from, to, bounds);
  }
}
