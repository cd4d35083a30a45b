import { join } from 'node:path';
import { Git } from '../../../base/git/git.ts';
import type { Commit } from '../../../base/git/repository.ts';
import type { Secret } from '../../../base/secrets/index.ts';
import type { LineRange } from '../../../gate/grounding/index.ts';
import type { Oddity } from '../../../gate/snapshot/snapshot.ts';
import type { Unreadable } from '../material/blobs.ts';
import type { Unreviewed } from '../result.ts';

/** Where a reviewer's files come from. */
export interface Source {
  root: string;
  /** The revision that the reviewer may browse. Without it, the reviewer gets only the text that was named. */
  tree?: string;
  /** A tree of the user's repository that is much like it, and will outlast it. */
  anchor?: string;
  /** The review's own object folder. */
  objects?: string;
}

/** What is under review, frozen as plain data, so that the user may go on editing. */
export interface Subject extends Source {
  description: string;
  files: TargetFile[];
  skipped: Unreviewed[];
  uncovered: Unreviewed[];
  notes: string[];
}

/** The path of piped text that was given no name. */
export const UNNAMED = 'stdin';

export function gitOf({ root, objects }: Source): Git {
  return new Git(root, { GIT_DIR: join(root, '.git'), GIT_OBJECT_DIRECTORY: objects });
}

/** Two trees to compare. */
export interface Span {
  description: string;
  before: string;
  tree: string;
  /** The commit that has `before`, or the first one of all. */
  start?: Commit;
  /** The commit that has `tree`, unless that is uncommitted work. */
  commit?: string;
  leftOut?: Oddity[];
  /** Untracked credential files, which are not in `tree`. */
  credentials?: string[];
  /** Nor are untracked files that no review could read. */
  tooLarge?: string[];
  notes?: string[];
}

/** A file in the target: a change from blob to blob, a whole blob, or text that the user named. */
export interface TargetFile {
  path: string;
  kind: 'created' | 'modified' | 'deleted' | 'whole';
  renamedFrom?: string;
  before?: string;
  after?: string;
  /** In place of `after`. It is redacted already, so that no plan on disk holds a secret. */
  named?: { text: string; secrets: Secret[]; ranges: LineRange[]; language?: string };
  /** In place of `after`, for a file that was too large to store. */
  unread?: Unreadable;
  /** It is only scanned for secrets. */
  isPrivate?: boolean;
}
