import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { removeTree } from '../../base/files.ts';
import { project, writes } from '../support/job.ts';
import { reached } from '../support/supervisor.ts';

const NEW = writes({ 'a.txt': 'new\n' });
const andThen = (command: string) => ({ steps: [...NEW.steps, { shell: command, force: true }] });

test.each([
  ['line endings', 'text', String.raw`printf '$Id$\r\n' > b.txt`, String.raw`grep -q $'\r' b.txt`, 14],
  ['an ident', 'ident', `echo '$Id: smuggled $' > b.txt`, 'grep -q smuggled b.txt', 10],
])('%s that git would not store cannot make the verifiers pass', async (_, attribute, edit, verify, exit) => {
  const { run } = project([andThen(edit)], { '.gitattributes': `b.txt ${attribute}`, 'b.txt': '$Id$\n' });
  expect((await run('--verify', verify, '--repairs', '0')).exit).toBe(exit);
});

test("a folder's permissions do not reach the next job", async () => {
  const { run } = project([NEW], { 'src/b.txt': '' });
  await run('--verify', 'chmod 500 src');
  expect((await run('--verify', 'ls -ld src | grep ^drwx', '--repairs', '0')).exit).toBe(0);
});

test("a job whose worktree was deleted does not take up another job's files", async () => {
  const { agy, json, run } = project([{ ...NEW, fail: 'crash' }]);
  const { job, worktree } = await run();
  agy.script({ turns: [writes({ 'other.txt': 'other\n' })] });
  await run();
  removeTree(dirname(dirname(worktree)));
  agy.script({ turns: [{ envelope: { files_changed: [{ path: 'a.txt', change: 'modified' }] } }] });
  expect(await json('resume', job)).toMatchObject({ exit: 0, attempts: { length: 2 } });
});

test('an answer with absolute paths still passes when its verification is resumed later', async () => {
  const { agy, json, options, run } = project([{ ...NEW, fail: 'crash' }]);
  options.env.PAUSE = '300';
  const { job, worktree } = await run('--verify', 'grep -q old a.txt || sleep $PAUSE', '--repairs', '0');
  agy.script({ turns: [{ envelope: { files_changed: [{ path: `${worktree}/a.txt`, change: 'modified' }] } }] });
  await json('resume', job, '--background');
  await reached(agy, job, 'verifying: ');
  await json('cancel', job);
  agy.script({ turns: [{ fail: 'crash' }] });
  await run();
  options.env.PAUSE = '0';
  expect((await json('resume', job)).reasons).toEqual([]);
});

// root may write anywhere.
test.skipIf(process.getuid?.() === 0)('work in a folder that the worker made read-only is still judged', async () => {
  const { run } = project([andThen('chmod 555 .')]);
  expect((await run('--verify', 'grep new a.txt')).reasons).toEqual([]);
});

test.each(['git diff --check', '! git grep -q bad', '! git ls-files -z | xargs -0 grep -q bad'])(
  '`%s` sees a new file, and no longer once it is gone',
  async (verify) => {
    const repair = { steps: [{ delete: ':[new].txt' }, ...NEW.steps] };
    const { run } = project([writes({ ':[new].txt': 'bad \n' }), repair]);
    const { attempts } = await run('--verify', verify, '--verify', 'test "$(git ls-files)" = a.txt');
    expect(attempts).toMatchObject([{ exit: 14, verifiers: { length: 1 } }, { exit: 0 }]);
    expect(attempts[0].reasons.at(-1).code).toBe('base_passes');
  },
);
