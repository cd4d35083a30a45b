import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BIN } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';

test('a record that only half fits on the disk does not replace the whole one', async () => {
  const { json, options, repo, run } = project([writes({ 'a.txt': 'new\n' })]);
  const { job } = await run('--verify', 'seq 10000');
  const limited = ['-c', 'ulimit -f 16; exec "$@"', 'sh', process.execPath, BIN, 'apply', job];
  await execa('sh', limited, options);
  expect([repo.read('a.txt'), (await json('diff', job)).reasons]).toEqual(['new\n', []]);
});
