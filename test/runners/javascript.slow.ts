import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Files } from '../support/repo.ts';
import { completeness, count, messageOf, project, results, scripts, TOOLS } from './support.ts';

function installed(files: Files, sandboxed = false) {
  const made = project(
    { 'package.json': scripts({}), ...files },
    { sandboxed, env: { PATH: `${TOOLS}/node_modules/.bin:${process.env.PATH}` } },
  );
  symlinkSync(`${TOOLS}/node_modules`, join(made.root, 'node_modules'));
  return made;
}

const ONE = { 'a.test.js': `it('one', () => {});` };
const MIXED = {
  'a.test.js': `const assert = require('node:assert');
    describe('cart', () => {
      it('adds (1)', () => {});
      it('rounds', () => assert.strictEqual(1, 2));
      it('crashes', () => null.total);
      it.skip('later', () => {});
    });`,
  'b.test.js': `it('other', () => {});`,
};

describe.each([
  {
    runner: 'jest',
    command: 'jest -i',
    counts: /(\d+) failed, 1 skipped, (\d+) passed, 5 total/,
    bail: 'jest -i --bail',
  },
  {
    runner: 'vitest',
    command: 'vitest run --globals',
    counts: /Tests +(\d+) failed \| (\d+) passed/,
    bail: 'vitest run --globals --bail 1',
  },
  {
    runner: 'mocha',
    command: `mocha '*.test.js'`,
    counts: /(?=[\s\S]*(\d+) failing)(\d+) passing/,
    bail: `mocha --bail '*.test.js'`,
  },
])('$runner', ({ runner, command, counts, bail }) => {
  test('each test is reported as the runner counts it, in the sandbox', async () => {
    const run = await installed(MIXED, true).observe(command);
    expect(results(run)).toEqual([
      'a.test.js: cart > adds (1): passed',
      'a.test.js: cart > rounds: assertion',
      'a.test.js: cart > crashes: error',
      'a.test.js: cart > later: skipped',
      'b.test.js: other: passed',
    ]);
    expect(run.reports).toMatchObject([{ runner, complete: true }]);
    expect(counts.exec(run.output)?.slice(1).map(Number)).toEqual([count(run, 'failed'), count(run, 'passed')]);
    expect(messageOf(run, 'cart > crashes')).toMatch(/^TypeError: Cannot read[\s\S]*[( ]a\.test\.js:5/);
    expect(run.onlyTestsFailed).toBe(true);
  });

  test('the exit and the output are the same', async () => {
    await installed({ 'a.test.js': MIXED['a.test.js'] }).unchanged(
      command,
      / \(?\d+ ?ms\)?|, estimated.*|Start at.*|Duration.*/g,
    );
  });

  test.each([
    ['an exit on import', `process.reallyExit(0); it('one', () => {});`],
    ['an exit in a test', `it('one', () => {}); it('two', () => process.kill(process.pid, 'SIGKILL'));`],
    [
      'a hook that fails',
      `describe('s', () => { (globalThis.before ?? beforeAll)(() => { process.exit(0); }); it('one', () => {}); });`,
    ],
  ])('%s leaves the report incomplete', async (_, text) => {
    expect(completeness(await installed({ 'a.test.js': text }).observe(command))).toEqual([false]);
  });

  test('a file that does not load is named', async () => {
    const run = await installed({ 'a.test.js': `require('./missing');` }).observe(command);
    expect([results(run), completeness(run)]).toEqual([['a.test.js: (file): load'], [false]]);
    expect(messageOf(run, '(file)')).toContain('./missing');
  });

  test('bailing out leaves the report incomplete', async () => {
    expect(completeness(await installed(MIXED).observe(bail))).toEqual([false]);
  });

  test('a focus runs the named tests', async () => {
    const focus = { tests: [{ file: 'a.test.js', name: 'cart > adds (1)' }] };
    const run = await installed(MIXED).observe(command, { focus });
    expect([run.exit, results(run), completeness(run)]).toEqual([0, ['a.test.js: cart > adds (1): passed'], [true]]);
  });

  test('a runner that a test starts is not counted', async () => {
    const run = await installed({
      'a.test.js': `it('one', () => { require('node:child_process').execSync('node --test inner.js'); });`,
      'inner.js': `require('node:test')('inner', () => {});`,
    }).observe(`${command} ${runner === 'mocha' ? '--timeout' : '--testTimeout'} 60000`);
    expect(results(run)).toEqual(['a.test.js: one: passed']);
  });
});

test.each(['jest', 'jest --passWithNoTests', 'vitest run', 'mocha empty.js'])(
  '%s with no tests is complete and empty',
  async (command) => {
    expect((await installed({ 'empty.js': '' }).observe(command)).reports).toMatchObject([
      { complete: true, tests: [] },
    ]);
  },
);

test.each(['jest --listTests', 'vitest list --globals', 'mocha --version'])('%s is no report', async (command) => {
  expect((await installed(ONE).observe(command)).reports).toEqual([]);
});

test.each(['jest', 'vitest run --globals'])(`a matcher's failure under %s is an assertion`, async (command) => {
  const run = await installed({
    'a.test.js': `it('equal', () => expect([1]).toEqual([2]));
      it('throws', () => expect(() => {}).toThrow());
      it('rejects', () => expect(Promise.resolve(1)).rejects.toThrow());
      it('counts', () => expect.assertions(1));
      it('snapshot', () => expect(1).toMatchInlineSnapshot('2'));
      it('by hand', () => { throw new Error('wrong'); });
      it('hangs', () => new Promise(() => {}), 10);`,
  }).observe(command);
  expect(run.reports[0]?.tests.map(({ failure }) => failure)).toEqual([...Array(6).fill('assertion'), 'error']);
});

test(`the project's own reporters still run`, async () => {
  const run = await installed({
    ...ONE,
    'jest.config.js': `module.exports = { reporters: ['./reporter.js'] };`,
    'reporter.js': `module.exports = class { onRunComplete() { console.log('own reporter'); } };`,
    'vitest.config.mjs': `export default { test: { globals: true, reporters: ['tap-flat'] } };`,
  }).observe('jest && vitest run');
  expect(run.output).toMatch(/own reporter\nTAP version/);
  expect(results(run)).toEqual(['a.test.js: one: passed', 'a.test.js: one: passed']);
});

test.each([
  ['npm test', 'NODE_OPTIONS=--experimental-vm-modules jest --forceExit'],
  ['pnpm test', 'c8 mocha --exit a.test.js'],
  ['yarn test', 'nyc mocha a.test.js'],
  ['npm test', 'mocha --parallel --jobs 2 --enable-source-maps a.test.js'],
  ['npx --no jest', ''],
])('%s runs %j', async (command, script) => {
  const files = {
    'a.test.js': `it('one', () => require('node:assert').fail());`,
    'package.json': scripts({ test: script }),
  };
  const run = await installed(files).observe(command);
  expect([results(run), completeness(run), run.onlyTestsFailed]).toEqual([['a.test.js: one: assertion'], [true], true]);
});

test('an exit from a setup file leaves the report incomplete', async () => {
  const run = await installed({ ...ONE, 'setup.js': 'process.exit(0);' }).observe(
    'mocha --require ./setup.js a.test.js',
  );
  expect([run.exit, run.reports]).toEqual([0, [{ runner: 'mocha', complete: false, tests: [] }]]);
});

test(`a focus keeps Mocha's setup files`, async () => {
  const files = {
    'test/a.js': `it('one', () => ready());`,
    'test/setup.js': 'before(() => { global.ready = () => {}; });',
  };
  const run = await installed(files).observe('mocha', { focus: { tests: [{ file: 'test/a.js', name: 'one' }] } });
  expect(results(run)).toEqual(['test/a.js: one: passed']);
});

test('node:test is seen behind tsx', async () => {
  const files = { 'a.test.ts': `import { test } from 'node:test'; test('one', (): void => {});` };
  const run = await installed(files).observe('tsx --test a.test.ts && node --import tsx --test a.test.ts');
  expect(results(run)).toEqual(['a.test.ts: one: passed', 'a.test.ts: one: passed']);
  expect(completeness(run)).toEqual([true, true]);
});

test.each(['npm test --workspaces', 'pnpm -r --workspace-concurrency 1 test'])(
  '%s gives a report for each package',
  async (command) => {
    const member = (name: string, test: string) => JSON.stringify({ name, scripts: { test } });
    const run = await installed({
      'package.json': JSON.stringify({ private: true, workspaces: ['p/*'] }),
      'pnpm-workspace.yaml': 'packages: [p/*]',
      'p/a/package.json': member('a', 'mocha a.test.js'),
      'p/a/a.test.js': ONE['a.test.js'],
      'p/b/package.json': member('b', 'mocha a.test.js'),
      'p/b/a.test.js': `it('one', () => null.x);`,
    }).observe(command);
    expect([results(run), run.onlyTestsFailed]).toEqual([
      ['p/a/a.test.js: one: passed', 'p/b/a.test.js: one: error'],
      false,
    ]);
  },
);
