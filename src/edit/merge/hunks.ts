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

/** Markers for a file's two ends. No line of text has a NUL. */
const [START, END] = ['\0start', '\0end'];

export class Lines {
  readonly #bare: string[];
  readonly #joined: string;
  readonly #counts = new Map<string, number>();

  constructor(content: Buffer) {
    this.#bare = [START, ...linesOf(content).map((line) => line.replace(/\r?\n$/, '')), END];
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
}

function linesOf(content: Buffer): string[] {
  return content.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function joined(lines: string[]): string {
  return lines.map((line) => `\r\0${line}\n`).join('');
}

/** A hunk leads from `ancestor` to `theirs`, and is looked for in `mine`. */
export type Versions = Record<'ancestor' | 'mine' | 'theirs', Lines>;

/** The hunks of one file's unified diff, without their context. */
export function parseHunks(diff: string): Hunk[] {
  return diff
    .split('\n@@ ')
    .slice(1)
    .flatMap((section) => {
      const [header = '', ...lines] = section.split('\n');
      // An empty range is named by the line before it.
      const starts = header
        .split(' ', 2)
        .map((range) => Number.parseInt(range.slice(1), 10) - (/,0$/.test(range) ? 0 : 1));
      let [at = 0, to = 0] = starts;
      // git may leave out the space before an empty line of context.
      const signs = lines.map((line) => line[0] ?? ' ').filter((sign) => sign !== '\\');
      return [...signs.join('').matchAll(/( *)(-*)(\+*)/g)].flatMap(([, same = '', old = '', fresh = '']) => {
        const hunk = { at: at + same.length, removed: old.length, to: to + same.length, added: fresh.length };
        [at, to] = [hunk.at + hunk.removed, hunk.to + hunk.added];
        return old || fresh ? hunk : [];
      });
    });
}

/** Whether an unchanged line stands between each of these hunks, which are in order, and the next. */
export function areApart(hunks: Hunk[]): boolean {
  return hunks.every(({ at, removed }, number) => at + removed < (hunks[number + 1]?.at ?? Infinity));
}

/** A hunk, with the text that its new lines are in. */
export type Replacement = Hunk & { source: Buffer };

/** `content` with these replacements, which are in order. */
export function replaced(content: Buffer, replacements: Replacement[]): Buffer {
  const sources = new Set([content, ...replacements.map(({ source }) => source)]);
  const split = new Map([...sources].map((source) => [source, linesOf(source)]));
  const text = (source: Buffer, start: number, end?: number) => split.get(source)?.slice(start, end).join('');
  let next = 0;
  const pieces = replacements.flatMap(({ at, removed, to, added, source }) => {
    const unchanged = text(content, next, at);
    next = at + removed;
    return [unchanged, text(source, to, to + added)];
  });
  return Buffer.from([...pieces, text(content, next)].join(''), 'latin1');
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
