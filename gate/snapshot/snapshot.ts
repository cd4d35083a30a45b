import type { Change } from '../../base/git/change.ts';

/** Something in a checkout that a git tree cannot, or should not, hold. */
export interface Oddity {
  kind: 'special_file' | 'nested_repository' | 'escaping_link' | 'submodule_edit' | 'hidden_in_keyword' | 'unreadable';
  path: string;
  ignored: boolean;
}

/** How the working files differ from the base. */
export interface Snapshot {
  /** Sorted by path. */
  changes: Change[];
  /** Files that were written to, but that git would store unchanged: with other line endings, say. */
  touched: Change[];
  /** Git-ignored files, which are listed but not read. */
  ignored: string[];
  oddities: Oddity[];
  /** The topmost files and folders that the index does not know, empty folders included. */
  untracked: string[];
  /** Git-ignored folders that were not looked into. */
  unlisted?: string[];
}

export interface SnapshotOptions {
  /** Ignored files to read as changes all the same. */
  keep?: ReadonlySet<string>;
  /** Says which ignored folders need not be listed. By default none is listed. */
  unlisted?: (folder: string) => boolean;
  /** Untracked files and folders to pass over altogether. */
  skip?: ReadonlySet<string>;
  /** Whether changed content goes into the object store, as a tree made from it needs. Default true. */
  store?: boolean;
}
