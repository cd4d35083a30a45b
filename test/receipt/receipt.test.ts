import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codes } from '../support/cli.ts';
import { NO_CHANGES } from '../support/envelope.ts';
import { project, writes } from '../support/job.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { SANDBOX } from '../support/sandbox.ts';

const NEW = writes({ 'a.txt': 'new\n' });
const RERUN = ['--rerun', '--sandbox', SANDBOX];

function forged(path: string, change) {
  const [receipt, copy] = [JSON.parse(readFileSync(path, 'utf8')), join(tempDir(), 'receipt.json')];
  writeFileSync(copy, JSON.stringify({ ...receipt, ...change(receipt) }));
  return copy;
}

test('a receipt holds no output and no secret, and its text stays text', async () => {
  const { options, run, text } = project([NEW]);
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const { job, receipt, tree } = await run('--verify', `GH=${token} printf 'out%s' put # <b>|x`);
  expect(readFileSync(receipt, 'utf8')).not.toMatch(/ghp_a1B2|"output"/);
  expect((await text('receipt', 'show', job)).stdout).toContain('unsigned');
  options.env.GITHUB_STEP_SUMMARY = join(tempDir(), 'summary');
  await text('receipt', 'show', receipt, '--format', 'github');
  expect(readFileSync(options.env.GITHUB_STEP_SUMMARY, 'utf8')).toContain('\\<b\\>\\|x');
  const statement = JSON.parse((await text('receipt', 'show', receipt, '--format', 'in-toto')).stdout);
  expect(statement.subject[0].digest).toEqual({ gitTree: tree });
});

test('verify accepts the very tree, and nothing else', async () => {
  const { json, repo, run } = project([NEW]);
  const { job, receipt } = await run();
  expect((await json('receipt', 'verify', receipt)).exit).toBe(0);
  await json('apply', job);
  repo.commit();
  expect((await json('receipt', 'verify', receipt)).exit).toBe(0);
  repo.commit({ extra: 'x' });
  expect(await json('receipt', 'verify', receipt)).toMatchObject({ exit: 10, reasons: [{}, { path: 'extra' }] });
});

test('a forged pass is found out, and no command in it is run', async () => {
  const { json, run } = project([NEW], { 'a.txt': 'old\n', '.agy-gate.yaml': 'verify: grep old a.txt' });
  const { receipt } = await run('--verify', 'false', '--repairs', '0');
  expect((await json('receipt', 'verify', receipt)).exit).toBe(14);
  const claim = { verdict: 'passed', exit: 0, reasons: [] };
  expect(
    (
      await json(
        'receipt',
        'verify',
        forged(receipt, () => claim),
      )
    ).exit,
  ).toBe(4);
  const whole = forged(receipt, ({ policy, verifiers }) => ({
    ...claim,
    policy: { ...policy, verify: ['true'] },
    verifiers: [{ ...verifiers[0], command: 'true', exit: 0 }],
  }));
  expect(await json('receipt', 'verify', whole, ...RERUN)).toMatchObject({
    exit: 14,
    verifiers: [{ command: 'grep old a.txt' }],
  });
  expect((await json('receipt', 'verify', whole, ...RERUN, '--verify', 'grep new a.txt')).exit).toBe(0);
  expect((await json('list')).jobs).toHaveLength(1);
});

test('a branch cannot supply the commands of its own rerun', async () => {
  const { json, repo, run } = project([NEW]);
  repo.git('switch', '--create', 'feature');
  repo.commit({ '.agy-gate.yaml': 'verify: "true"' });
  const { receipt, branch } = await run();
  repo.git('merge', branch);
  expect(codes(await json('receipt', 'verify', receipt, ...RERUN))).toEqual(['no_verifier']);
});

test('a receipt cannot choose a base that hides part of the change', async () => {
  const { json, repo, run } = project([NEW]);
  repo.git('switch', '--create', 'feature');
  repo.commit({ 'guarded.txt': 'weakened' });
  const { receipt } = await run();
  const rerun = ['receipt', 'verify', receipt, ...RERUN, '--verify', 'true', '--protect', 'guarded.txt'];
  expect(await json(...rerun)).toMatchObject({ exit: 15, holds: [{ path: 'guarded.txt' }] });
  expect((await json(...rerun, '--base', 'feature')).exit).toBe(0);
  repo.git('branch', '--move', 'main', 'trunk');
  expect(codes(await json(...rerun))).toEqual(['unknown_base']);
});

test("on the default branch, a receipt's base is believed only if it is the commit's parent", async () => {
  const { json, repo, run } = project([NEW]);
  const start = repo.git('rev-parse', 'HEAD');
  repo.commit({ 'guard.txt': 'added since' });
  const { receipt, branch } = await run();
  repo.git('merge', branch);
  const rerun = (file: string) => json('receipt', 'verify', file, ...RERUN, '--verify', 'true');
  expect((await rerun(receipt)).exit).toBe(0);
  expect(codes(await rerun(forged(receipt, () => ({ base: start }))))).toEqual(['unknown_base']);
});

test('check writes a receipt once, and never over a file', async () => {
  const { json, repo } = project([]);
  const folder = tempDir();
  writeFiles(folder, { envelope: NO_CHANGES });
  const check = () =>
    json(
      'check',
      '--envelope',
      `${folder}/envelope`,
      '--base',
      repo.base,
      '--verify',
      'true',
      '--receipt',
      `${folder}/r.json`,
    );
  expect((await check()).exit).toBe(0);
  expect((await json('receipt', 'verify', `${folder}/r.json`)).exit).toBe(0);
  expect(codes(await check())).toEqual(['receipt_exists']);
});
