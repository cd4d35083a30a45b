import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lstatIfPresent, unlessMissing } from '../files.ts';
import { CACHES, DEPENDENCY_STORES, SHARED_FOLDERS, TOOL_DOWNLOADS } from './known-paths.ts';

/**
 * Makes `home` a writable stand-in for the homes in `behind`, nearest first. Their toolchains and settings show
 * through as links, which the sandbox keeps read-only, while caches start empty. So tools that insist on writing
 * to the home folder work, and nothing that they write reaches another home.
 */
export function buildHome(home: string, behind: string[], { downloads }: { downloads: boolean }): void {
  const own = new Set([...SHARED_FOLDERS, ...CACHES, ...(downloads ? DEPENDENCY_STORES : [])]);
  const link = (path: string): void => {
    const target = behind.map((source) => join(source, path)).find(existsSync);
    if (!target || lstatIfPresent(join(home, path))) return;
    mkdirSync(dirname(join(home, path)), { recursive: true });
    symlinkSync(target, join(home, path));
  };

  mkdirSync(home, { recursive: true });
  for (const folder of ['.', ...SHARED_FOLDERS]) {
    const names = behind.flatMap((source) => unlessMissing(() => readdirSync(join(source, folder))) ?? []);
    for (const name of names) if (!own.has(join(folder, name))) link(join(folder, name));
  }
  if (!downloads) TOOL_DOWNLOADS.forEach(link);
}
