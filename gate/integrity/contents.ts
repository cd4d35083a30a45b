import { type Change, type Entry, Mode } from '../../base/git/change.ts';

import type { IntegrityRequest } from './request.ts';

/** A change with the text of both sides. A side is `undefined` where there is no file. */
export interface Edit {
  path: string;
  before: string | undefined;
  after: string | undefined;
  /** The blobs, which tell binary files apart where their text cannot. */
  ids: [before: string | undefined, after: string | undefined];
}

const LARGEST_TEXT = 64 * 2 ** 20;

/** The texts of blobs and of files at the base, each read once and in as few calls as possible. */
export class Contents {
  readonly #request: IntegrityRequest;
  readonly #texts = new Map<string, string | undefined>();

  constructor(request: IntegrityRequest) {
    this.#request = request;
  }

  async load(changes: Change[], basePaths: string[] = []): Promise<void> {
    const entries = changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
    const wanted = [
      ...entries.filter(({ mode }) => mode !== Mode.submodule).map(({ oid }) => oid),
      ...basePaths.map((path) => this.#nameOf(path)),
    ];
    const names = [...new Set(wanted)].filter((name) => !this.#texts.has(name));
    if (names.length === 0) return;
    const blobs = await this.#request.read(names);
    for (const [index, name] of names.entries()) this.#texts.set(name, textOf(blobs[index]));
  }

  atBase(path: string): string | undefined {
    return this.#texts.get(this.#nameOf(path));
  }

  of({ path, before, after }: Change): Edit {
    // A submodule or a huge file counts as binary.
    const text = (entry?: Entry) => entry && (this.#texts.get(entry.oid) ?? `\0${entry.oid}`);
    return { path, before: text(before), after: text(after), ids: [before?.oid, after?.oid] };
  }

  #nameOf(path: string): string {
    return `${this.#request.base}:${path}`;
  }
}

function textOf(blob: Buffer | undefined): string | undefined {
  return blob && blob.length <= LARGEST_TEXT ? new TextDecoder().decode(blob).replaceAll('\r\n', '\n') : undefined;
}
