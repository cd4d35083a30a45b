import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isWithin, realPath, unlessMissing } from '../files.ts';
import { packageFile } from '../package.ts';
import type { Launch } from '../process/run.ts';
import {
  CREDENTIALS_IN_TOOLCHAINS,
  DEPENDENCY_STORES,
  PACKAGE_CREDENTIALS,
  PACKAGE_SETTINGS,
  placeOf,
  TOOLCHAINS,
} from './known-paths.ts';
import type { Access, Rule, SandboxPolicy } from './policy.ts';
import { credentialPaths, homes, personalFolders, sessionFolders } from './private-places.ts';
import { findToolchains } from './toolchains.ts';

const SYSTEM_NEEDS = ['/etc/resolv.conf', '/run/current-system', '/run/opengl-driver'];

/** What a command sees of the machine. */
export interface View {
  /** On real paths, the widest first. */
  rules: Rule[];
  /** What is shown, by the names that were given for it, which may lead through links. */
  shown: string[];
  /** The real paths of the toolchains' folders, none inside another. */
  toolchains: string[];
}

export function resolveView(policy: SandboxPolicy, { argv, env }: Pick<Launch, 'argv' | 'env'>): View {
  // A command could have made any path in its own folders a link to what it would like to see.
  const trusted = (paths: string[]): string[] =>
    paths.filter((path) => isAbsolute(path) && !policy.writable.some((folder) => isWithin(folder, resolve(path))));
  const variables = new Map(Object.entries(env).map(([name, value = '']) => [name, trusted(value.split(':'))]));
  const words = trusted(argv.flatMap((argument) => [argument, ...argument.split(/[\s'"=;:|&<>()]+/)]));
  const known = [...Object.keys(TOOLCHAINS), ...(policy.home?.keep ? [] : Object.keys(DEPENDENCY_STORES))];
  const forbidden = rulesFor('hide', [...(policy.hidden ?? []), ...credentialPaths()]);
  const granted = [
    ...rulesFor('read', [packageFile('gate'), packageFile('package.json'), ...(policy.readable ?? [])]),
    ...rulesFor('write', policy.writable),
  ];
  const unclaimed = (paths: string[]): string[] =>
    paths.filter((path) => ruleFor('read', path).some((rule) => ![...forbidden, ...granted].some(covers(rule))));

  const tools = unclaimed([...known.map(placeOf), ...findToolchains(variables)]);
  const toolRules = outermost(rulesFor('read', tools));
  const toolchains = toolRules.flatMap(({ path, isFolder }) => (isFolder ? path : []));
  const named = unclaimed([...SYSTEM_NEEDS, ...pathsNamed(words, [...variables.values()].flat())]);
  const secrets = rulesFor(
    'hide',
    toolchains.flatMap((root) => CREDENTIALS_IN_TOOLCHAINS.map((name) => join(root, name))),
  );
  const rules = inOrder([
    ...rulesFor('read', named).filter((rule) => ![...toolRules, ...secrets].some(covers(rule))),
    ...toolRules,
    ...rulesFor('hide', [...sessionFolders(), ...personalFolders()]),
    ...forbidden,
    ...secrets,
    ...granted,
  ]);
  const isExposed = ({ path }: Rule): boolean => {
    const rule = ruleAt(rules, path);
    return rule === undefined || (rule.access === 'read' && rule.path !== path);
  };
  return {
    rules: [...withoutIdle(rules), ...rulesFor('hide', boundSockets()).filter(isExposed)],
    shown: [...tools, ...named, ...(policy.readable ?? []), ...policy.writable],
    toolchains,
  };
}

/** The rule that decides about a real path. With none, it is readable. */
export function ruleAt(rules: Rule[], path: string): Rule | undefined {
  return rules.findLast((rule) => isWithin(rule.path, path));
}

/** Where the user's package managers may keep their settings. */
export function packageSettingsPaths(): string[] {
  return [...PACKAGE_SETTINGS, ...PACKAGE_CREDENTIALS].map(placeOf);
}

const covers =
  (inner: Rule) =>
  (outer: Rule): boolean =>
    isWithin(outer.path, inner.path);

function outermost(rules: Rule[]): Rule[] {
  const distinct = inOrder(rules);
  return distinct.filter((rule) => distinct.find(covers(rule)) === rule);
}

/** One rule for each path, the last given. */
function inOrder(rules: Rule[]): Rule[] {
  return [...new Map(rules.map((rule) => [rule.path, rule])).values()].sort((a, b) => a.path.length - b.path.length);
}

/** Hiding what is hidden already would only give its name away. */
function withoutIdle(rules: Rule[]): Rule[] {
  const isIdle = ({ path, access }: Rule, index: number): boolean => {
    const outer = ruleAt(rules.slice(0, index), path);
    // The temporary folder is writable, and what is hidden in it should not be.
    return access === 'hide' && outer?.access === 'hide' && !outer.path.endsWith('/tmp');
  };
  return rules.filter((rule, index) => !isIdle(rule, index));
}

/** Services such as Docker in a virtual machine listen in the home folder. Seatbelt refuses these by itself. */
function boundSockets(): string[] {
  const table = unlessMissing(() => readFileSync('/proc/net/unix', 'utf8')) ?? '';
  return table.match(/(?<= )\/.*/g) ?? [];
}

/**
 * What the caller names and would otherwise be hidden: anything in the temporary folder, and among people's files
 * only a single file that a variable names, such as a certificate.
 */
function pathsNamed(words: string[], values: string[]): string[] {
  const [personal, session, own] = [personalFolders(), sessionFolders(), homes()];
  const isIn = (folders: string[], path: string): boolean => folders.some((folder) => isWithin(folder, path));
  const temporary = [...new Set([...words, ...values])]
    .flatMap((path) => [path, basename(path) === 'bin' ? dirname(path) : path.replace(/\/bin\/[^/]+$/, '')])
    .filter((path) => {
      const real = realPath(path);
      return isIn(session, real) && !session.includes(real) && !isIn(own, real) && kindOf(path) !== 'socket';
    });
  const files = values.filter((path) => kindOf(path) === 'file' && isIn(personal, realPath(path)));
  return [...temporary, ...files];
}

function rulesFor(access: Access, paths: string[]): Rule[] {
  return [...new Set(paths)].flatMap((path) => ruleFor(access, path));
}

function ruleFor(access: Access, path: string): Rule[] {
  const kind = kindOf(path);
  const real = kind && unlessMissing(() => realpathSync.native(path));
  return real ? [{ path: real, access, isFolder: kind === 'folder' }] : [];
}

function kindOf(path: string): 'folder' | 'file' | 'socket' | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return 'folder';
    if (stats?.isSocket()) return 'socket';
    return stats?.isFile() ? 'file' : undefined;
  } catch {
    return undefined; // Too long to be a path, or out of our own reach.
  }
}
