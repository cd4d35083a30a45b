// A three-way merge lines files up by position. In a file that already holds a change and has lost a similar block,
// it takes the change for that block, and adds it once more. So whether a change is there is asked of the content.

/** Lines that a change replaces: `removed` of them at `at`, by `added` of them that end up at `to`. */
export interface Hunk {
  at: number;
  removed: number;
  to: number;
  added: number;
}

export type Presence = 'held' | 'edited' | 'absent';

/** No line of a text file, so they stand for its two ends. */
const [START, END] = ['\0start', '\0end'];

export class Lines {
  readonly #raw: string[];
  readonly #bare: string[];
  readonly #joined: string;
  readonly #counts = new Map<string, number>();

  constructor(content: Buffer) {
    this.#raw = content.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
    this.#bare = [START, ...this.#raw.map((line) => line.replace(/\r?\n$/, '')), END];
    this.#joined = joined(this.#bare);
    for (const line of this.#bare) this.#counts.set(line, this.count(line) + 1);
  }

  count(line: string): number {
    return this.#counts.get(line) ?? 0;
  }

  occurrences(block: string[]): number {
    return this.#joined.split(joined(block)).length - 1;
  }

  block(start: number, length: number): string[] {
    return this.#bare.slice(start + 1, start + length + 1);
  }

  /** What stands on either side of a block, as far as the nearest line that occurs only once. */
  around(start: number, length: number): [above: string[], below: string[]] {
    const isAnchor = (at: number): boolean => this.count(this.#bare[at] ?? END) === 1;
    let [top, bottom] = [start, start + length + 1];
    while (!isAnchor(top)) top--;
    while (!isAnchor(bottom)) bottom++;
    return [this.#bare.slice(top, start + 1), this.#bare.slice(start + length + 1, bottom + 1)];
  }

  /** These lines with some of the hunks that lead to `changed`. */
  with(hunks: Hunk[], changed: Lines): Buffer {
    let next = 0;
    const pieces = hunks.flatMap(({ at, removed, to, added }) => {
      const unchanged = this.#raw.slice(next, at);
      next = at + removed;
      return [...unchanged, ...changed.#raw.slice(to, to + added)];
    });
    return Buffer.from([...pieces, ...this.#raw.slice(next)].join(''), 'latin1');
  }
}

function joined(lines: string[]): string {
  return lines.map((line) => `\r\0${line}\n`).join('');
}

/** A hunk leads from `ancestor` to `theirs`, and is looked for in `mine`. */
export type Versions = Record<'ancestor' | 'mine' | 'theirs', Lines>;

/** The hunks of `git diff --unified=0`. */
export function parseHunks(diff: string): Hunk[] {
  const headers = diff
    .split('\n')
    .flatMap((line) => /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line)?.slice(1) ?? []);
  const numbers = headers.map((number) => Number(number ?? 1));
  return Array.from({ length: numbers.length / 4 }, (_, index) => {
    const [at = 0, removed = 0, to = 0, added = 0] = numbers.slice(index * 4, index * 4 + 4);
    // An empty range is named by the line before it.
    return { at: removed ? at - 1 : at, removed, to: added ? to - 1 : to, added };
  });
}

/** Whether `mine` has the hunk in its own place. The same lines elsewhere may be a coincidence. */
export function isInPlace({ at, removed, to, added }: Hunk, { ancestor, mine, theirs }: Versions): boolean {
  const isNew = (block: string[]): boolean => mine.occurrences(block) > 0 && ancestor.occurrences(block) === 0;
  const [old, fresh, [above, below]] = [ancestor.block(at, removed), theirs.block(to, added), theirs.around(to, added)];
  if (isNew([...above, ...fresh, ...below])) return true;
  const isOldGone = removed === 0 || mine.occurrences(old) < ancestor.occurrences(old);
  return added > 0 && isOldGone && (isNew([...above, ...fresh]) || isNew([...fresh, ...below]));
}

/** What has become of a hunk that `mine` is known to have been given. */
export function presenceOf(hunk: Hunk, versions: Versions): Presence {
  if (isInPlace(hunk, versions)) return 'held';
  const { ancestor, mine, theirs } = versions;
  const { at, removed, to, added } = hunk;
  const reverse = { at: to, removed: added, to: at, added: removed };
  const isTakenBack = isInPlace(reverse, { ancestor: theirs, mine, theirs: ancestor });
  const gained = tellingLines(theirs.block(to, added), theirs, ancestor);
  if (gained.length === 0) {
    const lost = tellingLines(ancestor.block(at, removed), ancestor, theirs);
    return isTakenBack || lost.some((line) => mine.count(line) >= ancestor.count(line)) ? 'absent' : 'held';
  }
  const share = gained.filter((line) => mine.count(line) >= theirs.count(line)).length / gained.length;
  if (share === 1) return 'held';
  return share === 0 || (isTakenBack && share < 0.5) ? 'absent' : 'edited';
}

/** The lines that say more than a bracket does, and of which one version has more than the other. */
function tellingLines(block: string[], more: Lines, fewer: Lines): string[] {
  return block.filter((line) => /[\w\x80-\xff]/.test(line) && more.count(line) > fewer.count(line));
}
