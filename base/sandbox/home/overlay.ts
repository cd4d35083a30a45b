import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin, sha256 } from '../../files.ts';
import type { HomeLayers } from '../policy.ts';

/** A folder that commands may write without changing it. Without `upper`, the writes go with the sandbox. */
export interface Overlay {
  /** Lowest first. */
  lower: string[];
  upper?: { path: string; work: string };
}

/** ext4, XFS, Btrfs, F2FS and tmpfs, by their magic numbers. Network and layered file systems will not do. */
const HOLDS_WRITES = new Set([0xef53, 0x58465342, 0x9123683e, 0xf2f52010, 0x01021994]);
const OVERLAYFS = 0x794c7630;
const ZFS = 0x2fc12fc1;

let supported: boolean | undefined;

/** Overlays need bubblewrap 0.11 and Linux 5.11. Elsewhere a home is made of links. */
export function canOverlay({ layers, keep }: HomeLayers, scratch: string): boolean {
  if (process.platform !== 'linux') return false;
  if (![...layers, ...(keep ? [keep] : [])].every((folder) => HOLDS_WRITES.has(statfsSync(folder).type))) return false;
  const trial = ['--unshare-user', '--ro-bind', '/', '/', '--overlay-src', scratch, '--tmp-overlay', scratch, 'true'];
  supported ??= spawnSync('bwrap', trial, { stdio: 'ignore' }).status === 0;
  return supported;
}

/** An overlay for each of the toolchains that can have one, by its path. */
export function toolchainOverlays(toolchains: string[], home: HomeLayers): Map<string, Overlay> {
  const mounts = [...readFileSync('/proc/self/mountinfo', 'utf8').matchAll(/^(?:\S+ ){4}(\S+)/gm)];
  const busy = [...mounts.map(([, path = '']) => path.replaceAll('\\040', ' ')), ...home.layers, home.keep ?? '/'];
  const suits = (root: string): boolean => {
    const { type } = statfsSync(root);
    const isLocal = HOLDS_WRITES.has(type) || type === ZFS || type === OVERLAYFS;
    return isLocal && !busy.some((path) => isWithin(root, path));
  };
  return new Map(
    toolchains.filter(suits).map((root) => [root, overlayOf(root, `tools/${sha256(root).slice(0, 16)}`, home)]),
  );
}

/** `base`, under what each layer holds in its folder `part`. */
export function overlayOf(base: string, part: string, { layers, keep }: HomeLayers): Overlay {
  const made = (path: string): string => {
    mkdirSync(path, { recursive: true });
    return path;
  };
  return {
    lower: [base, ...layers.map((layer) => made(join(layer, part)))],
    upper: keep ? { path: made(join(keep, part)), work: mkdtempSync(`${made(join(keep, 'work'))}/`) } : undefined,
  };
}
