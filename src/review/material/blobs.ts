import { isUtf8 } from 'node:buffer';
import type { Git } from '../../../base/git/git.ts';
import { readObjects } from '../../../base/git/objects.ts';
import { prerequisiteError } from '../../../base/outcome.ts';

/** Larger files are generated or are data, and are read only where they are themselves under review. */
export const LARGE_BYTES = 2 * 2 ** 20;
export const FILE_LIMIT_BYTES = 16 * 2 ** 20;
const BATCH_BYTES = 16 * 2 ** 20;
export const START_BYTES = 8000;

/** Why a blob gave no text. `has_nul` is for one that is text but for its NUL bytes. */
export type Unreadable = 'missing' | 'binary' | 'has_nul' | 'encrypted' | 'too_large';

/** Reads blobs in batches of bounded size. A name is an object id or `tree:path`. */
export async function* readBlobs(
  git: Git,
  names: string[],
  admits: (size: number, index: number) => boolean = () => true,
): AsyncGenerator<[index: number, Buffer | Unreadable]> {
  if (names.length === 0) return;
  const answers = (await git.text(['cat-file', '--batch-check'], { input: `${names.join('\n')}\n` })).split('\n');
  let batch: { index: number; oid: string }[] = [];
  let batchSize = 0;
  for (const [index, answer] of answers.entries()) {
    const [, oid, size] = /^(\w+) blob (\d+)$/.exec(answer) ?? [];
    if (!oid || Number(size) > FILE_LIMIT_BYTES || !admits(Number(size), index)) {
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

export async function startOfBlob(git: Git, oid: string): Promise<Buffer> {
  return (await git.run(['cat-file', 'blob', oid], { firstBytes: START_BYTES })).stdout;
}

/** Tells from its start whether a file that is too large to read is text at all. */
export function whyUnread(start: Buffer): Unreadable {
  const text = asText(start);
  return typeof text === 'string' ? text : 'too_large';
}

function asText(content: Buffer): Buffer | Unreadable {
  const start = content.subarray(0, START_BYTES);
  if (!start.includes(0)) return content;
  if (start.toString('latin1', 0, 10) === '\0GITCRYPT\0') return 'encrypted';
  const isUtf16 = /^(?:\xff\xfe|\xfe\xff)/.test(start.toString('latin1', 0, 2));
  const hasFew =
    start.filter((byte) => byte === 0).length < start.length / 50 &&
    isUtf8(content.subarray(0, content.lastIndexOf(10) + 1 || undefined));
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
  const fix = 'It may have been pruned since the review began. Start the review again.';
  return prerequisiteError('object_missing', `The repository lacks the content of ${path}. ${fix}`);
}
