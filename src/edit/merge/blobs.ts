import { batched } from '../../../base/batched.ts';
import type { Git } from '../../../base/git/git.ts';
import { readObjects } from '../../../base/git/objects.ts';
import { type Hunk, parseHunks } from './hunks.ts';

const PLAIN_DIFF = [
  ...['diff-tree', '--patch', '--no-renames', '--inter-hunk-context=0', '--diff-algorithm=myers'],
  ...['--text', '--no-ext-diff', '--no-textconv', '--no-color'],
];

type Pair = [from: string, to: string];

/** The contents of files in git's object store. What is asked for at the same time takes one git process. */
export class Blobs {
  readonly git: Git;
  readonly read = batched((oids: string[]) => this.#read(oids));
  /** Gives the id. */
  readonly store = batched((contents: Buffer[]) => this.#store(contents));
  /** The hunks as a person would draw them. */
  readonly hunks = batched((pairs: Pair[]) => this.#diff(pairs, ['--unified=0', '--indent-heuristic']));
  /** The hunks as `git merge-file` draws them. Without any context, git would not look at the whole file. */
  readonly mergeHunks = batched((pairs: Pair[]) => this.#diff(pairs, ['--unified=1', '--no-indent-heuristic']));

  constructor(git: Git) {
    this.git = git;
  }

  async #read(oids: string[]): Promise<Buffer[]> {
    return (await readObjects(this.git, oids)).map((content, at) => {
      if (!content) throw new Error(`git has lost the object ${oids[at]}.`);
      return content;
    });
  }

  async #store(contents: Buffer[]): Promise<string[]> {
    const script = contents.flatMap((content) => [
      Buffer.from(`blob\nmark :1\ndata ${content.length}\n`),
      content,
      Buffer.from('\nget-mark :1\n'),
    ]);
    return (await this.git.text(['fast-import', '--quiet', '--depth=0'], { input: Buffer.concat(script) })).split('\n');
  }

  /** Compares two trees in which each pair's blobs are named by its number. */
  async #diff(pairs: Pair[], style: string[]): Promise<Hunk[][]> {
    const listing = (side: 0 | 1): string => pairs.map((pair, at) => `100644 blob ${pair[side]}\t${at}\n`).join('');
    const trees = await this.git.text(['mktree', '--batch'], { input: `${listing(0)}\n${listing(1)}` });
    const { stdout } = await this.git.run([...PLAIN_DIFF, ...style, ...trees.split('\n')]);
    const files = `\n${stdout.toString('latin1')}`.split('\ndiff --git a/').slice(1);
    const byNumber = new Map(files.map((file) => [Number.parseInt(file, 10), parseHunks(file)]));
    return pairs.map((_, at) => byNumber.get(at) ?? []);
  }
}
