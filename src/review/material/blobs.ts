import { isUtf8 } from 'node:buffer';
import type { Git } from '../../../base/git/git.ts';
import { readObjects } from '../../../base/git/objects.ts';
import { prerequisiteError } from '../../../base/outcome.ts';

export const FILE_LIMIT_BYTES = 16 * 2 ** 20;
const BATCH_BYTES = 32 * 2 ** 20;

/** Why a blob gave no text. `has_nul` is for one that is text but for its NUL bytes. */
export type Unreadable = 'missing' | 'binary' | 'has_nul' | 'too_large';

/** Reads blobs in batches of bounded size. A name is an object id or `tree:path`. */
export async function* readBlobs(git: Git, names: string[]): AsyncGenerator<[index: number, Buffer | Unreadable]> {
  if (names.length === 0) return;
  const answers = (await git.text(['cat-file', '--batch-check'], { input: `${names.join('\n')}\n` })).split('\n');
  let batch: { index: number; oid: string }[] = [];
  let batchSize = 0;
  for (const [index, answer] of answers.entries()) {
    const [, oid, size] = /^(\w+) blob (\d+)$/.exec(answer) ?? [];
    if (!oid || Number(size) > FILE_LIMIT_BYTES) {
      yield [index, oid ? 'too_large' : 'missing'];
    } else {
      batch.push({ index, oid });
      batchSize += Number(size);
    }
    if (batch.length === 0 || (batchSize < BATCH_BYTES && index < answers.length - 1)) continue;
    const contents = await readObjects(
      git,
      batch.map((blob) => blob.oid),
    );
    for (const [at, blob] of batch.entries()) {
      const content = contents[at];
      yield [blob.index, content ? asText(content) : 'missing'];
    }
    [batch, batchSize] = [[], 0];
  }
}

function asText(content: Buffer): Buffer | Unreadable {
  const start = content.subarray(0, 8000);
  if (!start.includes(0)) return content;
  const isUtf16 = /^(?:\xff\xfe|\xfe\xff)/.test(start.toString('latin1', 0, 2));
  const hasFew = start.filter((byte) => byte === 0).length < start.length / 50 && isUtf8(content);
  return isUtf16 || hasFew || start.toString('latin1', 0, 3) === '#!/' ? 'has_nul' : 'binary';
}

/** Those of the paths that are text files in a tree. The paths may come from a model. */
export async function readTexts(git: Git, tree: string, paths: string[]): Promise<Map<string, string>> {
  const plain = paths.filter((path) => !/[\0\r\n]|^\.{0,2}\//.test(path));
  const texts = new Map<string, string>();
  for await (const [index, content] of readBlobs(
    git,
    plain.map((path) => `${tree}:${path}`),
  )) {
    if (typeof content !== 'string') texts.set(plain[index] ?? '', new TextDecoder().decode(content));
  }
  return texts;
}

/** The files of a tree that hold any of the words. */
export async function filesMentioning(git: Git, tree: string, words: string[]): Promise<string[]> {
  if (words.length === 0) return [];
  const patterns = words.flatMap((word) => ['-e', word]);
  const args = ['grep', '-lzFw', '--text', '--no-textconv', '--no-recurse-submodules', ...patterns, tree];
  return (await git.fields(args, { answers: [1] })).map((name) => name.slice(tree.length + 1));
}

export function missingObject(path: string): Error {
  const fix = 'In a partial clone, check that revision out once, or run `git fetch --refetch --no-filter`.';
  return prerequisiteError('object_missing', `The repository lacks the content of ${path}. ${fix}`);
}
