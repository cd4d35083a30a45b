import { expect, test } from 'vitest';
import { sha256 } from '../../../base/files.ts';
import { type Change, Mode } from '../../../base/git/change.ts';
import { Globs } from '../../../base/globs.ts';
import { checkIntegrity } from '../../../gate/integrity/index.ts';

export type Texts = Record<string, string | Buffer | null>;

export interface Options {
  verify?: string[];
  protect?: string[];
  unprotect?: string[];
  /** Paths that are links in the candidate. */
  links?: string[];
  /** The repository has lost its objects. */
  unreadable?: boolean;
}

/** Judges `edits` to `base`, where `null` deletes a file. `reads` counts the git processes that it would cost. */
export async function judge(base: Texts, edits: Texts, options: Options = {}) {
  const blobs = new Map<string, Buffer>();
  const store = (content: Texts[string] | undefined, mode: string) => {
    if (content === null || content === undefined) return undefined;
    blobs.set(sha256(content), Buffer.from(content));
    return { mode, oid: sha256(content) };
  };
  for (const [path, content] of Object.entries(base))
    if (content !== null) blobs.set(`base:${path}`, Buffer.from(content));
  for (const path of Object.keys(base)) {
    path.split('/').forEach((name, depth, parts) => {
      const folder = `base:${parts.slice(0, depth).join('/')}`;
      const entry = `${depth < parts.length - 1 ? '40000' : Mode.file} ${name}\0id`;
      if (!blobs.get(folder)?.includes(entry)) blobs.set(folder, Buffer.from((blobs.get(folder) ?? '') + entry));
    });
  }
  const changes: Change[] = Object.entries(edits).map(([path, content]) => ({
    path,
    before: store(base[path], Mode.file),
    after: store(content, options.links?.includes(path) ? Mode.link : Mode.file),
  }));
  let reads = 0;
  const result = await checkIntegrity({
    changes,
    base: 'base',
    verify: options.verify ?? ['true'],
    protect: new Globs(options.protect ?? []),
    unprotect: new Globs(options.unprotect ?? []),
    naming: async (texts) => Object.keys(base).filter((path) => texts.some((text) => base[path]?.includes(text))),
    read: async (names) => {
      reads++;
      return names.map((name) => (options.unreadable ? undefined : blobs.get(name)));
    },
  });
  return { ...result, reads };
}

/** What should happen, the candidate's files, and the code of the hold, or `PASSES`. */
export type Row = [name: string, edits: Texts, code: string | undefined, options?: Options];
export const PASSES = undefined;
export const [DELETED, DISABLED, CHANGED] = ['test_deleted', 'test_disabled', 'assertion_changed'];

export function table(base: Texts, rows: Row[], defaults: Options = {}) {
  test.each(rows)('%s', async (...[, edits, code, options]) => {
    const { holds } = await judge(base, edits, { ...defaults, ...options });
    if (code)
      expect(
        holds.map((hold) => hold.code),
        JSON.stringify(holds),
      ).toContain(code);
    else expect(holds).toEqual([]);
  });
}

/** Ways to edit one file. `swap` takes pairs of old and new text, and fails if the old is not there. */
export function editor(path: string, text: string) {
  const swap = (...pairs: string[]) => {
    let result = text;
    for (let index = 0; index < pairs.length; index += 2) {
      const [old = '', now = ''] = pairs.slice(index);
      if (!result.includes(old)) throw new Error(`${path} does not hold ${old}`);
      result = result.replace(old, () => now);
    }
    return { [path]: result };
  };
  return {
    base: { [path]: text },
    swap,
    append: (more: string) => ({ [path]: `${text}${more}\n` }),
    moveTo: (to: string, ...pairs: string[]) => ({ [path]: null, [to]: swap(...pairs)[path] ?? '' }),
  };
}
