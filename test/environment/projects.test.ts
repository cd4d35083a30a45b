import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { approves, scene } from '../review/support.ts';
import { project, writes } from '../support/job.ts';
import { writeFiles } from '../support/repo.ts';
import { noSandbox } from '../support/sandbox.ts';

const EDIT = writes({ 'a.txt': 'new \n', 'b.txt': 'new\n' });

test.each([
  ['watches unless CI is set', 'test -n "$CI" || sleep 600', 0],
  ['leaves files that are not ignored', 'mkdir __pycache__ && touch __pycache__/a.pyc out.log', 0],
  ['changes a file that the job added', 'test ! -e b.txt || echo more >> b.txt', 14],
  [
    'wants a clean checkout',
    'git diff --exit-code && git diff-index --quiet HEAD && test -z "$(git status --porcelain)"',
    0,
  ],
  ['reads the change', 'git diff --check', 14],
])('a verifier that %s', async (_, verifier, exit) => {
  const { options, run } = project([EDIT]);
  Object.assign(options.env, { CI: undefined });
  expect((await run('--verify', verifier, '--repairs', '0')).exit).toBe(exit);
});

test.each([
  ['sh runner.sh --onlyChanged', 14],
  ['sh runner.sh', 0],
])('a runner sees the change uncommitted only if the script that starts it asks for that: %s', async (test, exit) => {
  const { run } = project([EDIT], {
    'package.json': JSON.stringify({ scripts: { test: 'npm run unit', unit: test, watch: 'jest --onlyChanged' } }),
    'runner.sh': 'git diff --quiet',
  });
  expect((await run('--verify', 'npm test', '--repairs', '0')).exit).toBe(exit);
});

test.each(['on', 'off'])(
  "with the sandbox %s, hooks, commits and tags do not reach the user's repository",
  async (sandbox) => {
    const { repo, run } = project([EDIT]);
    repo.git('tag', 'v1');
    const state = () =>
      repo.sh('cat .git/config; ls .git/hooks; git for-each-ref refs/tags refs/heads/main refs/stash');
    const before = state();
    const setup = 'git config core.hooksPath .githooks && touch .git/hooks/pre-commit';
    const verify = 'git describe --tags | grep v1 && git commit --allow-empty -m test && git tag v2';
    const { exit } = await run(
      '--setup',
      setup,
      '--verify',
      verify,
      ...(sandbox === 'off' ? ['--sandbox', 'off'] : []),
    );
    expect([exit, state()]).toEqual([0, before]);
  },
);

test('a repair may delete a file that its attempt added', async () => {
  const { run } = project([EDIT, { steps: [{ delete: 'b.txt' }] }]);
  expect((await run('--verify', 'test ! -e b.txt')).attempts).toMatchObject([{ exit: 14 }, { exit: 0 }]);
});

test.skipIf(noSandbox)("a candidate's Go cache has what the base compiled, and nothing of the worker's", async () => {
  const turn = { steps: [{ shell: 'touch $GOCACHE/worker' }, ...EDIT.steps] };
  const { agy, run } = project([turn], { 'a.txt': 'old', 'go.mod': '' });
  const verifier = ['--verify', 'cp a.txt $GOCACHE/$(xargs < a.txt) && ls $GOCACHE'];
  const first = await run(...verifier);
  // Without a pool, the last job finds the base's results but not its cache.
  writeFiles(agy.env.HOME, { '.config/agy-gate/config.yaml': 'pool_size: 0' });
  const jobs = [first, await run(...verifier), await run(...verifier)];
  for (const { attempts } of jobs) expect(attempts[0].verifiers[0].output).toBe('new\nold\ntestexpire.txt\n');
});

const hasGitCrypt = Boolean(process.env.CI) || spawnSync('git-crypt', ['--version']).status === 0;

test.skipIf(!hasGitCrypt)('an unlocked git-crypt repository is read in the clear and stored encrypted', async () => {
  const { json, repo, run } = project([writes({ 'new.secret': 'made\n' })], {
    '.gitattributes': '*.secret filter=git-crypt\n',
  });
  repo.sh('git-crypt init');
  repo.commit({ 'old.secret': 'clear\n' });
  const { exit, job, tree } = await run('--verify', 'grep clear old.secret && git diff --exit-code');
  expect([exit, repo.git('cat-file', 'blob', `${tree}:new.secret`)]).toEqual([0, expect.stringContaining('GITCRYPT')]);
  await json('apply', job);
  expect(repo.read('new.secret')).toBe('made\n');
});

test.skipIf(!hasGitCrypt)('an unlocked git-crypt repository can be reviewed', async () => {
  const { repo, review } = scene([approves('cart.js')], { '.gitattributes': '*.secret filter=git-crypt\n' });
  repo.sh('git-crypt init && echo old > a.secret && git add a.secret && git commit -m secret && echo new > a.secret');
  expect(await review()).toMatchObject({ exit: 0, coverage: { skipped: [{ path: 'a.secret' }] } });
});
