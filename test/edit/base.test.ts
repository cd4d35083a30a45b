import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { project, writes } from '../support/job.ts';

test.each([
  ['a private skip-worktree file', 'git update-index --skip-worktree a.txt; echo secret > a.txt'],
  ['a virtual environment that is not ignored', 'mkdir env; touch env/pyvenv.cfg env/python'],
  ['a file system without modes', 'git config core.fileMode false; chmod +x a.txt'],
  ['a file system without links', 'git config core.symlinks false; rm link; git checkout link'],
])('%s adds nothing to the base', async (_, script) => {
  const { repo, run } = project([writes({ 'b.txt': 'new\n' })]);
  repo.sh('ln -s a.txt link');
  const head = repo.commit();
  repo.sh(script);
  expect(await run()).toMatchObject({ exit: 0, base: head });
});

test('a large checkout is seen as it is, whatever was listed for an earlier job', async () => {
  const names = Array.from({ length: 1800 }, (_, number) => `many/${String(number).padStart(240, '0')}`);
  const files = { ...Object.fromEntries(names.map((name) => [name, ''])), '.gitignore': '', 'a/x': '', 'b/x': '' };
  const { agy, repo, run } = project([writes({ new: '' })], files);
  const baseOutsideMany = async () =>
    repo.git('ls-tree', '-r', '--name-only', (await run()).base, 'a', 'b').split('\n');
  repo.write({ 'b/draft': '' });
  await setTimeout(2100);
  expect(await baseOutsideMany()).toEqual(['a/x', 'b/draft', 'b/x']);
  expect(readdirSync(join(agy.env.AGY_GATE_HOME, 'cache/listings'))).toHaveLength(1);
  repo.write({ 'a/later': '', '.gitignore': 'draft' });
  expect(await baseOutsideMany()).toEqual(['a/later', 'a/x', 'b/x']);
  repo.sh('git rm --cached b/x; git commit -m Untrack');
  expect(await baseOutsideMany()).toEqual(['a/later', 'a/x', 'b/x']);
});
