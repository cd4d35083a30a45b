import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sha256, unlessMissing } from '../../base/files.ts';

export function fileHash(path: string): string | undefined {
  return unlessMissing(() => sha256(readFileSync(path)));
}

/** Covers an executable and the folders beside it in which our releases keep their code. */
export function programHash(path: string): string {
  const bundled = ['all', 'check', 'chunks'].flatMap((folder) => {
    const names = unlessMissing(() => readdirSync(join(dirname(path), folder), { recursive: true, encoding: 'utf8' }));
    return (names ?? []).filter((name) => /\.c?js$/.test(name)).map((name) => join(folder, name));
  });
  return sha256(
    JSON.stringify([fileHash(path), bundled.sort().map((name) => [name, fileHash(join(dirname(path), name))])]),
  );
}

/** A script runs on our own Node, so that all variants have the same one. */
export function commandOf(path: string): string[] {
  return /\.[cm]?js$/.test(path) ? [process.execPath, path] : [path];
}
