import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sha256, unlessMissing } from '../../gate/index.ts';

export function fileHash(path: string): string | undefined {
  return unlessMissing(() => sha256(readFileSync(path)));
}

/** Covers an executable and the `chunks` folder beside it, where a bundle keeps most of its code. */
export function programHash(path: string): string {
  const chunks = join(dirname(path), 'chunks');
  const names = (unlessMissing(() => readdirSync(chunks)) ?? []).sort();
  return sha256(JSON.stringify([fileHash(path), names.map((name) => [name, fileHash(join(chunks, name))])]));
}

/** A script runs on our own Node, so that all variants have the same one. */
export function commandOf(path: string): string[] {
  return /\.[cm]?js$/.test(path) ? [process.execPath, path] : [path];
}
