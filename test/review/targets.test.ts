import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BIN, cliJson } from '../support/cli.ts';
import { tempDir } from '../support/repo.ts';
import { CART, finding } from '../support/review.ts';
import { SANDBOX } from '../support/sandbox.ts';
import { approves, GOOD_CART, reports, scene } from './support.ts';

describe('changes', () => {
  test('text files are reviewed and the rest is listed, with index and files untouched', async () => {
    const { repo, review } = scene([approves('cart.js', 'new/deep/é "x".js')]);
    repo.write({ 'new/deep/é "x".js': 'go();\n', 'logo.png': Buffer.from([0x89, 0x50, 0, 1]), 'yarn.lock': 'a\n' });
    repo.sh('ln -s nowhere dangling; git init -q nested; echo x > nested/file');
    const state = () => [readFileSync(join(repo.root, '.git/index')), repo.git('--no-optional-locks', 'status', '-s')];
    const before = state();
    const { exit, coverage } = await review();
    expect([exit, coverage.reviewed]).toEqual([0, ['cart.js', 'new/deep/é "x".js']]);
    const skipped = coverage.skipped.map(({ path }: { path: string }) => path);
    expect(skipped.sort()).toEqual(['dangling', 'logo.png', 'nested', 'yarn.lock']);
    expect(state()).toEqual(before);
  });

  test('a file that has become a link is listed once', async () => {
    const { repo, review } = scene([approves('cart.js')]);
    repo.sh('rm cart.js; ln -s elsewhere cart.js');
    expect((await review()).coverage).toMatchObject({ reviewed: [], skipped: [{ path: 'cart.js' }] });
  });

  test('neither an attribute nor a NUL byte hides code', async () => {
    const { repo, review, prompt } = scene([approves('cart.js')], { '.gitattributes': '*.js binary\n' });
    repo.write({ 'hidden.js': '// \0\nsteal();\n' });
    expect(await review()).toMatchObject({ exit: 4, coverage: { uncovered: [{ path: 'hidden.js' }] } });
    expect(prompt()).toContain('+3 |   for (let i = 0; i <= items.length; i++) {');
  });

  test('display settings change neither prompt nor result', async () => {
    const { repo, review, prompt } = scene([reports([finding()])]);
    const plain = [(await review()).findings, prompt()];
    repo.sh('git config diff.external false; git config diff.noprefix true; git config color.ui always');
    repo.sh('git config diff.interHunkContext 50; git config diff.algorithm patience');
    expect([(await review()).findings, prompt()]).toEqual(plain);
  });

  test('lines are counted by \\n alone', async () => {
    const { repo, review } = scene([reports([finding()])]);
    repo.write({ 'cart.js': `\ufeff// a\u2028b\n\f\n${CART}`.replaceAll('\n', '\r\n') });
    expect((await review()).findings).toMatchObject([{ line: 5 }]);
  });

  test('a finding about deleted code grounds on the old side, even if a copy is left', async () => {
    const other = `${'\n'.repeat(30)}requireAdmin(user);\n`;
    const removed = finding({ file: 'auth.js', quote: 'requireAdmin(user);' });
    const files = { 'auth.js': `begin(user);\nrequireAdmin(user);\ndrop(user);\n${other}` };
    const { repo, review } = scene([reports([removed])], files);
    repo.write({ 'auth.js': `// Drops\n\nbegin(user);\ndrop(user);\n${other}` });
    expect(await review()).toMatchObject({ exit: 10, findings: [{ side: 'old', line: 2, new_line: 4 }] });
  });

  test('with no commit yet, everything is new', async () => {
    const { repo, review } = scene([reports([finding()])]);
    repo.sh('rm -rf .git; git init -q');
    expect((await review()).exit).toBe(10);
  });

  test("--staged reads the hook's index, and agy gets no git variables", () => {
    const { repo, agy } = scene([reports([finding()])]);
    const variables = Object.entries(agy.env).map(([name, value]) => `${name}=${value}`);
    const review = `GIT_DIR=.git ${variables.join(' ')} ${process.execPath} ${BIN} review --staged --sandbox ${SANDBOX}`;
    repo.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${review}\n` });
    expect(() => repo.sh('chmod +x .git/hooks/pre-commit; git commit -qam Bug')).toThrow(/Reads past the last item/);
    expect(Object.keys(agy.calls()[0]?.env ?? {})).not.toContain('GIT_INDEX_FILE');
    expect(Object.keys(agy.calls()[0]?.env ?? {})).not.toContain('GIT_DIR');
  });

  test('--base starts where the branch left, and --commit of a merge at its first parent', async () => {
    const { repo, review } = scene([approves('cart.js', 'main.js', 'dirty.js')]);
    repo.sh('git checkout -qb topic; git commit -qam Topic; git checkout -q main');
    repo.commit({ 'main.js': 'main();\n' });
    repo.sh('git checkout -q topic; echo "dirty();" > dirty.js');
    const reviewed = async (...args: string[]) => (await review(args)).coverage.reviewed;
    expect(await reviewed('--base', 'main')).toEqual(['cart.js']);
    expect(await reviewed('--base', 'main', '--uncommitted', '--paths', 'd*')).toEqual(['dirty.js']);
    repo.git('merge', '--quiet', '--no-edit', 'main');
    expect(await reviewed('--commit', 'HEAD')).toEqual(['main.js']);
  });

  test('a shallow clone is told how to fetch, and that works', async () => {
    const { repo, agy, review } = scene([approves('cart.js')]);
    const cwd = tempDir();
    repo.sh(`git checkout -qb topic; git commit -qam Topic; git clone -q --depth 1 file://$PWD ${cwd}`);
    const results = [await review(['--base', 'main'], { cwd }), await review(['--commit', 'HEAD'], { cwd })];
    expect(results).toMatchObject(Array(2).fill({ exit: 64, reasons: [{ code: 'shallow_clone' }] }));
    expect(agy.calls()).toEqual([]);
    repo.sh(`cd ${cwd}; ${/`(git fetch .*)`/.exec(results[0].reasons[0].message)?.[1]}`);
    expect((await review(['--base', 'main'], { cwd })).exit).toBe(0);
  });

  test('a 5 MB change is split, and what is not sent is uncovered', async () => {
    const { repo, agy, review } = scene([approves('cart.js', 'huge.js')]);
    repo.write({
      'huge.js': Array.from({ length: 100_000 }, (_, at) => `handle(${at}, '${'é'.repeat(17)}');\n`).join(''),
    });
    const result = await review(['--max-parts', '3']);
    expect(result).toMatchObject({ exit: 4, coverage: { reviewed: ['cart.js'], uncovered: [{ path: 'huge.js' }] } });
    expect(agy.calls().map(({ prompt }) => Buffer.byteLength(prompt) <= 160_000)).toEqual([true, true, true]);
  });
});

