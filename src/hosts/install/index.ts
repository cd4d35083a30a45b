import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { lstatIfPresent, removeTree } from '../../../base/files.ts';
import { usageError } from '../../../base/outcome.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import type { Host } from './host.ts';
import { madePaths, noteMade, removeIfEmpty } from './made-paths.ts';
import { pi } from './pi.ts';

export const HOSTS = { codex, claude, pi } satisfies Record<string, Host>;
export type HostName = keyof typeof HOSTS;

export interface Installation {
  host: HostName;
  /** What was written, or removed. */
  paths: string[];
}

/** Adds agy-gate to an agent, or brings it up to date. The agent's own command is not needed. */
export function install(name: HostName): Installation {
  const { host, home, target } = locate(name);
  if (lstatIfPresent(target) && !host.isOurs(target)) {
    throw usageError('not_ours', `${target} was not made by agy-gate, so it was left alone. Move it, then try again.`);
  }
  const saveSettings = host.prepare(home, true);
  const made = madePaths(host, home);
  removeTree(target);
  host.write(target);
  noteMade(host, target, made);
  return { host: name, paths: [target, ...saveSettings()] };
}

export function uninstall(name: HostName): Installation {
  const { host, home, target } = locate(name);
  const paths = host.prepare(home, false)();
  if (!existsSync(target) || !host.isOurs(target)) return { host: name, paths };
  const made = madePaths(host, home);
  removeTree(target);
  made.forEach(removeIfEmpty);
  return { host: name, paths: [target, ...paths] };
}

function locate(name: HostName): { host: Host; home: string; target: string } {
  const host = HOSTS[name];
  const home = resolve(process.env[host.homeVariable] || join(homedir(), host.defaultHome));
  return { host, home, target: join(home, host.target) };
}
