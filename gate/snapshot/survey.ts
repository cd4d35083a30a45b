import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../../base/files.ts';
import type { Entry } from '../../base/git/change.ts';
import type { Git } from '../../base/git/git.ts';
import { isSubmodule, parseRawDiff, RAW_DIFF } from '../../base/git/objects.ts';
import { doubtedIn } from './doubts.ts';
import { IndexFile } from './index-file.ts';
import type { Snapshot, SnapshotOptions } from './snapshot.ts';
import { pathsLeftOut, type SparseRules } from './sparse.ts';
import { type Listings, Walker } from './walk.ts';

export interface SurveySource {
  tree: string;
  /** An index for the files. It serves only as a list of change times that spares reading them, and is never written. */
  index: string;
  sparse?: SparseRules;
  /** For the user's own index, which nobody has forged, and whose flags mark a file as private rather than hide it. */
  trusted?: boolean;
  /** For an index that a worker could write to. */
  forgeable?: boolean;
  /** For files that are surveyed again. The listings are kept up to date in place. */
  listingsFor?: (index: IndexFile) => Listings;
}

interface Baseline {
  index: IndexFile;
  walker: Walker;
  /** Files to read whatever their change times say. */
  doubted: string[];
  leftOut: Set<string>;
}

export interface Survey {
  index: IndexFile;
  /** Whether a suspect's absence is a deletion. It is not if the file was only ever staged, or is not checked out. */
  isMissed(path: string): boolean;
  /** Every path that may differ from the base, with the base's entry for it. */
  suspects: Map<string, Entry | undefined>;
  /** Without changes, and with every file that has new times as `touched`. */
  snapshot: Snapshot;
}

/** Narrows a checkout down to the paths that must be read. */
export class Surveyor {
  readonly #git: Git;
  readonly #shadow: string;
  readonly #source: SurveySource;
  #baseline?: Baseline;
  indexIsDamaged = false;

  constructor(git: Git, shadow: string, source: SurveySource) {
    this.#git = git;
    this.#shadow = shadow;
    this.#source = source;
  }

  async survey(options: SnapshotOptions): Promise<Survey> {
    const abandon = new AbortController();
    try {
      const copy = this.#baseline ? undefined : this.#copyIndex();
      // git compares change times while we read the index and walk the disk.
      let comparison = this.#compare(abandon.signal);
      if (!this.#baseline) {
        const index = copy && IndexFile.parse(copy, this.#source.tree.length / 2);
        this.#baseline = await this.#baselineFrom(index ?? (await this.#freshIndex()));
        this.indexIsDamaged = !index;
        if (!index) comparison = this.#compare(abandon.signal);
      }
      const { index, walker, doubted, leftOut } = this.#baseline;
      const { files, ignored, oddities, topmost, unlisted } = await walker.strays(options);
      const suspects = new Map([...doubted, ...files].map((path) => [path, index.entry(path)]));
      const reported = new Map(parseRawDiff(await comparison).map(({ path, before }) => [path, before]));
      for (const [path, before] of reported) suspects.set(path, before);
      const isMissed = (path: string): boolean => (reported.has(path) || index.flagged.has(path)) && !leftOut.has(path);
      const snapshot = {
        changes: [],
        touched: [...reported].flatMap(([path, before]) => (before && !isSubmodule(before) ? { path, before } : [])),
        ignored: ignored.filter((path) => !suspects.has(path)),
        oddities,
        untracked: topmost,
        unlisted,
      };
      return { index, isMissed, suspects, snapshot };
    } catch (error) {
      abandon.abort();
      throw error;
    }
  }

  #compare(signal: AbortSignal): Promise<string[]> {
    // While we list every folder, git's twenty threads would only slow us down.
    const threads = ['-c', `core.preloadIndex=${this.#baseline !== undefined || !this.#source.forgeable}`];
    // Looking inside a submodule is left to us, since git would run the programs that its configuration names.
    const answer = this.#git.fields(
      [...threads, 'diff-index', ...RAW_DIFF, '--ignore-submodules=dirty', this.#source.tree],
      {
        signal,
      },
    );
    answer.catch(() => {}); // It is awaited later, unless the walk fails first.
    return answer;
  }

  #copyIndex(): Buffer | undefined {
    const stats = unlessMissing(() => statSync(this.#source.index));
    if (!stats?.isFile()) return undefined;
    const [data, copy] = [readFileSync(this.#source.index), join(this.#shadow, 'index')];
    writeFileSync(copy, data);
    // git re-reads files that are as new as the index itself, so the copy must keep its age.
    utimesSync(copy, stats.atime, stats.mtime);
    return data;
  }

  /** It has no change times, so every file is read. */
  async #freshIndex(): Promise<IndexFile> {
    const { tree } = this.#source;
    rmSync(join(this.#shadow, 'index'), { force: true });
    await this.#git.run(['read-tree', tree]);
    return new IndexFile(readFileSync(join(this.#shadow, 'index')), tree.length / 2);
  }

  async #baselineFrom(index: IndexFile): Promise<Baseline> {
    const { sparse, tree, trusted, forgeable, listingsFor } = this.#source;
    return {
      index,
      walker: new Walker(this.#git, index, listingsFor?.(index)),
      doubted: trusted
        ? index.submodules.filter((path) => !index.flagged.has(path))
        : [...index.flagged, ...index.submodules, ...doubtedIn(index, forgeable ? this.#git.cwd : undefined)],
      leftOut: sparse ? await pathsLeftOut(this.#git, this.#shadow, tree, sparse) : new Set(),
    };
  }
}
