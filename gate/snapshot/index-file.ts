import { type Entry, Mode } from '../change.ts';
import { textOfBytes } from '../git/path-bytes.ts';

const STAT_BYTES = 40;
const ASSUME_UNCHANGED = 0x8000;
const EXTENDED = 0x4000;
const BEYOND_ASCII = /[\x80-\xff]/;
const STAGE = 0x3000;
const SKIP_WORKTREE = 0x4000;

/**
 * git's index, read directly: no command lists change times at a useful speed. Entries stay in the buffer, so
 * a large repository costs one string each. See gitformat-index(5).
 */
export class IndexFile {
  readonly #data: Buffer;
  readonly #view: DataView;
  readonly #hashBytes: number;
  /** For each folder, the root being '', where the entry of each of its files starts. */
  readonly folders = new Map<string, Map<string, number>>();
  readonly #starts: number[] = [];
  readonly submodules: string[] = [];
  /** Entries that git does not compare with the disk: assume-unchanged and skip-worktree. */
  readonly flagged = new Set<string>();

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
    this.#data = data;
    this.#view = new DataView(data.buffer, data.byteOffset, data.length);
    this.#hashBytes = hashBytes;
    const version = data.readUInt32BE(4);
    if (data.toString('latin1', 0, 4) !== 'DIRC' || version < 2 || version > 4) throw new RangeError('Not an index');
    let at = this.#readEntries(version);
    for (; at < data.length - hashBytes; at += 8 + data.readUInt32BE(at + 4)) {
      // An extension with a lower-case name changes what the entries mean.
      if (data.readUInt8(at) > 0x5a) throw new RangeError('Unsupported extension');
    }
    if (at !== data.length - hashBytes) throw new RangeError('Cut short');
  }

  has(path: string): boolean {
    return this.#startOf(path) !== undefined;
  }

  entry(path: string): Entry | undefined {
    const at = this.#startOf(path);
    if (at === undefined) return undefined;
    return {
      mode: this.#data.readUInt32BE(at + 24).toString(8),
      oid: this.#data.toString('hex', at + STAT_BYTES, at + STAT_BYTES + this.#hashBytes),
    };
  }

  /** The entries that changed last, up to a number of files and of bytes. */
  newest(files: number, bytes: number): string[] {
    const view = this.#view;
    const changed = (at: number): number => view.getUint32(at) + view.getUint32(at + 4) / 1e9;
    const cutoff = new Float64Array(this.#starts.map(changed)).sort().at(-files) ?? 0;
    const recent: [string, number][] = [];
    for (const [folder, names] of this.folders) {
      names.forEach((at, name) => {
        if (changed(at) >= cutoff) recent.push([folder ? `${folder}/${name}` : name, at]);
      });
    }
    let room = bytes;
    return recent
      .sort(([, a], [, b]) => changed(b) - changed(a))
      .slice(0, files)
      .flatMap(([path, at]) => {
        const size = view.getUint32(at + 36);
        if (size > room) return [];
        room -= size;
        return path;
      });
  }

  #startOf(path: string): number | undefined {
    const slash = path.lastIndexOf('/');
    return this.folders.get(path.slice(0, Math.max(slash, 0)))?.get(path.slice(slash + 1));
  }

  #namesIn(folder: string): Map<string, number> {
    const known = this.folders.get(folder);
    if (known) return known;
    const names = new Map<string, number>();
    this.folders.set(folder, names);
    this.#namesIn(folder.slice(0, Math.max(folder.lastIndexOf('/'), 0)));
    return names;
  }

  #readEntries(version: number): number {
    const [data, view] = [this.#data, this.#view];
    // Slicing one string is much faster than decoding each name, and right for every name that is ASCII.
    const ascii = data.toString('latin1');
    let at = 12;
    let previous: Buffer = Buffer.alloc(0);
    let folder = '';
    let names = this.#namesIn(folder);
    for (let left = data.readUInt32BE(8); left > 0; left--) {
      const start = at;
      at += STAT_BYTES + this.#hashBytes;
      const flags = view.getUint16(at);
      const more = flags & EXTENDED ? view.getUint16(at + 2) : 0;
      at += flags & EXTENDED ? 4 : 2;
      if (flags & STAGE) throw new RangeError('Unmerged entry');

      let path: string;
      if (version === 4) {
        ({ name: previous, end: at } = expandName(data, at, previous));
        path = textOfBytes(previous);
      } else {
        const end = (flags & 0xfff) < 0xfff ? at + (flags & 0xfff) : data.indexOf(0, at);
        path = ascii.slice(at, end);
        if (BEYOND_ASCII.test(path)) path = textOfBytes(data.subarray(at, end));
        at = start + ((end - start + 8) & ~7);
      }

      if (view.getUint32(start + 24) === SUBMODULE) this.submodules.push(path);
      if (flags & ASSUME_UNCHANGED || more & SKIP_WORKTREE) this.flagged.add(path);
      const slash = path.lastIndexOf('/');
      const parent = path.slice(0, Math.max(slash, 0));
      if (parent !== folder) [folder, names] = [parent, this.#namesIn(parent)];
      names.set(path.slice(slash + 1), start);
      this.#starts.push(start);
    }
    return at;
  }
}

const SUBMODULE = Number.parseInt(Mode.submodule, 8);

/** Version 4 stores how many bytes to drop from the previous name, then what to add. */
function expandName(data: Buffer, start: number, previous: Buffer): { name: Buffer; end: number } {
  let at = start;
  let drop = -1;
  let byte: number;
  do {
    byte = data.readUInt8(at++);
    drop = (drop + 1) * 128 + (byte & 0x7f);
  } while (byte & 0x80);
  const end = data.indexOf(0, at);
  if (end < 0) throw new RangeError('Cut short');
  return { name: Buffer.concat([previous.subarray(0, previous.length - drop), data.subarray(at, end)]), end: end + 1 };
}
