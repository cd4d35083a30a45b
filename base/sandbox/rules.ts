import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { isWithin, lstatIfPresent, unlessMissing } from '../files.ts';
import type { Launch } from '../process/run.ts';
import { CREDENTIAL_STORES, CREDENTIAL_VARIABLES, MOVED_FOLDERS, PACKAGE_SETTINGS } from './known-paths.ts';
import type { Access, Rule, SandboxPolicy } from './policy.ts';

/** Sockets live here (Docker, D-Bus, ssh-agent), and a read-only socket still takes connections. */
const SESSION_FOLDERS = process.platform === 'linux' ? ['/tmp', '/var/tmp', '/run'] : [];
const SYSTEM_NEEDS = ['/etc/resolv.conf', '/run/current-system'];

/** Turns a policy into rules on real paths, the widest first. */
export function resolveRules(policy: SandboxPolicy, launch: Launch): Rule[] {
  const secrets = [...CREDENTIAL_STORES.flatMap(placesOf), ...(policy.packageSettings ? [] : packageSettingsPaths())];
  const hidden = rulesFor('hide', [...(policy.hidden ?? []), ...secrets, ...movedStores()]);
  const session = rulesFor('hide', SESSION_FOLDERS.length > 0 ? [...SESSION_FOLDERS, tmpdir()] : []);
  const mentioned = rulesFor('read', [...SYSTEM_NEEDS, homedir(), ...pathsMentioned(launch)]).filter(
    ({ path }) =>
      session.some((folder) => path !== folder.path && isWithin(folder.path, path)) &&
      !hidden.some((secret) => isWithin(secret.path, path)),
  );
  const granted = [...rulesFor('read', policy.readable ?? []), ...rulesFor('write', policy.writable)];
  const rules = inOrder([...mentioned.filter(({ path }) => !isSocket(path)), ...session, ...hidden, ...granted]);
  const isExposed = (socket: string): boolean => {
    const rule = rules.findLast(({ path }) => isWithin(path, socket));
    return rule === undefined || (rule.access === 'read' && rule.path !== socket);
  };
  return [...rules, ...rulesFor('hide', boundSockets()).filter(({ path }) => isExposed(path))];
}

/** Where the user's package managers may keep their settings. */
export function packageSettingsPaths(): string[] {
  return PACKAGE_SETTINGS.flatMap(placesOf);
}

/** One rule for each path, the last given. */
function inOrder(rules: Rule[]): Rule[] {
  return [...new Map(rules.map((rule) => [rule.path, rule])).values()].sort((a, b) => a.path.length - b.path.length);
}

/** A path of the home folder, and its twin where the XDG variables have moved such files. */
function placesOf(path: string): string[] {
  const moved = Object.entries(MOVED_FOLDERS).flatMap(([variable, folder]) => {
    const elsewhere = process.env[variable];
    return elsewhere && isWithin(folder, path) ? elsewhere + path.slice(folder.length) : [];
  });
  return [join(homedir(), path), ...moved];
}

function movedStores(): string[] {
  return CREDENTIAL_VARIABLES.flatMap((name) => process.env[name]?.split(':') ?? []).filter(isAbsolute);
}

/** Services such as Docker in a virtual machine listen in the home folder. Seatbelt refuses these by itself. */
function boundSockets(): string[] {
  const table = unlessMissing(() => readFileSync('/proc/net/unix', 'utf8')) ?? '';
  return table.match(/(?<= )\/.*/g) ?? [];
}

function isSocket(path: string): boolean {
  return lstatIfPresent(path)?.isSocket() ?? false;
}

/** The temporary folder is private, but a tool or script that the caller keeps there and names should still work. */
function pathsMentioned({ argv, env }: Launch): string[] {
  const words = argv.flatMap((argument) => [argument, ...argument.split(/[\s'"=;:|&<>()]+/)]);
  const values = Object.values(env).flatMap((value) => value?.split(':') ?? []);
  return [...new Set([...words, ...values])]
    .filter(isAbsolute)
    .flatMap((path) => [path, basename(path) === 'bin' ? dirname(path) : path.replace(/\/bin\/[^/]+$/, '')]);
}

function rulesFor(access: Access, paths: string[]): Rule[] {
  return [...new Set(paths)].flatMap((path) => {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats?.isDirectory() && !stats?.isFile() && !stats?.isSocket()) return [];
      return { path: realpathSync.native(path), access, isFolder: stats.isDirectory() };
    } catch {
      return []; // Too long to be a path, or out of our own reach.
    }
  });
}
