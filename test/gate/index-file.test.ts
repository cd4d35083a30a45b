import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Git } from '../../base/git/git.ts';
import { indexInfo } from '../../base/git/objects.ts';
import { IndexFile } from '../../gate/snapshot/index-file.ts';
import { createRepo } from '../support/repo.ts';

// Around '/' in byte order, beyond ASCII, not UTF-8, and too long for the length field.
const name = fc.constantFrom('a', 'a-b', 'a.b', 'a0', 'é', '\uffee', '😀', '\udcff', 'n'.repeat(4100));
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const entryNumber = (number: number) => ({ mode: '100644', oid: String(number + 1).padStart(40, '0') });

async function indexOf(paths: string[], version: number) {
  const { root } = createRepo({});
  const git = new Git(root);
  const input = indexInfo(paths.map((each, number) => [each, entryNumber(number)]));
  await git.run(['update-index', '-z', '--index-info'], { input });
  await git.run(['update-index', `--index-version=${version}`]);
  return { data: readFileSync(join(root, '.git/index')), listed: await git.fields(['ls-files', '-z']) };
}

test('finds what git lists, in each version of the format', async () => {
  const paths = fc.uniqueArray(path, { minLength: 1, maxLength: 25, size: 'max' });
  const property = fc.asyncProperty(paths, path, fc.constantFrom(2, 4), async (written, other, version) => {
    const { data, listed } = await indexOf(written, version);
    const index = new IndexFile(data, 20);
    const filesBelow = (folder: string): string[] => {
      const { files, folders } = index.childrenOf(folder);
      const within = (child: string) => (folder ? `${folder}/${child}` : child);
      return [...[...files].map(within), ...[...folders].map(within).flatMap(filesBelow)];
    };
    expect(filesBelow('').sort()).toEqual(listed.toSorted());
    for (const each of [...written, other]) {
      expect(index.entry(each)).toEqual(listed.includes(each) ? entryNumber(written.indexOf(each)) : undefined);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test('refuses an index that is out of order or cut short', async () => {
  const { data } = await indexOf(['first', 'later'], 2);
  expect(IndexFile.parse(data, 20)?.entry('later')).toEqual(entryNumber(1));
  const disordered = Buffer.from(data.toString('latin1').replace('later', 'after'), 'latin1');
  expect(IndexFile.parse(disordered, 20)).toBeUndefined();
  for (let length = 0; length < data.indexOf('later') + 20; length++) {
    expect(IndexFile.parse(data.subarray(0, length), 20)).toBeUndefined();
  }
});
