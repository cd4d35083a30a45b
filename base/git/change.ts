/** A file, link or submodule as git stores it. */
export interface Entry {
  mode: string;
  oid: string;
}

export const Mode = { file: '100644', executable: '100755', link: '120000', submodule: '160000' } as const;

export type ChangeKind = 'created' | 'modified' | 'deleted';

/** One path that differs between two states. A rename is a deletion and a creation. */
export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
}

export function kindOf({ before, after }: Change): ChangeKind {
  if (!before) return 'created';
  return after ? 'modified' : 'deleted';
}

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.oid === b?.oid && a?.mode === b?.mode;
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}
