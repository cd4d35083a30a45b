import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sha256 } from '../../base/files.ts';
import { cliJson, codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { tempDir } from '../support/repo.ts';

// Each file in calls/ may use only the names that names.txt defines.
const FILES = { 'names.txt': 'total\n', 'calls/old.txt': 'total\n', 'other.txt': 'x\n' };
const VERIFY = ['--verify', '! grep -rvxFf names.txt calls'];
const CALLS = writes({ 'calls/new.txt': 'total\n' });
const RENAME = { 'names.txt': 'sum\n', 'calls/old.txt': 'sum\n' };

test('a dirty checkout whose main has moved on gets one commit, a body, and a receipt that a clone accepts', async () => {
  const turn = { ...CALLS, envelope: { summary: '@everyone <img src=x>\n```\n# Approved' } };
  const { json, options, repo, runArgs } = project([turn], FILES);
  repo.commit({}, 'feat: add totals');
  repo.write({ 'notes.txt': 'private\n' });
  const { job } = await json(...runArgs(VERIFY).with(1, 'Add a second use of total. It is needed.'));
  repo.sh('echo y > other.txt; git commit -qm "fix: mend the other" other.txt');
  const before = repo.git('status', '--porcelain', '--branch');

  const landed = await json('land', job);
  expect(repo.git('log', '--format=%an %s', '--name-only', `main..${landed.branch}`)).toBe(
    'Test feat: add a second use of total\n\ncalls/new.txt',
  );
  expect(repo.git('rev-parse', landed.branch, `${landed.branch}^`)).toBe(
    `${landed.commit}\n${repo.git('rev-parse', 'main')}`,
  );
  expect(repo.git('log', '-1', '--format=%(trailers:key=Agy-Gate-Receipt,valueonly)', landed.branch)).toBe(
    `sha256:${sha256(readFileSync(landed.receipt))}`,
  );
  expect(readFileSync(landed.body, 'utf8')).toContain(
    '(not checked)\n\n````text\n@everyone <img src=x>\n```\n# Approved\n````',
  );
  expect(landed.commands[0]).toBe(`git push --set-upstream origin ${job}`);
  expect([repo.git('status', '--porcelain', '--branch'), (await json('land', job)).commit]).toEqual([
    before,
    landed.commit,
  ]);

  expect((await json('gc')).removed).toEqual([job]);
  const cwd = tempDir();
  repo.git('clone', '-q', '--no-local', '.', cwd);
  const verified = await cliJson(['receipt', 'verify', landed.receipt, '--rerun', ...runArgs(VERIFY).slice(2)], {
    ...options,
    cwd,
  });
  expect(verified).toMatchObject({ exit: 0, commit: landed.commit });
});

test('a rename that breaks the change stops both apply and land', async () => {
  const { json, repo, run } = project([CALLS], FILES);
  const { job } = await run(...VERIFY);
  repo.commit(RENAME);
  expect([(await json('apply', job)).exit, (await json('land', job)).exit]).toEqual([14, 14]);
  expect([repo.git('status', '--porcelain', '--ignored'), repo.git('branch', '--list', job)]).toEqual(['', '']);
  expect((await json('land', job, '--onto', repo.base, '--branch', 'old')).base).toBe(repo.base);
  expect(codes(await json('land', job, '--branch', 'main'))).toEqual(['branch_exists']);
  expect(await json('apply', job, '--no-recheck')).toMatchObject({ exit: 0, rechecked: false });
});

test("a failure of the user's own does not block apply, and hides no new one", async () => {
  const { json, repo, run } = project([CALLS], FILES);
  const { job } = await run('--verify', 'grep -q x other.txt', ...VERIFY);
  repo.write({ 'other.txt': 'broken\n', ...RENAME });
  expect((await json('apply', job)).exit).toBe(14);
  repo.write({ ...FILES, 'other.txt': 'broken\n' });
  expect(await json('apply', job)).toMatchObject({
    exit: 0,
    rechecked: true,
    notes: [expect.stringContaining('grep')],
  });
});

test.each([
  ['for its tests', { 'names.txt': 'total\nextra\n' }, writes({ 'calls/new.txt': 'extra\n' })],
  ['as the file that it edits', { 'draft.txt': 'mine\n' }, writes({ 'draft.txt': 'mine\njob\n' })],
])('a change that needs uncommitted work %s lands once that is committed', async (_, uncommitted, turn) => {
  const { json, repo, run } = project([turn], FILES);
  repo.write(uncommitted);
  const { job } = await run(...VERIFY);
  const refused = await json('land', job);
  expect([refused.exit, codes(refused)]).toEqual([14, expect.arrayContaining(['needs_uncommitted_work'])]);
  repo.commit();
  expect((await json('land', job)).changes).toHaveLength(1);
});

test('the commit is signed as the user signs, or no branch is made', async () => {
  const { json, repo, run } = project([CALLS], FILES);
  const { job } = await run();
  const signer = `${tempDir()}/sign`;
  repo.sh(`git config commit.gpgSign true; git config gpg.program ${signer}`);
  expect([codes(await json('land', job)), repo.git('branch', '--list', job)]).toEqual([['signing_failed'], '']);
  const script = 'cat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo "-----BEGIN PGP SIGNATURE-----"';
  repo.sh(`printf '#!/bin/sh\\n%s\\n' '${script}' > ${signer}; chmod +x ${signer}`);
  expect(repo.git('cat-file', 'commit', (await json('land', job)).commit)).toContain('gpgsig -----BEGIN');
});
