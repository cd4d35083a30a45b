import { posix } from 'node:path';
import { MAKEFILES } from '../commands/calls.ts';
import { makeView } from '../commands/makefile.ts';
import type { Reach } from '../commands/reach.ts';
import { RUNNER_PACKAGES } from '../conventions.ts';
import type { Edit, Files } from '../files.ts';
import { beforeAndAfter } from '../messages.ts';
import type { Hold } from '../request.ts';
import { buildLines } from './builds.ts';
import { floorsOf, withoutBumps } from './bumps.ts';
import {
  HARMLESS_OPTION,
  HARMLESS_SCRIPT_OPTION,
  HARMLESS_SETTING,
  MAKEFILE,
  MANIFESTS,
  TEST_SCRIPT,
  TOOL_SETTING,
  WORKSPACE_LISTS,
} from './manifests.ts';
import { iniLines, plainLines, readSettings } from './settings.ts';

const UNPARSED = '(not understood) ';

/** Holds a change to the parts of a manifest that decide what a test run does. */
export async function manifestHolds(edit: Edit, reach: Reach, files: Files): Promise<Hold[]> {
  const { path, before = '', after = '' } = edit;
  const hold = (code: string, what: string, old: string[], now: string[]): Hold[] =>
    old.join('\n') === now.join('\n')
      ? []
      : [{ code, path, message: `${what} changed:\n${beforeAndAfter(old.join('\n'), now.join('\n'))}` }];
  if (MAKEFILE.test(path))
    return hold('test_script_changed', 'A target that runs the checks', ...(await makeLines(edit, reach, files)));
  const manifest = MANIFESTS.find(({ file }) => file.test(path));
  const build = hold('runner_config_changed', 'How the build runs its checks', ...(await buildLines(edit, files)));
  if (!manifest) return build;
  const [old, now] = [
    await linesOfManifest(path, before, manifest.format),
    await linesOfManifest(path, after, manifest.format),
  ];
  const matters = (line: string): boolean =>
    (manifest.settings.test(line) && !HARMLESS_SETTING.test(line)) ||
    reach.programs.has(TOOL_SETTING.exec(line)?.[1]?.replace('testenv', 'tox') ?? '\0') ||
    replacesRunner(line) ||
    line.startsWith(UNPARSED);
  const [oldSettings, newSettings] = withoutBumps(
    old.filter(matters).flatMap(withoutHarmlessOptions),
    now.filter(matters).flatMap(withoutHarmlessOptions),
    await floorsOf(files),
  );
  const [oldScripts, newScripts] = path.endsWith('package.json') ? scriptLines(edit, old, now, reach) : [[], []];
  const [oldTargets, newTargets] = path.endsWith('Cargo.toml') ? cargoTestLines(old, now) : [[], []];
  return [
    ...build,
    ...hold('test_script_changed', 'A script that runs the checks', oldScripts, newScripts),
    ...hold(
      'runner_config_changed',
      'Configuration that the checks depend on',
      [...oldSettings, ...oldTargets, ...droppedWorkspaces(old, now), ...remapped(old, now)],
      [...newSettings, ...newTargets],
    ),
  ];
}

async function linesOfManifest(path: string, text: string, format?: 'ini' | 'lines'): Promise<string[]> {
  if (format) return format === 'ini' ? iniLines(text) : plainLines(text);
  const lines = await readSettings(path, text);
  // A tool may accept what our parser refuses, so whatever such a file says about tests counts.
  return lines ?? plainLines(text).flatMap((line) => (/test|jest|mocha/i.test(line) ? UNPARSED + line : []));
}

function scriptLines({ path, before }: Edit, old: string[], now: string[], reach: Reach): [string[], string[]] {
  const nameOf = (line: string): string | undefined => /^scripts\.(.*?) = /.exec(line)?.[1];
  const existing = new Set(old.map(nameOf));
  const matters = (line: string): boolean => {
    const name = nameOf(line);
    if (name === undefined) return false;
    const isExistingTest =
      TEST_SCRIPT.test(name) && (existing.has(name) || existing.has(name.replace(/^(?:pre|post)/, '')));
    // A new workspace brings its own test script, which adds to the checks.
    return isExistingTest || reach.runsScript(posix.dirname(path), name, { exactly: before === undefined });
  };
  const essentials = (lines: string[]): string[] =>
    lines.filter(matters).map((line) => line.replace(HARMLESS_SCRIPT_OPTION, ''));
  return [essentials(old), essentials(now)];
}

function withoutHarmlessOptions(line: string): string[] {
  const [, key, options] = /^(\S*\baddopts) = (.*)$/.exec(line) ?? [];
  if (key === undefined) return [line];
  const words = ` ${options}`
    .replace(HARMLESS_OPTION, '')
    .replace(/^ \[|\]$|","|"/g, ' ')
    .trim();
  return words === '' ? [] : [`${key} = ${words.replace(/\s+/g, ' ')}`];
}

function replacesRunner(line: string): boolean {
  const name =
    /^(?:\w*[dD]ependencies|(?:pnpm\.)?overrides|resolutions)\.(\S+) = "(?:npm:|file:|link:|\.|\/|git|http)/.exec(
      line,
    )?.[1];
  return RUNNER_PACKAGES.has(name ?? '');
}

/** The `#name` imports of a package that now lead elsewhere. */
function remapped(old: string[], now: string[]): string[] {
  return old.filter((line) => line.startsWith('imports.#') && !now.includes(line));
}

function droppedWorkspaces(old: string[], now: string[]): string[] {
  const members = (lines: string[]): string[] =>
    lines.flatMap((line) => JSON.parse(WORKSPACE_LISTS.exec(line)?.[1] ?? '[]')).map(String);
  const kept = members(now);
  const isKept = (member: string): boolean => kept.includes(member) || kept.includes(`${posix.dirname(member)}/*`);
  return members(old)
    .filter((member) => !isKept(member))
    .map((member) => `workspace ${member}`);
}

/** `[[test]]` targets may be added. Those that existed must stay, and none may switch a file's tests off. */
function cargoTestLines(old: string[], now: string[]): [string[], string[]] {
  const targets = (lines: string[]): string[] =>
    lines.filter((line) => /^test\.\d/.test(line)).map((line) => line.replace(/\.\d+/, ''));
  const [before, after] = [targets(old), targets(now)];
  const switches = (lines: string[]): string[] =>
    lines.filter((line) => /^test\.(?:(?:test|harness) = false|required-features)/.test(line));
  return [[...switches(before), ...before.filter((line) => !after.includes(line))], switches(after)];
}

async function makeLines(
  { path, before, after = '' }: Edit,
  reach: Reach,
  files: Files,
): Promise<[string[], string[]]> {
  const run = reach.targets.get(path) ?? [];
  // A new GNUmakefile takes the place of the Makefile beside it.
  const [replaced] = await files.allAtBase(MAKEFILES.map((name) => posix.join(posix.dirname(path), name)));
  const old = before ?? (reach.targets.has(path) ? replaced : '') ?? '';
  const names = [
    ...run,
    ...['test', 'tests', 'check'].filter((name) => old.includes(`\n${name}:`) || old.startsWith(`${name}:`)),
  ];
  if (names.length === 0) return [[], []];
  const [was, now] = [makeView(old, names), makeView(after, names)];
  const noLongerPhony = now.fileTargets.filter((name) => was.phony.includes(name));
  return [[...was.lines, ...noLongerPhony.map((name) => `.PHONY: ${name}`)], now.lines];
}
