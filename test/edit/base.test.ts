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
