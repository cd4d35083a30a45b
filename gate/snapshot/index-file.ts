import { createHash } from 'node:crypto';
import { type Entry, Mode } from '../../base/git/change.ts';
import { bytesOfText, textOfBytes } from '../../base/git/path-bytes.ts';

const STAT_BYTES = 40;
const ASSUME_UNCHANGED = 0x8000;
const EXTENDED = 0x4000;
const STAGE = 0x3000;
const NAME_LENGTH = 0xfff;
const SKIP_WORKTREE = 0x4000;
const LINK = Number.parseInt(Mode.link, 8);
const SUBMODULE = Number.parseInt(Mode.submodule, 8);

/** A name with one character for each byte. Such strings compare in git's order. */
type RawName = string;

const BEYOND_ASCII = /[\x80-\uffff]/;
const rawOf = (path: string): RawName => (BEYOND_ASCII.test(path) ? bytesOfText(path).toString('latin1') : path);
const pathOf = (name: RawName): string => (BEYOND_ASCII.test(name) ? textOfBytes(Buffer.from(name, 'latin1')) : name);

/** The names directly in a folder. A submodule counts as a file. */
export interface Children {
  files: Set<string>;
  folders: Set<string>;
}

/**
 * git's index, read directly: no command lists change times at a useful speed. Entries stay in the buffer and are
 * found by bisection, so that a large repository costs no object for each file. See gitformat-index(5).
 */
export class IndexFile {
  readonly submodules: string[] = [];
  readonly links: string[] = [];
  /** Entries that git does not compare with the disk: assume-unchanged and skip-worktree. */
  readonly flagged = new Set<string>();
  readonly #data: Buffer;
  readonly #view: DataView;
  readonly #hashBytes: number;
  /** Where each entry starts in `#data`. */
  readonly #starts: Uint32Array;
  /** Where each entry's name starts and ends in `#names`. */
  readonly #spans: Uint32Array;
  /** Where the entries end. */
  readonly #end: number;
  #names: string;

