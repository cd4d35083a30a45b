import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { isWithin, realPath, unlessMissing } from '../files.ts';
import { isWithinAny } from '../folders.ts';
import { packageFile } from '../package.ts';
import type { Launch } from '../process/launch.ts';
import { possibleWords } from '../shell/words.ts';
import {
  CREDENTIALS_IN_TOOLCHAINS,
  DEPENDENCY_STORES,
  PACKAGE_CREDENTIALS,
  PACKAGE_SETTINGS,
  placeOf,
  TOOLCHAINS,
} from './known-paths.ts';
import type { Access, Rule, SandboxPolicy } from './policy.ts';
import { credentialPaths, generalFolders, personalFolders, sessionFolders } from './private-places.ts';
import { strangersTo } from './strangers.ts';
import { findToolchains } from './toolchains.ts';

const SYSTEM_NEEDS = ['/etc/resolv.conf', '/run/current-system', '/run/opengl-driver'];
/** Also as a compiler's option or a file URL has it. */
const PATH_IN_TEXT = /(?<=^|-[ILF]|file:\/\/|[^\w./-])\/[\w.][^\s'"=;:,|&<>()]*/g;

/** What a command sees of the machine. */
export interface View {
  /** On real paths, the widest first. */
  rules: Rule[];
  /** What is shown, by the names that were given for it, which may lead through links. */
  shown: string[];
  /** The real paths of the toolchains' folders, none inside another. */
  toolchains: string[];
}

/** `settings` are the texts of the user's package settings, which may name a folder of packages. */
export function resolveView(
  policy: SandboxPolicy,
  { argv, env }: Pick<Launch, 'argv' | 'env'>,
  settings: string[] = [],
): View {
  // A command could have made any path in its own folders a link to what it would like to see.
  const trusted = (paths: string[]): string[] =>
    paths.filter((path) => isAbsolute(path) && !isWithinAny(policy.writable, resolve(path)));
  const { PWD: _replaced, ...given } = env;
  const variables = new Map(Object.entries(given).map(([name, value = '']) => [name, trusted(value.split(':'))]));
  // JSON is data, such as agy's rules of what it may not read.
  const commands = argv.filter((argument) => !argument.startsWith('{'));
  const words = trusted(commands.flatMap((argument) => [argument, ...possibleWords(argument)]));
  const mentioned = pathsNamed(words, [...variables.values()].flat());
  const known = [...Object.keys(TOOLCHAINS), ...(policy.home?.keep ? [] : Object.keys(DEPENDENCY_STORES))];
  const forbidden = rulesFor('hide', [...(policy.hidden ?? []), ...credentialPaths()]);
  const granted = [
    ...rulesFor('read', [packageFile('gate'), packageFile('package.json'), ...(policy.readable ?? [])]),
    ...rulesFor('write', policy.writable),
  ];
  const claimed = [...forbidden, ...granted.filter(({ access }) => access === 'write')];
  const unclaimed = (paths: string[]): string[] =>
    paths.filter((path) => ruleFor('read', path).some((rule) => !claimed.some(covers(rule))));

  const tools = unclaimed([...known.map(placeOf), ...findToolchains(variables, mentioned.programs)]);
  const toolRules = outermost(rulesFor('read', tools));
  const toolchains = toolRules.flatMap(({ path, isFolder }) => (isFolder ? path : []));
  const named = unclaimed([...SYSTEM_NEEDS, ...mentioned.paths]);
  const written = [...commands, ...Object.values(given), ...settings].flatMap(
    (text) => text?.match(PATH_IN_TEXT) ?? [],
  );
  const strangers = strangersTo(policy.hidden ?? [], variables.get('PATH') ?? [], [...trusted(written), ...tools]);
  const secrets = rulesFor(
    'hide',
    [...toolchains, ...strangers.used].flatMap((root) => CREDENTIALS_IN_TOOLCHAINS.map((name) => join(root, name))),
  );
  const rules = inOrder([
    ...rulesFor('read', named).filter((rule) => ![...toolRules, ...secrets].some(covers(rule))),
    ...toolRules,
    ...rulesFor('hide', [...sessionFolders(), ...personalFolders(), ...strangers.unused]),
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
 * What the caller's command and variables name, where that is hidden. Of the home folder, this gives only a single
 * file that a variable names, such as a certificate.
 */
function pathsNamed(words: string[], values: string[]): { paths: string[]; programs: string[] } {
  const [personal, session, home] = [personalFolders(), sessionFolders(), realPath(homedir())];
  const general = new Set(generalFolders());
  const elsewhere = [...new Set([...words, ...values])]
    .flatMap((path) => (isWithinAny(session, path) ? [path, path.replace(/\/bin(\/[^/]+)?$/, '')] : path))
    .map((path) => ({ path, real: realPath(path) }))
    .filter(({ path, real }) => !general.has(real) && !isWithin(home, real) && kindOf(path) !== 'socket');
  const within = (folders: string[]): string[] =>
    elsewhere.flatMap(({ path, real }) => (isWithinAny(folders, real) ? path : []));
  const files = values.filter((path) => kindOf(path) === 'file' && isWithin(home, realPath(path)));
  return { paths: [...within([...personal, ...session]), ...files], programs: within(personal) };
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
