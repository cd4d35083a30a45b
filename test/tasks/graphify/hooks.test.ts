import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { codes } from '../../support/cli.ts';
import { tempDir } from '../../support/repo.ts';
import { graphed } from './support.ts';

test('commits return during an update, and their requests become one more', async () => {
  const { task, json, repo, options, runs, hold } = graphed();
  const commit = () => execa('git', ['commit', '--allow-empty', '-m', 'More'], options);
  await task(['graphify', 'setup']);
  // In the foreground, so that each request is known to be queued. Only the first takes the queue.
  const queue = () => execa('sh', ['.git/agy-gate-graphify', 'post-merge'], options);
  writeFileSync(hold, '');
  await commit();
  await expect.poll(() => runs().length).toBe(1);
  repo.git('-c', 'core.hooksPath=/dev/null', 'commit', '--allow-empty', '-m', 'Later');
  await Promise.all([queue(), queue(), queue()]);
  expect(await json('graphify', 'status')).toMatchObject({ state: 'updating', pending: true });
  rmSync(hold);
  await expect.poll(() => runs().length).toBe(4);
  await expect.poll(async () => (await json('graphify', 'status')).state).toBe('fresh');
  expect([runs().length, (await json('list')).jobs.length]).toEqual([4, 1]);
}, 60_000);

test('merges, switches and rebases ask for an update; files and linked worktrees do not', async () => {
  const { task, repo, options } = graphed();
  await task(['graphify', 'setup']);
  const log = join(tempDir(), 'events');
  const launcher = '.git/agy-gate-graphify';
  repo.write({ [launcher]: repo.read(launcher).replace(/^exec .*/m, `echo "$1" >> ${log}`) });
  // Descriptor 3 is inherited by what the hooks start, so the pipe closes only when that has ended.
  const events = (script: string) => {
    writeFileSync(log, '');
    repo.sh(`( ${script} ) 3>&1 | cat`);
    return readFileSync(log, 'utf8');
  };
  const worktree = join(tempDir(), 'linked');
  expect(events('git switch -c side; git checkout notes.md')).toBe('');
  expect(events('touch b; git add b; git commit -m B')).toBe('post-commit\n');
  expect(events('git switch main')).toBe('post-checkout\n');
  expect(events('git merge side')).toBe('post-merge\n');
  expect(events('git rebase --force-rebase HEAD~')).toContain('post-rewrite\n');
  expect(events('GRAPHIFY_SKIP_HOOK=1 git commit --allow-empty -m C')).toBe('');
  expect(events(`git worktree add ${worktree}; git -C ${worktree} commit --allow-empty -m D`)).toBe('');
  options.cwd = worktree;
  expect(codes(await task(['graphify', 'setup']))).toEqual(['linked_worktree']);
});

test('existing hooks keep working, and uninstalling restores every byte and mode', async () => {
  const { task, json, repo } = graphed();
  const folder = join(repo.root, 'my hooks');
  mkdirSync(folder);
  repo.git('config', 'core.hooksPath', 'my hooks');
  const existing = {
    'post-commit': Buffer.from('#!/bin/sh -e\n# caf\xe9 $& \ntouch shell-ran\nexit 0', 'latin1'),
    'post-rewrite':
      "#!/usr/bin/env node\nconst fs = require('fs'); fs.writeFileSync('node-ran', fs.readFileSync(0));\n",
    'post-merge': '#!/bin/sh\necho switched off\n',
  };
  for (const [name, content] of Object.entries(existing)) writeFileSync(join(folder, name), content, { mode: 0o750 });
  chmodSync(join(folder, 'post-merge'), 0o644);
  const contents = () =>
    readdirSync(folder).map((name) => [
      name,
      statSync(join(folder, name)).mode,
      readFileSync(join(folder, name), 'hex'),
    ]);
  const before = contents();
  await task(['graphify', 'setup']);
  const installed = contents();
  await task(['graphify', 'setup']);
  expect(contents()).toEqual(installed);
  repo.sh('GRAPHIFY_SKIP_HOOK=1 git commit --amend -m Again');
  expect([repo.has('shell-ran'), repo.read('node-ran')]).toEqual([true, expect.stringContaining(repo.base)]);
  expect((await json('graphify', 'uninstall')).hooks).toHaveLength(4);
  expect([contents(), repo.has('.git/agy-gate-graphify')]).toEqual([before, false]);
});

test('a linked hook is named and left alone', async () => {
  const { task, repo } = graphed();
  symlinkSync('../../notes.md', join(repo.root, '.git/hooks/post-merge'));
  const result = await task(['graphify', 'setup']);
  expect([result.exit, codes(result), repo.read('notes.md')]).toEqual([4, ['hook_is_link'], 'Some notes.']);
});