  /** Gives `undefined` for an index that is damaged, split, sparse or in the middle of a merge. */
  static parse(data: Buffer, hashBytes: number): IndexFile | undefined {
    try {
      return new IndexFile(data, hashBytes);
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  constructor(data: Buffer, hashBytes: number) {
    const [version, count] = [data.readUInt32BE(4), data.readUInt32BE(8)];
    if (data.toString('latin1', 0, 4) !== 'DIRC' || version < 2 || version > 4) throw new RangeError('Not an index');
    if (count * STAT_BYTES > data.length) throw new RangeError('Cut short');
    this.#data = data;
    this.#view = new DataView(data.buffer, data.byteOffset, data.length);
    this.#hashBytes = hashBytes;
    this.#starts = new Uint32Array(count);
    this.#spans = new Uint32Array(count * 2);
    this.#names = data.toString('latin1');
    let at = this.#readEntries(version);
    this.#end = at;
    for (; at < data.length - hashBytes; at += 8 + data.readUInt32BE(at + 4)) {
      // An extension with a lower-case name changes what the entries mean.
      if (data.readUInt8(at) > 0x5a) throw new RangeError('Unsupported extension');
    }
    if (at !== data.length - hashBytes) throw new RangeError('Cut short');
  }

  entry(path: string): Entry | undefined {
    const name = rawOf(path);
    const number = this.#firstFrom(name);
    const at = this.#starts[number];
    if (at === undefined || this.#name(number) !== name) return undefined;
    return {
      mode: this.#view.getUint32(at + 24).toString(8),
      oid: this.#data.toString('hex', at + STAT_BYTES, at + STAT_BYTES + this.#hashBytes),
    };
  }

  /** The root is ''. */
  childrenOf(folder: string): Children {
    const children: Children = { files: new Set(), folders: new Set() };
    const prefix = folder === '' ? '' : `${rawOf(folder)}/`;
    for (let number = this.#firstFrom(prefix); number < this.#starts.length; ) {
      const name = this.#name(number);
      if (!name.startsWith(prefix)) break;
      const slash = name.indexOf('/', prefix.length);
      if (slash < 0) children.files.add(pathOf(name.slice(prefix.length)));
      else children.folders.add(pathOf(name.slice(prefix.length, slash)));
      // '0' comes right after '/', so this passes over all that the folder holds.
      number = slash < 0 ? number + 1 : this.#firstFrom(`${name.slice(0, slash)}0`);
    }
    return children;
  }

  /** The same for two indexes only if they list the same files and submodules. Times and contents make no difference. */
  digestOfPaths(): string {
    const bytes = new Uint8Array(this.#data.subarray(0, this.#end));
    // What is left of an entry is its flags and its name.
    for (const at of this.#starts) bytes.fill(0, at, at + STAT_BYTES + this.#hashBytes);
    return createHash('sha256').update(bytes).update(this.submodules.join('\0')).digest('hex');
  }

  /** Each entry's change time in milliseconds, by its number. */
  changeTimes(): Float64Array {
    const [view, starts] = [this.#view, this.#starts];
    const times = new Float64Array(starts.length);
    starts.forEach((at, number) => {
      times[number] = view.getUint32(at) * 1e3 + view.getUint32(at + 4) / 1e6;
    });
    return times;
  }

  fileAt(number: number): { path: string; size: number } {
    return { path: pathOf(this.#name(number)), size: this.#view.getUint32((this.#starts[number] ?? 0) + 36) };
  }

  #name(number: number): RawName {
    return this.#names.slice(this.#spans[number * 2], this.#spans[number * 2 + 1]);
  }

  /** The number of the first entry that does not come before `name`. */
  #firstFrom(name: RawName): number {
    let [low, high] = [0, this.#starts.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#name(middle) < name) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #readEntries(version: number): number {
    const [text, view, starts, spans] = [this.#names, this.#view, this.#starts, this.#spans];
    let expanded = '';
    let previous = '';
    let at = 12;
    for (let number = 0; number < starts.length; number++) {
      const start = at;
      at += STAT_BYTES + this.#hashBytes;
      const flags = view.getUint16(at);
      const more = flags & EXTENDED ? view.getUint16(at + 2) : 0;
      at += flags & EXTENDED ? 4 : 2;
      if (flags & STAGE) throw new RangeError('Unmerged entry');

      let name: RawName;
      let from = at;
      if (version === 4) {
        ({ name, end: at } = expandName(text, at, previous));
        from = expanded.length;
        expanded += name;
      } else {
        name = text.slice(at, (flags & NAME_LENGTH) < NAME_LENGTH ? at + (flags & NAME_LENGTH) : endOfName(text, at));
        at = start + ((at + name.length - start + 8) & ~7);
      }
      if (name <= previous) throw new RangeError('Out of order');
      previous = name;

      const mode = view.getUint32(start + 24);
      if (mode === SUBMODULE) this.submodules.push(pathOf(name));
      if (mode === LINK) this.links.push(pathOf(name));
      if (flags & ASSUME_UNCHANGED || more & SKIP_WORKTREE) this.flagged.add(pathOf(name));
      starts[number] = start;
      spans[number * 2] = from;
      spans[number * 2 + 1] = from + name.length;
    }
    if (version === 4) this.#names = expanded;
    return at;
  }
}

/** Version 4 stores how many bytes to drop from the previous name, then what to add. */
function expandName(text: string, start: number, previous: RawName): { name: RawName; end: number } {
  let at = start;
  let drop = -1;
  let byte: number;
  do {
    byte = text.charCodeAt(at++);
    drop = (drop + 1) * 128 + (byte & 0x7f);
  } while (byte & 0x80);
  const end = endOfName(text, at);
  return { name: previous.slice(0, previous.length - drop) + text.slice(at, end), end: end + 1 };
}

function endOfName(text: string, start: number): number {
  const end = text.indexOf('\0', start);
  if (end < 0) throw new RangeError('Cut short');
  return end;
}
