import type { Readers } from '../ecosystem.ts';
import { FILES } from '../files.ts';

/** A change to these files may bring in a package unseen, so a person has to look. */
export const other: Readers = { manifests: [[FILES.other, refuse]], locks: [], satisfies: () => true };

function refuse(): never {
  throw new Error("this package manager's files are not read");
}
