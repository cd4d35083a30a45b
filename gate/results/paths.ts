import { isAbsolute, join, normalize, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { isWithin } from '../../base/files.ts';

/** Stands for what differs from run to run. */
const VARIES = '…';
const ADDRESS =
  /(?<=\bat )0x[0-9a-f]{4,}|\b0x(?:[57][0-9a-f]{11}|c0[0-9a-f]{8})\b|(?<=[\w;]@)[0-9a-f]{6,8}\b(?![.\w])/gi;
const TEMPORARY = /(?<![\w./])(?:\/private)?(?:\/tmp|\/var\/tmp|\/var\/folders)\/[^\s'"`,:)\]]+/g;
const LONGEST_NAME = 1000;

/** Whether a runner would know a test by this name, since nothing was taken out of it. */
export function isExactName(name: string): boolean {
  return !name.includes(VARIES);
}

/** Turns what a runner wrote, where it ran, into what holds for any run of any tree. */
export class Paths {
  /** The root as commands saw it. */
  readonly inside: string;
  /** The root on our disk. */
  readonly outside: string;
  readonly #root: RegExp;

  constructor(inside: string, outside: string) {
    this.inside = inside;
    this.outside = outside;
    const forms = [inside, outside].flatMap((root) => [`file://${encodeURI(root)}`, root]);
    const escaped = forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    this.#root = new RegExp(`(?<![\\w./-])(?:${escaped.join('|')})(?:(/)|(?![\\w-]))`, 'g');
  }

  /** From the root, which is itself `.`. A path outside it gives nothing. */
  fromRoot(path: string): string | undefined {
    const absolute = isAbsolute(path) ? normalize(path) : join(this.inside, path);
    const root = [this.inside, this.outside].find((folder) => isWithin(folder, absolute));
    return root && (relative(root, absolute) || '.');
  }

  onDisk(path: string): string {
    const inRoot = this.fromRoot(path);
    return inRoot ? join(this.outside, inRoot) : path;
  }

  /** `root` takes the place of the root, with its slash, in any path. */
  text(text: string, root = ''): string {
    const relative = stripVTControlCharacters(text).replace(this.#root, (_, slash) => (slash ? root : root || '.'));
    return relative.replace(ADDRESS, `0x${VARIES}`).replace(TEMPORARY, `/tmp/${VARIES}`);
  }

  name(name: string): string {
    return shorten(this.text(name, `${VARIES}/`).replace(/\p{Cc}+/gu, VARIES), LONGEST_NAME);
  }
}

export function shorten(text: string, limit: number): string {
  // A slice would keep the whole of the long text in memory.
  return text.length > limit ? `${Buffer.from(text.slice(0, limit)).toString()}${VARIES}` : text;
}
