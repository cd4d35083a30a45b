import { type Change, type Entry, Mode } from '../base/git/change.ts';
import type { Git } from '../base/git/git.ts';
import { editTree, readObjects } from '../base/git/objects.ts';
import type { Policy } from './policy.ts';
import type { Runner } from './runner.ts';
import { type Verification, type VerifyOptions, verify } from './verification.ts';

/** The text of a file at the base and in the candidate. */
export interface Versions {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export interface Matter {
  /** Reads and writes the repository's objects. */
  git: Git;
  /** The ids of the two trees. */
  base: string;
  tree: string;
  changes: Change[];
  policy: Policy;
  runner: Runner;
  /** What the worker was asked. */
  task?: string;
}

export function isFile(entry: Entry | undefined): boolean {
  return entry?.mode === Mode.file || entry?.mode === Mode.executable;
}

/** One candidate before the judge, with the means that every kind of evidence uses to read, vary and run it. */
export class Trial {
  readonly git: Git;
  readonly base: string;
  readonly tree: string;
  readonly changes: Change[];
  readonly policy: Policy;
  readonly runner: Runner;
  readonly task: string;

  constructor(matter: Matter) {
    ({ git: this.git, base: this.base, tree: this.tree, changes: this.changes } = matter);
    ({ policy: this.policy, runner: this.runner, task: this.task = '' } = matter);
  }

  /** Each name is a blob's id or `tree:path`. */
  async texts(names: string[]): Promise<(string | undefined)[]> {
    return (await readObjects(this.git, names)).map((blob) => blob && new TextDecoder().decode(blob));
  }

  async versions(changes: Change[]): Promise<Versions[]> {
    const ids = changes
      .flatMap(({ before, after }) => [before, after])
      .flatMap((entry) => (entry && isFile(entry) ? entry.oid : []));
    const read = await this.texts(ids);
    const texts = new Map(ids.map((id, at) => [id, read[at]]));
    const textOf = (entry?: Entry): string | undefined => entry && texts.get(entry.oid);
    return changes.map(({ path, before, after }) => ({ path, before: textOf(before), after: textOf(after) }));
  }

  /** The change that gives `path` this text. Its blob is in no commit, so git prunes it in time. */
  async written(path: string, text: string, mode: string = Mode.file): Promise<Change> {
    const oid = await this.git.text(['hash-object', '-w', '--stdin'], { input: Buffer.from(text) });
    return { path, after: { mode, oid } };
  }

  /** The tree of the base with these changes alone. */
  baseWith(changes: Change[]): Promise<string> {
    return editTree(this.git, this.base, changes);
  }

  /** The tree of the candidate with these changes on top. */
  candidateWith(changes: Change[]): Promise<string> {
    return editTree(this.git, this.tree, changes);
  }

  /** Runs the verifiers, or the `commands` given, on a tree. */
  async run(
    tree: string,
    purpose: string,
    options: VerifyOptions & { commands?: string[] } = {},
  ): Promise<Verification> {
    const { commands = this.policy.verify, ...rest } = options;
    return verify(await this.runner.stage(tree, purpose), commands, { results: this.policy.results, ...rest });
  }
}
