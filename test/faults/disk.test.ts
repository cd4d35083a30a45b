import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { Claim } from '../../src/state/claim.ts';
import { BIN } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { tempDir } from '../support/repo.ts';

test('a record that only half fits on the disk does not replace the whole one', async () => {
  const { json, options, repo, run } = project([writes({ 'a.txt': 'new\n' })]);
  const { job } = await run('--verify', 'seq 10000');
  const limited = ['-c', 'ulimit -f 16; exec "$@"', 'sh', process.execPath, BIN, 'apply', job];
  await execa('sh', limited, options);
  expect([repo.read('a.txt'), (await json('diff', job)).reasons]).toEqual(['new\n', []]);
});

test('a claim is freed even when nothing more can be written', () => {
  const folder = tempDir();
  const claim = Claim.take(folder);
  const full = vi.spyOn(fs, 'symlinkSync').mockImplementationOnce(() => {
    throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
  });
  syncBuiltinESMExports();
  claim.release();
  expect([full.mock.results[0].type, Claim.isHeld(folder)]).toEqual(['throw', false]);
});

// git itself reads a cut index without complaint.
test.each([0, 0.3, 0.5, 0.9])("a job resumes when %d of its workspace's index is left", async (share) => {
  const files = Object.fromEntries([...'abcdef'].map((name) => [`${name}.txt`, 'old\n']));
  const { agy, json, run } = project([{ ...writes({ 'a.txt': 'new\n' }), fail: 'crash' }], files);
  const { job, worktree } = await run('--verify', 'grep new a.txt && test $(git grep -l old | wc -l) = 5');
  const index = join(worktree, '../../index');
  fs.truncateSync(index, Math.floor(fs.statSync(index).size * share));
  agy.script({ turns: [{ envelope: { files_changed: [{ path: 'a.txt', change: 'modified' }] } }] });
  expect(await json('resume', job)).toMatchObject({ reasons: [], attempts: { length: 2 } });
});
