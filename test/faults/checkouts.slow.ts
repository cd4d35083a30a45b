import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, writes } from '../support/job.ts';
import { createRepo, tempDir, writeFiles } from '../support/repo.ts';
import { lines } from './world.ts';

const FILES = { 'src/a.txt': lines('1', '6'), 'far/b.txt': 'b\n' };
const EDIT = writes({ 'src/a.txt': lines('job', '6') });

test.each([
  ['a SHA-256 repository', 'git clone -q . "$TO"', '\n', ['--object-format=sha256']],
  ['a shallow clone', 'git clone -q --depth 1 "file://$PWD" "$TO"', '\n'],
  ['a sparse checkout', 'git clone -q . "$TO"; git -C "$TO" sparse-checkout set --sparse-index src', '\n'],
  ['a checkout with core.autocrlf', 'git clone -q -c core.autocrlf=true . "$TO"', '\r\n'],
  ['a linked worktree', 'git worktree add -q -b side "$TO"', '\n'],
])('a job runs, applies and is discarded in %s', async (_, make, newline, flags?: string[]) => {
  const [source, root] = [createRepo(FILES, flags), tempDir()];
  source.commit();
  source.sh(`TO=${root}; ${make}`);
  const { json, options, run } = project([EDIT]);
  options.cwd = root;
  const { job, attempts } = await run('--verify', 'grep job src/a.txt && grep b far/b.txt');
  expect(attempts).toMatchObject([{ verdict: 'passed', changes: [{ path: 'src/a.txt' }] }]);
  writeFiles(root, { 'src/a.txt': lines('1', 'user').replaceAll('\n', newline) });
  expect((await json('apply', job)).reasons).toEqual([]);
  expect(readFileSync(join(root, 'src/a.txt'), 'utf8')).toBe(lines('job', 'user').replaceAll('\n', newline));
  expect((await json('discard', job)).notes).toEqual([]);
  expect(source.git('-C', root, 'status', '--porcelain', '--ignored')).toBe(' M src/a.txt');
});

test.each([
  ['deletes', { delete: 'far/b.txt' }],
  ['edits', { write: { 'far/b.txt': 'job\n' } }],
])('a job that %s a file outside the sparse checkout is applied only once that is widened', async (_, step) => {
  const { json, repo, run } = project([{ steps: [...EDIT.steps, step] }], FILES);
  repo.git('sparse-checkout', 'set', 'src');
  const { job, tree } = await run();
  expect((await json('apply', job)).reasons.slice(1)).toMatchObject([
    { path: 'far/b.txt', message: expect.stringContaining('git sparse-checkout add') },
  ]);
  repo.git('sparse-checkout', 'add', 'far');
  await json('apply', job);
  expect(repo.sh('git add -A; git write-tree')).toBe(tree);
});

test('a partial clone that lacks files of the base names the command that fetches them', async () => {
  const [source, root] = [createRepo(FILES), tempDir()];
  source.sh(`git config uploadpack.allowFilter true; git clone -q --filter=blob:none --sparse "file://$PWD" ${root}`);
  const { json, options, run } = project([EDIT]);
  options.cwd = root;
  const { job, exit, reasons } = await run();
  expect([exit, reasons[0].code]).toEqual([2, 'objects_missing']);
  source.sh(`cd ${root}; ${reasons[0].message.split('`')[1]}`);
  expect((await json('resume', job)).exit).toBe(0);
});
