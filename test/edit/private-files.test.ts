import { expect, test } from 'vitest';
import { isCredentialFile } from '../../base/secrets/files.ts';
import { project, writes } from '../support/job.ts';
import { tempDir } from '../support/repo.ts';

test('no branch holds uncommitted work, and git never stores an untracked credential file', async () => {
  const { json, repo, run } = project([writes({ 'a.txt': 'new\n' }), writes({ 'b.txt': 'new\n' })]);
  repo.write({ '.env': 'TOKEN=hush\n', 'deploy/id_rsa': 'key\n', 'notes.txt': 'private\n', 'staged.pem': 'fixture\n' });
  repo.git('add', 'staged.pem');
  const { job, branch, tree } = await run('--verify', 'test -e notes.txt -a ! -e .env');
  expect(repo.git('ls-tree', '-r', '--name-only', tree).split('\n')).toEqual(['a.txt', 'notes.txt', 'staged.pem']);
  expect(() => repo.sh('git cat-file -e $(git hash-object .env)')).toThrow();
  expect((await json('continue', job, 'More')).exit).toBe(0);
  expect(repo.git('rev-parse', branch)).toBe(repo.base);
  const remote = tempDir();
  repo.sh(`git init -q --bare ${remote}; git push -q --mirror ${remote}; git gc -q --prune=now`);
  expect(() => repo.sh(`git -C ${remote} cat-file -e $(git hash-object notes.txt)`)).toThrow();
  expect((await json('apply', job)).changes).toHaveLength(2);
  expect([(await json('discard', job)).notes, repo.git('for-each-ref').match(/agy.*/)?.[0] ?? '']).toEqual([[], '']);
});

test('an untracked file that holds a key stays out under any name, until it is copied', async () => {
  const { repo, run } = project([writes({ 'a.txt': 'new\n' })]);
  const key = `AIza${'x7Qp2'.repeat(7)}`;
  repo.write({ 'shop-4f2a1b.json': `{"key": "${key}"}`, 'test/keys.json': `["${key}"]`, 'maps.js': `use('${key}');` });
  const { tree, notes } = await run('--verify', 'test ! -e shop-4f2a1b.json');
  expect(repo.git('ls-tree', '-r', '--name-only', tree).split('\n')).toEqual(['a.txt', 'maps.js', 'test/keys.json']);
  expect(notes.join()).toContain('shop-4f2a1b.json');
  expect((await run('--copy', 'shop-4f2a1b.json', '--verify', 'test -e shop-4f2a1b.json')).exit).toBe(0);
});

test("a worker that writes agy's key into a file is sent back, and that attempt cannot be pushed", async () => {
  const key = 'a-key-that-only-agy-has';
  const turns = [writes({ 'a.txt': `key = ${key}\n` }), writes({ 'a.txt': 'new\n', 'had.txt': `${key}\nmore\n` })];
  const { options, run } = project(turns, { 'a.txt': 'old\n', 'had.txt': `${key}\n` });
  options.env.GEMINI_API_KEY = key;
  expect((await run()).attempts).toMatchObject([
    { exit: 10, reasons: [{ code: 'sign_in_written', path: 'a.txt' }], ref: expect.stringMatching(/^refs\/[^/]+$/) },
    { exit: 0 },
  ]);
});

test('a link in the holdout folder brings no file from elsewhere', async () => {
  const { agy, repo, run } = project([writes({ 'a.txt': 'new\n' })]);
  const [holdout, elsewhere] = [tempDir(), tempDir()];
  repo.sh(`echo private > ${elsewhere}/file; ln -s ${elsewhere}/file ${holdout}/a.test.js`);
  const { reasons } = await run('--holdout', holdout);
  expect([reasons, agy.calls()]).toMatchObject([[{ code: 'bad_holdout' }], []]);
});

test('credential files are told from their templates and from code', () => {
  const secret = ['.env', 'api/.env.local', 'prod.env', '.npmrc', 'certs/server.key', 'config/secrets.yml'];
  const plain = ['.env.example', '.env.local.sample', 'src/env.ts', '.env.d.ts', 'id_rsa.pub', 'src/secrets.py'];
  expect([...secret, ...plain].filter(isCredentialFile)).toEqual(secret);
});
