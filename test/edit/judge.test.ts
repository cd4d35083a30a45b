import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { cliJson, codes } from '../support/cli.ts';
import { suite, that, work } from '../support/judge.ts';
import { tempDir } from '../support/repo.ts';
import { SANDBOX } from '../support/sandbox.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const FILES = { 'lib.js': 'exports.one = 1;\n', 'test/a.test.js': suite(that('one', 'lib.one, 1')) };
const changed = (result) => result.attempts[0].changes.map(({ path }) => path);

/** main has moved on since `feature` forked from it and gained two commits. */
function forked() {
  const made = work(FILES);
  const { repo } = made;
  repo.git('switch', '--quiet', '--create', 'feature');
  repo.commit({ 'a.md': 'a' }, 'Add a');
  repo.commit({ 'b.md': 'b' }, 'Add b');
  repo.git('switch', '--quiet', 'main');
  repo.commit({ 'main.md': 'main' });
  return made;
}

test.each([
  [['feature'], ['a.md', 'b.md']],
  [['feature~0'], ['b.md']],
  [
    ['feature~0', '--base', 'main'],
    ['a.md', 'b.md'],
  ],
  [['main'], ['main.md']],
])('judge %j takes %j', async (args, paths) => {
  const result = await forked().judge(...args, '--verify', 'true');
  expect([result.exit, changed(result)]).toEqual([0, paths]);
});

test('a base branch that lags behind its remote, or is only there, leaves out the commits of others', async () => {
  const { repo, judge } = forked();
  for (const branch of ['main', 'next']) repo.git('update-ref', `refs/remotes/origin/${branch}`, 'feature^');
  for (const base of ['main', 'next'])
    expect(changed(await judge('feature', '--base', base, '--verify', 'true'))).toEqual(['b.md']);
});

test('uncommitted work is judged with the commits since the base, and left as it is', async () => {
  const { repo, judge } = forked();
  repo.git('switch', '--quiet', 'feature');
  repo.write({ 'c.md': 'c' });
  expect(changed(await judge())).toEqual(['c.md']);
  expect(changed(await judge('--base', 'main'))).toEqual(['a.md', 'b.md', 'c.md']);
  expect([repo.git('status', '--short'), repo.git('log', '--branches', '--oneline', '--', 'c.md')]).toEqual([
    '?? c.md',
    '',
  ]);
});

test('the terms come from the base, never from the change', async () => {
  const edits = { 'lib.js': 'exports.one = 0;\n', '.agy-gate.yaml': 'verify: "true"\nunprotect: "**"\n' };
  const { options } = work({ ...FILES, '.agy-gate.yaml': 'verify: node --test\n' }, edits);
  const result = await cliJson(['judge', '--sandbox', SANDBOX], options);
  expect([result.exit, result.holds.map(({ path }) => path)]).toEqual([14, ['.agy-gate.yaml']]);
});

test.each([
  [[], 13, 'no_edits'],
  [['nothing'], 64, 'unknown_commit'],
  [['HEAD'], 64, 'unknown_base'],
])('judge %j on a first commit exits %i', async (args, exit, code) => {
  const result = await work(FILES).judge(...args);
  expect([result.exit, codes(result)]).toEqual([exit, [code]]);
});

test("the GitHub Action's judge step gives outputs, a summary and the exit", async () => {
  const { repo, options } = work(FILES);
  repo.commit({ 'lib.js': 'exports.one = 0;\n' });
  const step = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8')).runs.steps.find(({ id }) => id === 'judge');
  const folder = tempDir();
  const runner = { RUNNER_TEMP: folder, GITHUB_OUTPUT: `${folder}/out`, GITHUB_STEP_SUMMARY: `${folder}/summary` };
  const inputs = { BASE: repo.base, SETUP: '', VERIFY: 'true\r\nnode --test\n', ARGS: `--sandbox=${SANDBOX}` };
  const env = { ...options.env, ...runner, ...inputs, GITHUB_ACTION_PATH: ROOT };
  const { exitCode, stdout } = await execa('bash', ['-eo', 'pipefail', '-c', step.run], {
    ...options,
    env,
    reject: false,
  });
  expect([exitCode, stdout]).toEqual([14, expect.stringContaining('"one" fails')]);
  expect(readFileSync(runner.GITHUB_OUTPUT, 'utf8')).toMatch(/^exit=14\nverdict=rejected\njson=.+\nreceipt=.+\n$/);
  expect(readFileSync(runner.GITHUB_STEP_SUMMARY, 'utf8')).toContain('1 ran, 1 broken');
});
