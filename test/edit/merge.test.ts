import { spawnSync } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { together } from '../../base/batched.ts';
import { Git } from '../../base/git/git.ts';
import { Hasher } from '../../gate/snapshot/hasher.ts';
import { fingerprints, SavedMeanwhile, Swap } from '../../src/edit/apply/swap.ts';
import { Blobs } from '../../src/edit/merge/blobs.ts';
import { threeWay } from '../../src/edit/merge/file.ts';
import { createRepo, tempDir, writeFiles } from '../support/repo.ts';

// Few different lines, so that a change can often be lined up in more than one way.
const line = fc.constantFrom(
  'a\n',
  'b\n',
  '}\n',
  '\n',
  '  c\n',
  'd\r\n',
  '@@ -1 +1 @@\n',
  'diff --git a/0 b/0\n',
  '\\\n',
);
const edits = fc.array(fc.tuple(fc.nat(24), fc.nat(2), fc.array(line, { maxLength: 3 })), {
  minLength: 1,
  maxLength: 2,
});
const versions = fc
  .tuple(fc.array(line, { maxLength: 24, size: 'max' }), edits, edits, fc.nat(7))
  .map(([lines, mine, theirs, unended]) =>
    [mine, [], theirs].map((each, side) => {
      const text = each.reduce((all, [at, gone, added]) => all.toSpliced(at, gone, ...added), lines).join('');
      return unended === side ? text.slice(0, -1) : text;
    }),
  );

test('files that are merged together come out as git merges each alone', async () => {
  const [blobs, folder] = [new Blobs(new Git(createRepo().root)), tempDir()];
  const cases = fc.sample(versions, { numRuns: 60, seed: 1 });
  const merged = await together(cases, async (texts) => {
    const entry = async (side: number) => ({ mode: '100644', oid: await blobs.store(Buffer.from(texts[side] ?? '')) });
    const [mine, ancestor, theirs] = await Promise.all([entry(0), entry(1), entry(2)]);
    const result = await threeWay(blobs, { mine, ancestor, theirs });
    return result && String(await blobs.read(result.oid));
  });
  const byGit = cases.map((texts) => {
    writeFiles(folder, Object.fromEntries(texts.entries()));
    const { status, stdout } = spawnSync('git', ['merge-file', '--stdout', '0', '1', '2'], { cwd: folder });
    return status === 0 ? String(stdout) : undefined;
  });
  expect(merged).toEqual(byGit);
  expect(new Set(byGit.map((text) => typeof text)).size).toBe(2);
});

test('a save by rename that comes while the file is read for the last time is kept', () => {
  const [root, scratch] = [tempDir(), tempDir()];
  writeFiles(root, { 'a.txt': 'old' });
  writeFiles(scratch, { 'new/a.txt': 'job' });
  const swap = new Swap(root, scratch, new Map([['a.txt', fingerprints(root)('a.txt')]]));
  const { entry } = Hasher.prototype;
  const editor = vi.spyOn(Hasher.prototype, 'entry').mockImplementation(function (this: Hasher, path, stats) {
    const read = entry.call(this, path, stats);
    if (path !== 'a.txt') return read;
    writeFileSync(join(root, 'draft'), 'saved');
    renameSync(join(root, 'draft'), join(root, path));
    return read;
  });
  onTestFinished(() => editor.mockRestore());
  expect(() => swap.run([{ path: 'a.txt', after: { mode: '100644', oid: '' } }])).toThrow(SavedMeanwhile);
  expect(readFileSync(join(root, 'a.txt'), 'utf8')).toBe('saved');
});
