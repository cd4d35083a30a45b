import { chmodSync, lstatSync, type PathLike, readFileSync, writeFileSync } from 'node:fs';

const LARGEST_FILE_BYTES = 64 * 1024 * 1024;

/** What a value must look like to be removed as a key. A path or a word may well be in honest output. */
export const KEY_SHAPE = /^\w[\w.~+/=-]{15,}$/;

/** Overwrites the keys in a file. It keeps the length, and so the structure of a binary one. */
export function eraseKeys(file: PathLike, keys: (string | RegExp)[]): void {
  const stats = lstatSync(file);
  if (!stats.isFile() || stats.size > LARGEST_FILE_BYTES) return;
  const text = readFileSync(file, 'latin1');
  const erased = keys.reduce<string>((rest, key) => rest.replaceAll(key, ({ length }) => '*'.repeat(length)), text);
  if (erased === text) return;
  chmodSync(file, stats.mode | 0o200);
  writeFileSync(file, erased, 'latin1');
  chmodSync(file, stats.mode);
}
