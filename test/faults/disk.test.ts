import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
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
