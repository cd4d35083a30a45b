import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Workspace } from '../../src/workspace/workspace.ts';
import { createRepo, tempDir, writeFiles } from '../support/repo.ts';

test('a workspace whose base has moved still shows every stray file', async () => {
  const repo = createRepo({ 'same/a': '', 'loses/a': '', 'loses/b': '', 'goes/a': '' });
  const moved = repo.commit({ 'loses/b': null, 'goes/a': null, 'same/new/a': '' });
  vi.stubEnv('AGY_GATE_HOME', tempDir());
  // Only folders whose change times are some seconds old are remembered.
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => void vi.useRealTimers());
  const conventions = { settings: [], exclude: '', attributes: '' };
  const origin = { root: repo.root, commonDir: join(repo.root, '.git'), conventions };
  const workspace = new Workspace('job', { origin, setup: [] });
  onTestFinished(() => workspace.close());
  await workspace.reset(repo.git('rev-parse', `${repo.base}^{tree}`));
  await workspace.snapshot();
  workspace.release(1);

  const next = new Workspace('next', { origin, setup: [] });
  onTestFinished(() => next.close());
  expect(await next.reset(repo.git('rev-parse', `${moved}^{tree}`))).toBe(true);
  expect([readdirSync(next.root), (await next.snapshot()).untracked]).toEqual([['loses', 'same'], []]);
  const strays = ['goes/a', 'loses/b', 'same/new/b'];
  writeFiles(next.root, Object.fromEntries(strays.map((path) => [path, ''])));
  expect((await next.snapshot()).changes.map(({ path }) => path)).toEqual(strays);
});

test.runIf(process.platform === 'linux').each([
  ['a stray file is cleared away', 'open("folder/stray", "w")', true],
  ['an extended attribute makes the next job start cold', 'import os; os.setxattr("folder", "user.note", b"x")', false],
])('%s', async (_, script, isWarm) => {
  const repo = createRepo({ 'folder/a': '' });
  const tree = repo.git('rev-parse', 'HEAD^{tree}');
  vi.stubEnv('AGY_GATE_HOME', tempDir());
  const conventions = { settings: [], exclude: '', attributes: '' };
  const origin = { root: repo.root, commonDir: join(repo.root, '.git'), conventions };
  const workspace = new Workspace('job', { origin, setup: [] });
  onTestFinished(() => workspace.close());
  await workspace.reset(tree);
  execFileSync('python3', ['-c', script], { cwd: workspace.root });
  expect(await workspace.reset(tree)).toBe(isWarm);
});
