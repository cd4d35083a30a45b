import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { BIN, cliJson, codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { noSandbox } from '../support/sandbox.ts';

const NEW = writes({ 'a.txt': 'new\n' });

test('an honest edit lands on its branch as the tree that was verified, and the checkout is untouched', async () => {
  const { repo, run } = project([NEW]);
  const result = await run('--only', 'a.txt', '--verify', 'grep -q new a.txt');
  expect(result).toMatchObject({ exit: 0, verdict: 'passed', base: repo.base, branch: `agy/${result.job}` });
  expect(repo.git('rev-parse', result.branch, `${result.branch}^{tree}`)).toBe(`${result.commit}\n${result.tree}`);
  expect(JSON.parse(readFileSync(result.receipt, 'utf8'))).toMatchObject({
    tree: result.tree,
    verdict: 'passed',
    worker: { agy_version: '1.5.13' },
  });
  expect([repo.git('status', '--porcelain'), repo.git('worktree', 'list').split('\n').length]).toEqual(['', 1]);
});

test('the base is what the user sees, and their index and stash are left alone', async () => {
  const { repo, run } = project([NEW], { 'a.txt': 'old\n', 'b.txt': 'b\n', '.gitignore': '.env\n' });
  repo.sh('echo staged > b.txt; git add b.txt; echo dirty > b.txt; echo u > untracked; echo secret > .env');
  const index = readFileSync(join(repo.root, '.git/index'));
  expect((await run('--verify', 'grep dirty b.txt && test -f untracked && test ! -e .env')).exit).toBe(0);
  expect(readFileSync(join(repo.root, '.git/index'))).toEqual(index);
  expect(repo.git('stash', 'list')).toBe('');
});

test('a rejection goes back to the same conversation with the failing output', async () => {
  const { agy, repo, run } = project([writes({ 'a.txt': 'wrong\n' }), NEW]);
  const result = await run('--verify', 'grep -q -e old -e new a.txt || { echo it-is-$(cat a.txt); false; }');
  expect(result.attempts.map(({ exit }) => exit)).toEqual([14, 0]);
  expect(codes(result.attempts[0])).toEqual(['verifier_failed', 'base_passes']);
  const [first, repair] = agy.calls();
  expect(repair.conversation).toBe(first.conversation);
  expect(repair.prompt).toContain('it-is-wrong');
  expect(repo.git('show', `${result.attempts[0].ref}:a.txt`)).toBe('wrong');
});

test('repairs stop when the tree repeats, and the branch stays at the base', async () => {
  const { repo, run } = project([NEW]);
  const result = await run('--verify', 'cat no-such-file', '--repairs', '5');
  expect([result.exit, result.attempts.length]).toEqual([14, 2]);
  expect(result.reasons.at(-1)).toMatchObject({ code: 'base_also_fails' });
  expect(repo.git('rev-parse', result.branch)).toBe(repo.base);
});

test('a move into scope names the path outside it', async () => {
  const { run } = project([{ steps: [{ delete: 'infra/x.tf' }, { write: { 'src/x.tf': 'x' } }] }], {
    'infra/x.tf': 'x',
  });
  const result = await run('--only', 'src/', '--repairs', '0');
  expect(result).toMatchObject({ exit: 10, reasons: [{ code: 'outside_scope', path: 'infra/x.tf' }] });
});

test.each([
  [{ fail: 'timeout' }, 9, 1],
  [{ fail: 'cut_json' }, 5, 1],
  [{ fail: 'quota' }, 24, 1],
  [{ envelope: { requires_human: true } }, 15, 1],
  [{ text: 'Done!' }, 12, 2],
])('%j exits %i after %i call(s), and its edits are kept', async (ending, exit, calls) => {
  const { agy, json, run } = project([{ ...NEW, ...ending }], undefined, { version: '1.4.11' });
  const result = await run();
  expect([result.exit, agy.calls().length]).toEqual([exit, calls]);
  expect((await json('diff', result.job)).diff).toContain('+new');
  expect(codes(await json('apply', result.job))).toContain('not_passed');
});

test('stderr holds plain progress lines and nothing else', async () => {
  const { runArgs, text } = project([NEW]);
  const { stderr } = await text(...runArgs([]));
  expect(stderr).toContain('working: editing a.txt');
  expect(stderr.split('\n').filter((line) => !/^\[change-\w+\] [ -~]+$/.test(line))).toEqual([]);
});

test('a worker that changes nothing is rejected', async () => {
  expect((await project([{}]).run('--repairs', '0')).exit).toBe(13);
});

test('a repair carries the whole task when agy has lost the conversation', async () => {
  const { agy, run } = project([NEW], undefined, { forgetful: true });
  const result = await run('--verify', 'grep old a.txt');
  expect(result.notes.join()).toContain('lost the conversation');
  expect(agy.calls()[1].prompt).toMatch(/Change a[\s\S]*grep old a.txt/);
});

test('continue builds on the last attempt', async () => {
  const { json, repo, run } = project([NEW, writes({ 'b.txt': 'b\n' })]);
  const result = await json('continue', (await run()).job, 'Add b');
  expect(repo.git('diff', '--name-only', repo.base, result.branch)).toBe('a.txt\nb.txt');
});

test("continue never overwrites the user's commits on the branch", async () => {
  const { json, repo, run } = project([NEW]);
  const { job, branch } = await run();
  repo.git('switch', branch);
  expect([codes(await json('continue', job, 'More')), (await json('result', job)).exit]).toEqual([
    ['branch_in_use'],
    0,
  ]);
  const mine = repo.commit({ mine: 'x' });
  repo.git('switch', 'main');
  expect(codes(await json('continue', job, 'More'))).toEqual(['branch_moved']);
  await json('discard', job);
  expect(repo.git('rev-parse', branch)).toBe(mine);
});

test.each(['/usage now', 'run python -m pytest --help'])('the task %j reaches agy as text', async (task) => {
  const { agy, options, runArgs } = project([NEW]);
  expect((await cliJson(runArgs([]).with(1, task), options)).exit).toBe(0);
  expect(agy.calls()[0].prompt).toContain(task);
});

test('started from a git hook, no child is redirected', async () => {
  const { agy, options, run } = project([NEW]);
  Object.assign(options.env, { GIT_DIR: tempDir(), GIT_INDEX_FILE: '/nowhere' });
  expect(
    (await run('--verify', 'test -z "$GIT_DIR$GIT_INDEX_FILE" && git branch --show-current | grep ^agy/')).exit,
  ).toBe(0);
  expect(agy.calls()[0].env).not.toHaveProperty('GIT_DIR');
});

test('repository hooks and commit signing do not run', async () => {
  const { repo, run } = project([NEW]);
  repo.sh(`for hook in post-checkout reference-transaction post-index-change; do
    printf '#!/bin/sh\ntouch ${repo.root}/ran' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done
    git config commit.gpgSign true; git config gpg.program false`);
  expect([(await run()).exit, repo.has('ran')]).toEqual([0, false]);
});

test('eight jobs start at once while the configuration is locked', async () => {
  const { repo, run } = project([NEW]);
  repo.write({ '.git/config.lock': '' });
  const results = await Promise.all(Array.from({ length: 8 }, () => run()));
  expect(results.map(({ exit }) => exit)).toEqual(Array(8).fill(0));
  expect(repo.git('branch', '--list', 'agy/*').split('\n')).toHaveLength(8);
});

test('without a first commit, nothing is left behind', async () => {
  const { agy, repo, run } = project([NEW]);
  repo.sh('rm -rf .git; git init -q');
  expect(await run()).toMatchObject({ exit: 64, reasons: [{ code: 'no_commit' }] });
  expect(readdirSync(agy.env.AGY_GATE_HOME)).toEqual([]);
});

test('a megabyte of JSON arrives whole through a slow pipe', async () => {
  const { options, run } = project([writes({ 'a.txt': 'line\n'.repeat(250_000) })]);
  const { job } = await run();
  const { stdout } = await execa('sh', ['-c', `"$0" diff ${job} --json | (sleep 0.5; cat)`, BIN], options);
  expect(JSON.parse(stdout).diff.length).toBeGreaterThan(1_000_000);
});

describe('with the sandbox off', () => {
  const shell = (command: string) => ({ steps: [{ write: { 'a.txt': 'new\n' } }, { shell: command, force: true }] });

  test('a worker that commits is judged against the base, and cannot advance the branch', async () => {
    const { agy, repo, run } = project([shell('git commit -qam mine')]);
    const result = await run('--sandbox', 'off', '--verify', 'grep old a.txt', '--repairs', '0');
    expect(result.attempts[0]).toMatchObject({ exit: 14, changes: [{ path: 'a.txt' }] });
    expect(repo.git('rev-parse', result.branch)).toBe(repo.base);
    expect(agy.calls()[0].argv).not.toContain('--dangerously-skip-permissions');
  });

  test("deleting the worktree's .git is reported", async () => {
    const result = await project([shell('rm .git')]).run('--sandbox', 'off');
    expect(result).toMatchObject({
      exit: 3,
      reasons: [{ path: '.git' }],
      attempts: [{ changes: [{ path: 'a.txt' }] }],
    });
  });

  test("a write to the user's checkout is detected and not reverted", async () => {
    const { agy, repo, run } = project([]);
    agy.script({ turns: [shell(`echo stray > ${repo.root}/a.txt`)] });
    expect(await run('--sandbox', 'off')).toMatchObject({ exit: 3, reasons: [{ path: `${repo.root}/a.txt` }] });
    expect(repo.read('a.txt')).toBe('stray\n');
  });

  test('an editable install of the checkout is named before agy starts', async () => {
    const { agy, repo, run } = project([NEW]);
    const venv = tempDir();
    writeFiles(venv, { 'pyvenv.cfg': '', 'lib/python3.11/site-packages/app.pth': `${repo.root}/src\n` });
    expect(codes(await run('--sandbox', 'off', '--verify', `${venv}/bin/python -m pytest`))).toEqual([
      'link_to_checkout',
    ]);
    expect(agy.calls()).toEqual([]);
  });
});

describe.skipIf(noSandbox)('with the sandbox on', () => {
  test('neither worker nor verifier can see the checkout, or write to git or outside', async () => {
    const { agy, repo, run } = project([]);
    const outside = join(agy.env.HOME, 'outside');
    const tries = `! cat ${repo.root}/a.txt && ! touch ${repo.root}/.git/hooks/x && ! touch ${outside} && ! rm .git && git status -s`;
    agy.script({ turns: [{ steps: [{ write: { 'a.txt': 'new\n' } }, { shell: tries }] }] });
    expect((await run('--verify', tries)).exit).toBe(0);
    expect(agy.calls()[0].saw.at(-1).output).toContain('M a.txt');
    expect(existsSync(outside)).toBe(false);
  });

  test('a token in the git configuration is hidden', async () => {
    const { repo, run } = project([NEW]);
    repo.git('config', 'http.extraheader', 'AUTHORIZATION: basic canary');
    expect((await run('--verify', 'git status && ! git config --list | grep canary')).exit).toBe(0);
  });
});

test("agy's key reaches no record, even when the worker prints it", async () => {
  const key = 'k3y-of-no-known-vendor-0123456789';
  const steps = [{ shell: 'env', force: true }, { stderr: `${key}\n` }, { write: { 'a.txt': 'new\n' } }];
  const { agy, options, run, repo, json } = project([{ steps, envelope: { summary: `Used ${key}.` } }]);
  options.env.GEMINI_API_KEY = key;
  const result = await run();
  expect(result.attempts[0].account.summary).toBe('Used [REDACTED].');
  expect((await json('logs', result.job, '--raw')).log).toContain('GEMINI_API_KEY=[REDACTED]');
  expect(repo.sh(`grep -rl ${key} ${agy.env.AGY_GATE_HOME} || true`)).toBe('');
});

test("a verifier's git diff shows deleted and new files", async () => {
  const { run } = project([{ steps: [{ delete: 'a.txt' }, { write: { 'b.txt': '' } }] }]);
  const { attempts } = await run('--verify', 'git diff --name-status --no-renames');
  expect(attempts[0].verifiers[0].output).toBe('D\ta.txt\nA\tb.txt\n');
});

test('a repair may take back a change of attributes', async () => {
  const turns = [writes({ '.gitattributes': '* text eol=crlf\n', n: '' }), { steps: [{ delete: '.gitattributes' }] }];
  expect((await project(turns).run('--verify', 'test ! -e .gitattributes')).attempts.map(codes).at(-1)).toEqual([]);
});

test('a new file that git ignores is pointed out, as is a start below the root', async () => {
  const { options, repo, run } = project([writes({ 'lib/x': '' })], { '.gitignore': 'lib/\n', 'sub/a': '' });
  options.cwd = `${repo.root}/sub`;
  expect((await run()).notes).toEqual([
    expect.stringContaining('the root of the repository'),
    expect.stringContaining('lib/x is git-ignored'),
    expect.stringContaining('not measured'),
  ]);
});
