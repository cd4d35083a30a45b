import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { Lock } from '../../src/state/lock.ts';
import { BIN } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { tempDir } from '../support/repo.ts';
import { noSandbox } from '../support/sandbox.ts';

test('a record that only half fits on the disk does not replace the whole one', async () => {
  const { json, options, repo, run } = project([writes({ 'a.txt': 'new\n' })]);
  const { job } = await run('--verify', 'seq 10000');
  const limited = ['-c', 'ulimit -f 16; exec "$@"', 'sh', process.execPath, BIN, 'apply', job];
  await execa('sh', limited, options);
  expect([repo.read('a.txt'), (await json('diff', job)).reasons]).toEqual(['new\n', []]);
});

test('a lock is freed even when nothing more can be written', () => {
  const folder = tempDir();
  const lock = Lock.take(folder);
  const full = vi.spyOn(fs, 'symlinkSync').mockImplementationOnce(() => {
    throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
  });
  syncBuiltinESMExports();
  lock.release();
  expect([full.mock.results[0].type, Lock.isTaken(folder)]).toEqual(['throw', false]);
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

// The state folder is a small file system of its own, which exists only inside this one bubblewrap.
test.skipIf(noSandbox || process.platform !== 'linux').each(['gc', 'true'])(
  'after a verifier fills the state disk, `%s` and resume work',
  async (command) => {
    const { options, runArgs } = project([writes({ 'a.txt': 'new\n' })], { 'a.txt': 'old\n', '.gitignore': 'junk\n' });
    const verify = 'grep -q old a.txt || test -z "$FILL" || ! cat /dev/zero > junk';
    const script = `gate() { "$NODE" "$BIN" "$@" --json; }; FILL=1 gate "$@"; ${command === 'gc' ? 'gate gc' : 'echo {}'}
    gate resume "$(ls "$AGY_GATE_HOME/jobs")"`;
    const disk = ['--dev-bind', '/', '/', '--size', `${16 * 2 ** 20}`, '--tmpfs', options.env.AGY_GATE_HOME];
    const args = [...runArgs(['--verify', verify]), '--sandbox', 'off'];
    const env = { ...options.env, NODE: process.execPath, BIN };
    const { stdout } = await execa('bwrap', [...disk, 'sh', '-c', script, 'sh', ...args], {
      ...options,
      env,
      reject: false,
    });
    const [filled, collected, resumed] = stdout.split('\n').map((line) => JSON.parse(line));
    expect([filled.exit, resumed.reasons]).toEqual([1, []]);
    if (command === 'gc') expect(collected).toMatchObject({ exit: 0, removed: [], workspaces: [{}] });
  },
);