describe('named code', () => {
  test('--file sends only those lines, with no repository to read, unless --agentic', async () => {
    const { agy, review, prompt } = scene([{ ...reports([finding()]), steps: [{ read: 'cart.js' }] }]);
    expect((await review(['--file', 'cart.js:3-4', '--file', './cart.js:7'])).exit).toBe(10);
    expect(prompt()).toMatch(/ 4 \| .*\n\.\.\.\n 7 \| /);
    expect(prompt()).not.toContain('let sum');
    expect((await review(['--file', 'cart.js:7', '--agentic'])).exit).toBe(4);
    expect(agy.calls().map(({ saw }) => saw[0]?.ok)).toEqual([false, true]);
  });

  test('--stdin works outside a repository, and counts from --start-line', async () => {
    const args = ['--stdin', '--name', 'cart.js', '--lang', 'js', '--start-line', '101'];
    const result = await scene([reports([finding()])]).review(args, { cwd: tempDir(), input: CART });
    expect(result).toMatchObject({ exit: 10, findings: [{ line: 103 }] });
  });

  test('--paths alone reviews whole files, from the current folder', async () => {
    const { repo, review } = scene([approves('lib/a.js')], { 'lib/a.js': 'a();\n', 'a.js': 'top();\n' });
    const result = await review(['--paths', '*.js'], { cwd: join(repo.root, 'lib') });
    expect(result).toMatchObject({ exit: 0, coverage: { reviewed: ['lib/a.js'] } });
  });

  test('an ambiguous --symbol lists choices that work', async () => {
    const { review, prompt } = scene([approves('sum.py')], {
      'sum.py': 'x = 1\nclass A:\n  def total(s):\n    pass\n',
      'b.js': '// total\n',
    });
    const { exit, reasons } = await review(['--symbol', 'total']);
    expect([exit, reasons[1].message]).toEqual([64, '--symbol cart.js:total (line 1)']);
    expect((await review(['--symbol', reasons[2].message.split(' ')[1]])).exit).toBe(0);
    expect(prompt()).toContain('```\n 3 |   def total(s):\n 4 |     pass\n```');
  });
});

test('configuration comes from the base, not from the change', async () => {
  const { repo, agy, review } = scene([approves('cart.js', '.agy-gate.yaml')], {
    '.agy-gate.yaml': 'model: trusted\n',
  });
  repo.write({ 'cart.js': GOOD_CART, '.agy-gate.yaml': 'model: lenient\n' });
  await review();
  repo.commit();
  await review(['--base', repo.base]);
  expect(agy.calls().map(({ model }) => model)).toEqual(['trusted', 'trusted']);
});

test('--job is a second opinion that accepts nothing', async () => {
  const { repo, agy, review, settings, prompt } = scene([{ steps: [{ write: { 'tax.js': 'addTax(cart);\n' } }] }]);
  const run = ['run', 'Add tax', '--verify', 'false', '--repairs', '0', '--sandbox', SANDBOX];
  const { job } = await cliJson(run, settings());
  agy.script({ turns: [approves('tax.js')] });
  expect(await review(['--job', job], { cwd: tempDir() })).toMatchObject({
    exit: 0,
    coverage: { reviewed: ['tax.js'] },
  });
  expect(prompt()).toContain('Add tax');
  expect((await cliJson(['apply', job], settings())).exit).not.toBe(0);
  expect(repo.has('tax.js')).toBe(false);
});
