import { expect, test } from 'vitest';
import { isCredentialFile } from '../../base/secrets/files.ts';
import { project, writes } from '../support/job.ts';

test('no branch holds uncommitted work, and git never stores an untracked credential file', async () => {
  const { json, repo, run } = project([writes({ 'a.txt': 'new\n' }), writes({ 'b.txt': 'new\n' })]);
  repo.write({ '.env': 'TOKEN=hush\n', 'deploy/id_rsa': 'key\n', 'notes.txt': 'private\n', 'staged.pem': 'fixture\n' });
  repo.git('add', 'staged.pem');
  const { job, branch, tree } = await run('--verify', 'test -e notes.txt -a ! -e .env');
  expect(repo.git('ls-tree', '-r', '--name-only', tree).split('\n')).toEqual(['a.txt', 'notes.txt', 'staged.pem']);
  expect(() => repo.sh('git cat-file -e $(git hash-object .env)')).toThrow();
  expect((await json('continue', job, 'More')).exit).toBe(0);
  expect(repo.git('rev-parse', branch)).toBe(repo.base);
  expect((await json('apply', job)).changes).toHaveLength(2);
  expect([(await json('discard', job)).notes, repo.git('branch', '--list', 'agy/*')]).toEqual([[], '']);
});

test('credential files are told from their templates and from code', () => {
  const secret = ['.env', 'api/.env.local', 'prod.env', '.npmrc', 'certs/server.key', 'config/secrets.yml'];
  const plain = ['.env.example', '.env.local.sample', 'src/env.ts', '.env.d.ts', 'id_rsa.pub', 'src/secrets.py'];
  expect([...secret, ...plain].filter(isCredentialFile)).toEqual(secret);
});
