import type { Reason } from '../base/outcome.ts';
import type { CommandRun } from '../base/process/shell.ts';

/** The code of a fault that only a person can mend: the tree's setup was refused for want of a credential. */
export const CREDENTIAL_NEEDED = 'credential_needed';

/** What the judge needs of its caller: a place in which any tree of the repository can be run. */
export interface Runner {
  /** Sets the files to `tree`, as a fresh clone would hold it after setup. The stage before it ends. */
  stage(tree: string, purpose: string, options?: StageOptions): Promise<Stage>;
}

export interface StageOptions {
  /** Lets compilers keep what the stage before built. Its code may have written there, so no pass should rest on this. */
  warm?: boolean;
  /** A tree whose installed dependencies will do, since this one only instruments it. A build is still made. */
  installOf?: string;
}

/** One tree, ready for commands. */
export interface Stage {
  /** Where its files are on disk. A sandbox may show them to commands at another path. */
  root: string;
  /** What commands inherit, before the sandbox withholds anything. */
  env: NodeJS.ProcessEnv;
  sandboxed: boolean;
  /** Why the tree could not be made ready, such as a dependency that does not install. Nothing is then run. */
  faults: Reason[];
  /** Runs a command in the root, within the caller's limits. Throws if the caller cancels. */
  run(command: string, options?: RunOptions): Promise<CommandRun>;
  /** The paths that commands have changed since the tree was staged, and should not have. */
  mutations(): Promise<string[]>;
}

export interface RunOptions {
  /** What the shell runs, where that is more than the command as it is reported. */
  script?: string;
  /** Added to the stage's own, and never withheld. */
  env?: Record<string, string>;
  /** Folders outside the root that the command may write, at the same path as ours. */
  writable?: string[];
  /** In place of the caller's limit. */
  timeoutMs?: number;
  /** All of the output, of which the result keeps only the end. */
  onOutput?: (chunk: Buffer, stream: 'stdout' | 'stderr') => void;
}
