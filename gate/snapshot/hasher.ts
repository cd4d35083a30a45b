import { createHash } from 'node:crypto';
import { closeSync, constants, openSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { type Entry, Mode } from '../../base/git/change.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { isSettled } from './disk.ts';

const CARRIAGE_RETURN = 13;

/** Gives the entry that a file or link would be if git stored its bytes unconverted, reading each version once. */
export class Hasher {
  /** Files in which a carriage return was seen. */
  readonly withReturns = new Set<string>();
  readonly #root: string;
  readonly #algorithm: string;
  readonly #chunk = Buffer.allocUnsafe(256 * 1024);
  readonly #known = new Map<string, { stats: Stats; entry: Entry }>();

  constructor(root: string, algorithm: string) {
    this.#root = root;
    this.#algorithm = algorithm;
  }

  entry(path: string, stats: Stats): Entry {
    const known = this.#known.get(path);
    if (known?.stats.ctimeMs === stats.ctimeMs && known.stats.ino === stats.ino) return known.entry;
    const settled = isSettled(stats.ctimeMs);
    const entry = stats.isSymbolicLink() ? this.#link(path) : this.#file(path, stats);
    if (settled) this.#known.set(path, { stats, entry });
    return entry;
  }

  #link(path: string): Entry {
    const target = readlinkSync(onDisk(this.#root, path), 'buffer');
    return {
      mode: Mode.link,
      oid: createHash(this.#algorithm).update(`blob ${target.length}\0`).update(target).digest('hex'),
    };
  }

  #file(path: string, { size, mode }: Stats): Entry {
    const hash = createHash(this.#algorithm).update(`blob ${size}\0`);
    const file = openSync(onDisk(this.#root, path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      for (let left = size; left > 0; ) {
        const bytes = this.#chunk.subarray(0, readSync(file, this.#chunk));
        if (bytes.length === 0) break;
        if (bytes.includes(CARRIAGE_RETURN)) this.withReturns.add(path);
        hash.update(bytes);
        left -= bytes.length;
      }
    } finally {
      closeSync(file);
    }
    return { mode: mode & 0o100 ? Mode.executable : Mode.file, oid: hash.digest('hex') };
  }
}
