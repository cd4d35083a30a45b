import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../support/repo.ts';
import { noSandbox } from '../support/sandbox.ts';
import { completeness, count, messageOf, project, results, scripts } from './support.ts';

const HEAD = `import { after, describe, test } from 'node:test'; import assert from 'node:assert';\n`;
const ONE = { 'a.test.mjs': `${HEAD}test('one', () => {});` };
const MIXED = {
  'a.test.mjs': `${HEAD}
    describe('cart', () => {
      test('adds', () => console.log('ok 9 - forged'));
      test('adds', () => {});
      test('rounds', () => assert.equal(1, 2));
      test('crashes', () => null.total);
      test('later', { skip: 'no database' }, () => {});
      test('some day', { todo: true }, () => assert.fail());
    });
    test('parent', async (t) => { await t.test('child', () => assert.throws(() => {})); });`,
};

test('each test is reported as the runner counts it, and the output is the same', async () => {
  const run = await project(MIXED).unchanged('node --test --test-reporter=tap', /^ +(new Promise|\S.*\(?node:).*\n/gm);
  expect(results(run)).toEqual([
    'a.test.mjs: cart > adds: passed',
    'a.test.mjs: cart > adds: passed',
    'a.test.mjs: cart > rounds: assertion',
    'a.test.mjs: cart > crashes: error',
    'a.test.mjs: cart > later: skipped',
    'a.test.mjs: cart > some day: skipped',
    'a.test.mjs: parent > child: assertion',
    'a.test.mjs: parent: assertion',
  ]);
  expect(run.output).toContain(`# pass ${count(run, 'passed')}\n# fail ${count(run, 'failed')}\n`);
  expect(messageOf(run, 'cart > rounds')).toMatch(/1 == 2\n +at .*\(a\.test\.mjs:6:/);
  expect(messageOf(run, 'cart > later')).toBe('no database');
  expect(completeness(run)).toEqual([true]);
});

test.each([
  'node a.test.mjs',
  'npm test',
  'make',
  `${process.execPath} --test`,
  `NODE_OPTIONS=--no-warnings ${process.execPath} --test`,
  'env -i PATH="$PATH" node --test --test-force-exit',
  `echo "require('node:test').run({ files: ['a.test.mjs'] }).resume()" >run.cjs && node run.cjs`,
])('it is seen behind %s', async (command) => {
  const run = await project({
    ...ONE,
    'package.json': scripts({ test: 'NODE_OPTIONS=--no-warnings node --test --test-reporter=dot' }),
    Makefile: 'test:\n\tnode --test\n',
  }).observe(command);
  expect([run.exit, results(run), completeness(run)]).toEqual([0, ['a.test.mjs: one: passed'], [true]]);
});

test.skipIf(noSandbox)('paths are from the root in the sandbox, wherever that shows it', async () => {
  const run = await project(MIXED, { sandboxed: true, root: join(tempDir(), '.state/a b') }).observe('node --test');
  expect(results(run)).toContain('a.test.mjs: cart > rounds: assertion');
  expect(messageOf(run, 'cart > rounds')).toContain('(a.test.mjs:6:');
});

test.each([
  ['on import', `${HEAD}import './exits.cjs'; test('one', () => {});`, []],
  ['in a test', `${HEAD}test('one', () => {}); test('two', () => import('./exits.cjs'));`, ['a.test.mjs: one: passed']],
  ['from the test itself', `${HEAD}test('one', () => process.exit(0));`, []],
  ['under a plain script', `import './exits.cjs';`, []],
])('an exit %s leaves the report incomplete', async (_, text, expected) => {
  const { observe } = project({ 'a.test.mjs': text, 'exits.cjs': 'process.exit(0);' });
  for (const command of text.includes('node:test') ? ['node --test', 'node a.test.mjs'] : ['node --test']) {
    const run = await observe(command);
    expect([run.exit, results(run), completeness(run)]).toEqual([0, expected, [false]]);
  }
});

test('a file may end itself once its tests are done', async () => {
  const run = await project({
    'a.test.mjs': `${HEAD}test('one', () => {}); after(() => process.exit(0));`,
    'b.test.mjs': `${HEAD}describe('s', () => { test('two', () => {}); after(() => process.exit(0)); });`,
    'c.test.mjs': 'process.exit(0);',
    'd.test.mjs': HEAD,
  }).observe('node --test');
  expect(results(run)).toEqual([
    'a.test.mjs: one: passed',
    'b.test.mjs: s > two: passed',
    'c.test.mjs: (file): passed',
  ]);
  expect(completeness(run)).toEqual([true]);
});

test('a file that does not load is told from a script whose assertion fails', async () => {
  const run = await project({
    'a.test.mjs': `${HEAD}import { missing } from './source.mjs'; test('one', missing);`,
    'b.test.cjs': `require('assert').equal(1, 2);`,
    'source.mjs': '',
  }).observe('node --test');
  expect(results(run)).toEqual(['a.test.mjs: (file): load', 'b.test.cjs: (file): assertion']);
  expect(messageOf(run, '(file)')).toContain(`does not provide an export named 'missing'`);
  expect(completeness(run)).toEqual([false]);
});

test('no tests is a complete and empty report, and no runner is no report', async () => {
  const { observe } = project({});
  expect((await observe('node --test')).reports).toEqual([{ runner: 'node:test', complete: true, tests: [] }]);
  expect((await observe('node -e 0')).reports).toEqual([]);
});

test('tests see their usual environment, and a runner that they start is not counted', async () => {
  const run = await project({
    'a.test.mjs': `${HEAD}import { spawnSync } from 'node:child_process';
      test('one', () => {
        assert.doesNotMatch(JSON.stringify(process.env), /agy-gate-results/);
        assert.equal(spawnSync('node', ['--test', 'inner.mjs'], { env: { PATH: process.env.PATH } }).status, 1);
      });`,
    'inner.mjs': `${HEAD}test('inner', () => assert.fail());`,
  }).observe('node --test');
  expect(results(run)).toEqual(['a.test.mjs: one: passed']);
});

test('the hooks do not count towards coverage', async () => {
  const run = await project(ONE).observe('node --test --experimental-test-coverage');
  expect([run.output.includes('all files'), run.output.includes('preload')]).toEqual([true, false]);
});

test('names hold nothing that changes between runs', async () => {
  const text = `${HEAD}import fs from 'node:fs'; test(import.meta.url + ' in ' + fs.mkdtempSync('/tmp/t-'), (t) => {
    fs.rmdirSync(t.name.split(' in ')[1]); });`;
  const run = await project({ 'a.test.mjs': text }).observe('node --test');
  expect(results(run)).toEqual(['a.test.mjs: …/a.test.mjs in /tmp/…: passed']);
});

test('a focus runs the named tests, or their files', async () => {
  const { observe } = project({ ...MIXED, 'b.test.mjs': `${HEAD}test('x > 1', () => {}); test('other', () => {});` });
  const tests = [{ file: 'b.test.mjs', name: 'x > 1' }];
  expect(results(await observe('node --test', { focus: { tests } }))).toEqual(['b.test.mjs: x > 1: passed']);
  expect(results(await observe('node --test', { focus: { tests, wholeFiles: true } }))).toHaveLength(2);
  const nested = await observe('node --test', { focus: { tests: [{ file: 'a.test.mjs', name: 'parent > child' }] } });
  expect(results(nested)).toEqual(['a.test.mjs: parent > child: assertion', 'a.test.mjs: parent: assertion']);
  expect(completeness(nested)).toEqual([true]);
});

test('testsOnly passes linters over, and names the running test', async () => {
  const run = await project({
    'node_modules/eslint/bin/eslint.js': 'process.exit(1);',
    'a.test.mjs': `${HEAD}describe('s', () => test('one', () => assert.match(process.env.AGY_GATE_TEST, /mjs\\ts > one$/)));`,
  }).observe('node node_modules/eslint/bin/eslint.js && node --test', { testsOnly: true });
  expect(results(run)).toEqual(['a.test.mjs: s > one: passed']);
});
