import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runJob } from '../../src/kinds/run.ts';
import { planReview } from '../../src/review/index.ts';
import { type Repo, tempDir } from '../support/repo.ts';
import { CART, finding } from '../support/review.ts';
import { SANDBOX } from '../support/sandbox.ts';
import { approves, reports, scene } from './support.ts';

const filesOf = (folder: string) => readdirSync(folder, { recursive: true }).sort();

function cloneOf(repo: Repo, ...flags: string[]) {
  const folder = tempDir();
  repo.git('config', 'uploadpack.allowFilter', 'true');
  repo.git('clone', '--quiet', ...flags, `file://${repo.root}`, folder);
  return folder;
}

test("--base leaves out others' commits where the local branch lags behind the remote one", async () => {
  const { repo, review } = scene([approves('mine.js')]);
  const branch = repo.git('branch', '--show-current');
  const clone = cloneOf(repo);
  repo.commit();
  repo.sh(
    `cd ${clone}; git fetch -q; git switch -qc work origin/${branch}; echo 'go();' >mine.js; git add .; git commit -qm Mine`,
  );
  expect((await review(['--base', branch], { cwd: clone })).coverage).toMatchObject({
    reviewed: ['mine.js'],
    uncovered: [],
  });
});

test.each(['blob:none', 'tree:0'])('a %s clone is reviewed, and does not grow', async (filter) => {
  const { repo, review, prompt } = scene([reports([finding()])], { 'lib/a.js': 'old();\n' });
  repo.commit();
  repo.commit({ 'cart.js': `${CART}// Later\n`, 'lib/a.js': 'later();\n' });
  const clone = cloneOf(repo, `--filter=${filter}`);
  const before = filesOf(join(clone, '.git'));
  expect((await review(['--commit', 'HEAD~1'], { cwd: clone })).exit).toBe(10);
  expect(prompt()).toContain('-3 |   for (let i = 0; i < items.length');
  expect(filesOf(join(clone, '.git'))).toEqual(before);
});

test('a large binary is skipped, and a review leaves no object anywhere', async () => {
  const { repo, agy, review } = scene([approves('cart.js')]);
  repo.write({ 'model.bin': Buffer.concat([randomBytes(1000), Buffer.alloc(17 * 2 ** 20)]) });
  const before = filesOf(join(repo.root, '.git'));
  expect(await review()).toMatchObject({ exit: 0, coverage: { skipped: [{ path: 'model.bin' }] } });
  expect(filesOf(join(repo.root, '.git'))).toEqual(before);
  expect(filesOf(agy.env.AGY_GATE_HOME).filter((path) => path.includes('objects'))).toEqual([]);
  repo.commit();
  expect((await review(['--commit'])).exit).toBe(0);
});

test('a large text file is named as not reviewed, and does not crowd out the code', async () => {
  const { repo, review } = scene([approves('cart.js')]);
  repo.write({ 'a.csv': '1,2,3,4\n'.repeat(400_000) });
  const { coverage } = await review(['--max-parts', '1']);
  expect(coverage).toMatchObject({ reviewed: ['cart.js'], uncovered: [{ path: 'a.csv' }] });
});

test.each([{}, { staged: true }])('a pending review of %j survives git gc', async (target) => {
  const { repo, agy } = scene([reports([finding()])]);
  agy.use();
  repo.git('add', '.');
  const plan = await planReview({ ...target, repo: repo.root, sandbox: SANDBOX });
  repo.sh('git reset -q --hard; git gc -q --prune=now');
  expect((await runJob(plan)).exit).toBe(10);
});

test('a warm snapshot holds nothing of uncommitted work that has gone', async () => {
  const looks = { ...approves('cart.js', 'draft.js', 'b.js'), steps: [{ read: 'cart.js' }, { read: 'draft.js' }] };
  const { repo, agy, review } = scene([looks]);
  repo.write({ 'draft.js': 'draft();\n' });
  await review();
  repo.sh('git checkout -q .; mv draft.js b.js');
  await review();
  expect(agy.calls()[1]?.saw).toMatchObject([{ output: expect.stringContaining('i < items') }, { ok: false }]);
});

test('an untracked credential file is scanned and listed, and not sent', async () => {
  const { repo, review, prompt } = scene([approves('cart.js')]);
  repo.write({ '.npmrc': `plain=unknown\ntoken=ghp_${'aB3'.repeat(12)}\n` });
  const result = await review();
  expect(result).toMatchObject({ exit: 10, findings: [{ line: 2 }], coverage: { skipped: [{ path: '.npmrc' }] } });
  expect(JSON.stringify([result, prompt()])).not.toMatch(/unknown|ghp_/);
});

test("a filter finds its key through git, as git-crypt's does", async () => {
  const { repo, review } = scene([approves('cart.js')]);
  repo.write({ '.git/vault/key': '', '.git/info/attributes': 'cart.js filter=git-crypt\n' });
  repo.git('config', 'filter.git-crypt.clean', 'cat "$(git rev-parse --git-dir)/vault/key" -');
  repo.git('config', 'filter.git-crypt.required', 'true');
  expect((await review()).exit).toBe(0);
});

test('a file that git-crypt encrypts is shown to no model', async () => {
  const { repo, review } = scene([approves('cart.js')]);
  repo.write({ 'vault.yaml': '\0GITCRYPT\0cipher' });
  expect(await review()).toMatchObject({ exit: 0, coverage: { skipped: [{ path: 'vault.yaml' }] } });
});
