import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfPresent } from '../../../base/files.ts';
import type { Change } from '../../../base/git/change.ts';
import { onDisk } from '../../../base/git/path-bytes.ts';
import type { Reason } from '../../../base/outcome.ts';
import type { Checkout } from '../../../gate/snapshot/checkout.ts';

const ENDINGS = [
  (text: string): string => text.replace(/\r?\n/g, '\r\n'),
  (text: string): string => text.replaceAll('\r\n', '\n'),
];

/**
 * Writes the new files to `scratch/new`. The merge was made on files as git stores them, so this gives a conflict
 * for each file of the user's that holds more than that, as when a filter strips a notebook's output. A file that
 * differs only in its line endings keeps them.
 */
export async function prepareFiles(checkout: Checkout, writes: Change[], scratch: string): Promise<Reason[]> {
  const [fresh, stored] = [join(scratch, 'new'), join(scratch, 'stored')];
  const replaced = writes.filter(({ path, before }) => before && lstatIfPresent(onDisk(checkout.root, path))?.isFile());
  await checkout.write(writes, fresh);
  await checkout.write(
    replaced.map(({ path, before }) => ({ path, after: before })),
    stored,
  );
  return replaced.flatMap(({ path }) => {
    if (!lstatIfPresent(onDisk(stored, path))?.isFile()) return [];
    const [actual, expected] = [readFileSync(onDisk(checkout.root, path)), readFileSync(onDisk(stored, path))];
    if (actual.equals(expected)) return [];
    const convert = ENDINGS.find((ending) => ending(expected.toString('latin1')) === actual.toString('latin1'));
    if (!convert)
      return { code: 'conflict', path, message: 'holds content that git does not store, which would be lost' };
    const file = onDisk(fresh, path);
    if (lstatIfPresent(file)?.isFile()) writeFileSync(file, convert(readFileSync(file, 'latin1')), 'latin1');
    return [];
  });
}
