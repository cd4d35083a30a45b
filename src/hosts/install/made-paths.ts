import { appendFileSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { foldersAbove, lstatIfPresent } from '../../../base/files.ts';
import { type Host, readIfPresent } from './host.ts';

// An empty folder or settings file may be the user's. So an installation notes, among its own files, those it made.

const NOTE = '// Made by `agy-gate install` (v1): ';

/** What an installation has made, or would have to make, around its target. Inner paths come first. */
export function madePaths(host: Host, home: string): string[] {
  const target = join(home, host.target);
  const noted = lstatIfPresent(target) ? readIfPresent(join(target, host.note)).split('\n') : [];
  const around = [...(host.settings ? [join(home, host.settings)] : []), ...foldersAbove(target)];
  return around.filter((path) => !lstatIfPresent(path) || noted.includes(noteOn(target, path)));
}

export function noteMade(host: Host, target: string, made: string[]): void {
  appendFileSync(join(target, host.note), made.map((path) => `${noteOn(target, path)}\n`).join(''));
}

export function removeIfEmpty(path: string): void {
  const stats = lstatIfPresent(path);
  if (stats?.isFile() && stats.size === 0) rmSync(path);
  if (stats?.isDirectory() && readdirSync(path).length === 0) rmdirSync(path);
}

function noteOn(target: string, path: string): string {
  return NOTE + relative(target, path);
}
