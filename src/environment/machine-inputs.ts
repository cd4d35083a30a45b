import { readFileSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import which from 'which';
import { realPath, unlessMissing } from '../../base/files.ts';
import { packageSettingsPaths } from '../../base/sandbox/rules.ts';
import { splitSetup } from './installers.ts';
import { takeInventory } from './inventory.ts';

/** Variables that choose a toolchain or what it installs. */
const STEERS_INSTALL =
  /^(NODE_ENV|NODE_OPTIONS|CI|CC|CXX|\w*FLAGS|(npm_config|NPM_CONFIG|PNPM|YARN|PIP|UV|CARGO|RUSTUP|PYENV)_\w+|GO[A-Z]+)$/;
const SET_BY_THE_SHELL = new Set(['_', 'PWD', 'OLDPWD', 'SHLVL']);

/** In the home folder, besides the package managers' own settings. */
const TOOLCHAIN_SETTINGS = [
  '.cargo/config.toml',
  '.rustup/settings.toml',
  '.config/go/env',
  '.pyenv/version',
  '.tool-versions',
];

/** At the start of a command: a program, or an interpreter and its script. */
const STARTED =
  /(?:^|[;&|(])[ \t]*(?:\w+=\S* +)*(?:((?:ba|z)?sh|source|\.|node|python[\d.]*|ruby|perl) +)?([\w./][\w./-]*)(?=[\s;)]|$)/gm;
/** Scripts that tools run without being told their name. */
const IMPLIED_SCRIPTS = ['package.json', 'Makefile'];
const LARGEST_SCRIPT_BYTES = 256 * 1024;

/**
 * What of this machine the output of commands in `root` can depend on: the user's settings, and the variables and
 * programs that the commands or their scripts name.
 */
export function machineInputs(commands: string[], root: string): unknown[] {
  if (commands.length === 0) return [];
  const scripts = commands.flatMap(startedBy).map((name) => scriptText(resolve(root, name)));
  const implied = IMPLIED_SCRIPTS.map((name) => scriptText(join(root, name)));
  const words = new Set([...commands, ...scripts, ...implied].join(' ').match(/\w+/g));
  // Hosts and `npm run` add folders to PATH at will. For a plain install, the programs found there say enough.
  if (splitSetup(commands).build.length > 0) words.add('PATH');
  const variables = Object.entries(process.env).filter(
    ([name]) => STEERS_INSTALL.test(name) || (words.has(name) && !SET_BY_THE_SHELL.has(name)),
  );

  const programs = [...new Set(['node', ...[...commands, ...scripts].flatMap(startedBy)])].flatMap((name) => {
    if (name.includes('/')) return isAbsolute(name) && statOf(name)?.isFile() ? name : [];
    return which.sync(name, { nothrow: true }) ?? [];
  });
  const files = [...packageSettingsPaths(), ...TOOLCHAIN_SETTINGS.map((path) => join(homedir(), path)), ...programs];
  return [variables.sort(), takeInventory('', files.map(realPath))];
}

function startedBy(script: string): string[] {
  return [...script.matchAll(STARTED)].flatMap(([, interpreter, name]) => [interpreter ?? [], name ?? []].flat());
}

function scriptText(path: string): string {
  const stats = statOf(path);
  const text = stats?.isFile() && stats.size <= LARGEST_SCRIPT_BYTES ? readFileSync(path, 'utf8') : '';
  return text.includes('\0') ? '' : text;
}

function statOf(path: string): Stats | undefined {
  return unlessMissing(() => statSync(path));
}
