import { posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Change, type Entry, Mode } from '../../base/git/change.ts';
import type { IntegrityRequest } from './request.ts';

/** A change with the text of both sides. A side is `undefined` where there is no file, and only there. */
export interface Edit {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

type Source = Pick<IntegrityRequest, 'base' | 'changes' | 'read'>;

const LARGEST_TEXT = 64 * 2 ** 20;
/** Git stores each entry of a folder as a mode, a name, a NUL and an id. */
const TREE_ENTRY = /(40000|1[026]0[067][045][045]) ([^\0/]+)\0/g;

/** The files of the base and the candidate. Each is read when first asked for, with all that are asked for at once. */
export class Files {
  readonly changes: Change[];
  readonly created: string[];
  readonly deleted: Set<string>;
  readonly #request: Source;
  readonly #objects = new Map<string, Promise<Buffer | undefined>>();
  readonly #folders = new Map<string, Promise<Map<string, boolean>>>();
  #batch: { names: string[]; objects: Promise<(Buffer | undefined)[]> } | undefined;

  constructor(request: Source) {
    this.#request = request;
    this.changes = request.changes;
    this.created = request.changes.flatMap(({ path, before }) => (before ? [] : path));
    this.deleted = new Set(request.changes.flatMap(({ path, after }) => (after ? [] : path)));
  }

  edits(changes: Change[]): Promise<Edit[]> {
    return Promise.all(changes.map((change) => this.edit(change)));
  }

  async edit({ path, before, after }: Change): Promise<Edit> {
    const [old, now] = await Promise.all([before && this.#text(before), after && this.#text(after)]);
    return { path, before: old, after: now };
  }

  /** A file's text at the base. */
  async atBase(path: string): Promise<string | undefined> {
    const blob = await this.#object(`${this.#request.base}:${path}`);
    return blob && textOf(blob);
  }

  /** The texts of those of these files that the base has. */
  async allAtBase(paths: string[]): Promise<string[]> {
    return (await Promise.all(paths.map((path) => this.atBase(path)))).flatMap((text) => text ?? []);
  }

  /** Those of these files and folders that the base has. */
  async inBase(paths: string[]): Promise<string[]> {
    const folders = await Promise.all(paths.map((path) => this.#folder(posix.dirname(path))));
    return paths.filter((path, index) => folders[index]?.has(path));
  }

  /** Those of these files that the base has and the candidate keeps. */
  kept(paths: string[]): Promise<string[]> {
    return this.inBase(paths.filter((path) => !this.deleted.has(path)));
  }

  /** The names in a folder of the candidate. */
  async namesIn(folder: string): Promise<string[]> {
    const kept = [...(await this.#folder(folder)).keys()].filter((path) => !this.deleted.has(path));
    return [...kept, ...this.created.filter((path) => posix.dirname(path) === folder)].map((path) =>
      posix.basename(path),
    );
  }

  /** The base's files in and below a folder. */
  async filesBelow(folder: string): Promise<string[]> {
    const entries = [...(await this.#folder(folder))];
    return (await Promise.all(entries.map(([path, isFolder]) => (isFolder ? this.filesBelow(path) : path)))).flat();
  }

  /** What is not text stands as a NUL and its id, so that two versions still differ. */
  async #text({ mode, oid }: Entry): Promise<string> {
    if (mode === Mode.submodule) return `\0${oid}`;
    const blob = await this.#object(oid);
    if (!blob) throw new Error(`The repository lacks the object ${oid}.`);
    const text = textOf(blob);
    return text.includes('\0') ? `\0${oid}` : text;
  }

  /** Each entry's path, and whether it is a folder. */
  #folder(folder: string): Promise<Map<string, boolean>> {
    const entries =
      this.#folders.get(folder) ??
      this.#object(`${this.#request.base}:${folder === '.' ? '' : folder}`).then((tree) => {
        const found = [...(tree?.toString() ?? '').matchAll(TREE_ENTRY)];
        return new Map(found.map(([, mode, name = '']) => [posix.join(folder, name), mode === '40000']));
      });
    this.#folders.set(folder, entries);
    return entries;
  }

  #object(name: string): Promise<Buffer | undefined> {
    const known = this.#objects.get(name);
    if (known) return known;
    if (!this.#batch) {
      const names: string[] = [];
      const objects = nextTurn().then(() => {
        this.#batch = undefined;
        return this.#request.read(names);
      });
      this.#batch = { names, objects };
    }
    const index = this.#batch.names.push(name) - 1;
    const object = this.#batch.objects.then((objects) => objects[index]);
    this.#objects.set(name, object);
    return object;
  }
}

export function isBinary(text = ''): boolean {
  return text.includes('\0');
}

/** Bytes that are not UTF-8 are read as Latin-1, which keeps them apart. */
function textOf(blob: Buffer): string {
  if (blob.length > LARGEST_TEXT) return '\0';
  const text = new TextDecoder().decode(blob);
  return (text.includes('\ufffd') ? blob.toString('latin1') : text).replaceAll('\r\n', '\n');
}
