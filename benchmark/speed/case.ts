import type { Machine, Sample } from '../harness/machine.ts';
import type { Shelf, Source } from '../repositories/shelf.ts';

export type Rival = 'peer' | 'git status' | 'git worktree' | 'bare Node' | 'list' | 'untouched';

/** Makes one run, and throws unless its result is right. What it does around the timed part is not counted. */
export type Trial = () => Promise<Sample>;

export type Contenders = { 'agy-gate': Trial } & Partial<Record<Rival, Trial>>;

export interface Stage {
  size: number;
  /** For a case that counts files: the user's repository, or else `size`. */
  source: Source;
  shelf: Shelf;
  machine: Machine;
  sandbox: 'on' | 'off';
  peer?: string;
}

export type Target = { size: number } & (
  | { rival: Rival; timesFaster: number }
  | { rival: Rival; withinMs: number }
  | { rival: Rival; withinTimes: number }
  | { underMs: number }
  | { underMegabytes: number }
);

export interface Case {
  name: string;
  /** What a size counts. A case that counts `file` can run on a real repository. */
  unit: string;
  /** The usual size, and ten times that. */
  sizes: [usual: number, tenfold?: number];
  /** Its size cannot be chosen. */
  isFixed?: boolean;
  targets?: Target[];
  prepare(stage: Stage): Promise<Contenders>;
}
