import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { type Files, tempDir, writeFiles } from '../support/repo.ts';
import { noSandbox } from '../support/sandbox.ts';

const EDIT = writes({ 'a.txt': 'new\n' });
const FILES = { 'a.txt': 'old\n', '.gitignore': '.env\ndist\n' };
const connect = (port: number) => `require('net').connect(${port}, '127.0.0.1')`;

describe.skipIf(noSandbox)('a fault of the terms', () => {
  test.each<[string, string, Files, Files?]>([
    ['program_missing', 'no-such-tool --check', {}],
    [
      'not_installed',
      'node t.js',
      { 't.js': "require('left-pad')", 'package.json': '{"dependencies": {"left-pad": "1"}}' },
    ],
    ['file_not_copied', 'source .env', {}, { '.env': 'A=1' }],
    ['file_not_copied', 'set -u; echo $API_URL', {}, { '.env': 'API_URL=1' }],
    ['not_built', 'node dist/a.js', {}, { 'dist/a.js': '' }],
    ['service_missing', 'node t.js', { 't.js': connect(7002) }],
    ['service_missing', 'sh t.sh', { 't.sh': 'echo dial tcp :6379: connect: connection refused; exit 1' }],
    ['network_needed', 'node t.js', { 't.js': "require('dns').lookup('a.invalid', (error) => { throw error; })" }],
    ['link_to_checkout', 'cat CHECKOUT/a.txt', {}],
  ])('%s stops `%s` before agy starts', async (code, verifier, files, untracked = {}) => {
    const { agy, repo, run } = project([EDIT], { ...FILES, ...files });
    repo.write(untracked);
    const result = await run('--verify', verifier.replace('CHECKOUT', repo.root));
    expect([result.exit, codes(result), agy.calls()]).toEqual([2, [code], []]);
  });

  test('setup that fails shows its first error, however much usage follows', async () => {
    const { run } = project([EDIT], FILES);
    const { reasons } = await run('--setup', 'seq 30; echo npm error: stale lock; seq 100 150; exit 1');
    expect(reasons[0].message).toMatch(/exited with 1\.\nnpm error: stale lock\n100\n[\d\n]+…\n141\n[\d\n]+150$/);
  });

  test.each<[string, string, Files]>([
    ['a script that the task is to write', './check.sh', {}],
    ['a module that the task is to write', 'node t.js', { 't.js': "require('./feature')" }],
    [
      'a server of its own that does not start',
      'node t.js',
      { 't.js': connect(7002), 'server.js': '// server.listen(7002)' },
    ],
  ])('is not %s', async (_, verifier, files) => {
    const { agy, run } = project([EDIT], { ...FILES, ...files });
    expect([(await run('--verify', verifier, '--repairs', '0')).exit, agy.calls().length]).toEqual([14, 1]);
  });

  describe('in spite of setup', () => {
    const crash = (code: string) => `mkdir -p node_modules/runner && echo "${code}" > node_modules/runner/cli.js`;
    const pluginFails = (name: string) => `echo "PluginValidationError: Plugin '${name}' for hook"; exit 3`;
    const typesFail = (also = '') =>
      `echo node_modules/undici-types/a.d.ts:9:8; yes ✖ | head -50000; echo ${also}; exit 1`;
    const RUNNER = 'node node_modules/runner/cli.js';

    test.each<[string, string, string, string, Files]>([
      ['not_installed', 'mock', 'true', 'python3 -S t.py', { 't.py': 'import mock' }],
      ['not_installed', 'yaml', 'true', 'python3 -S t.py', { 't.py': 'import yaml', 'requirements.txt': 'PyYAML==6' }],
      ['program_missing', 'nox', 'true', '.venv/bin/nox', {}],
      ['runner_broken', 'runner', crash("throw new Error('bad plugin')"), RUNNER, {}],
      ['runner_broken', 'pytest', 'true', pluginFails('flake8'), {}],
      ['runner_broken', 'undici-types', 'true', typesFail(), {}],
      ['runner_broken', 'numpy', 'true', 'echo .venv/site-packages/numpy/a.pyi:1: error: syntax; exit 2', {}],
      ['runner_broken', 'java', 'true', 'echo error: release version 99 not supported; exit 1', {}],
    ])('is %s, unless the task names %s', async (code, name, setup, verifier, files) => {
      const { agy, json } = project([EDIT], { ...FILES, ...files });
      const run = (task: string) => json('run', task, '--setup', setup, '--verify', verifier, '--repairs', '0');
      const stopped = await run('Change a');
      expect([stopped.exit, codes(stopped), agy.calls()]).toEqual([2, [code], []]);
      expect([(await run(`Mend ${name}.`)).exit, agy.calls().length]).toEqual([14, 1]);
    });

    test.each<[string, string, string, Files]>([
      ['source that crashes its runner', crash("require(process.cwd() + '/bug.js')"), RUNNER, { 'bug.js': 'let let' }],
      ["the project's own plugin", 'true', pluginFails('conftest.py'), { 'conftest.py': '' }],
      ["an error in the project's own types", 'true', typesFail('a.ts:1:1'), { 'a.ts': '' }],
      ['a file that a runner misses', crash("require('fs').readFileSync(process.cwd() + '/out')"), RUNNER, {}],
      ['a Python module that the task is to write', 'true', 'python3 -S t.py', { 't.py': 'import feature' }],
      ['a package that an edit can add', 'true', 'node t.js', { 't.js': "require('left-pad')" }],
    ])('is not %s', async (_, setup, verifier, files) => {
      const { agy, run } = project([EDIT], { ...FILES, ...files });
      const { exit } = await run('--setup', setup, '--verify', verifier, '--repairs', '0');
      expect([exit, agy.calls().length]).toEqual([14, 1]);
    });
  });

  test('is a test that skips for a withheld variable, until the user decides', async () => {
    const { agy, options, run } = project([EDIT], {
      'test/db.js': 'exports.url = process.env.TEST_DATABASE_URL',
      'test/a.test.js':
        "const test = require('node:test');\nconst { url } = require('./db');\ntest('runs', () => {}); test('query', { skip: !url }, () => {});",
    });
    options.env.TEST_DATABASE_URL = 'postgres://me:secret@localhost/db';
    const attempt = () => run('--verify', 'node --test test/a.test.js');
    const stopped = await attempt();
    expect([stopped.exit, stopped.reasons[0].message, agy.calls()]).toEqual([
      2,
      expect.stringContaining('TEST_DATABASE_URL'),
      [],
    ]);
    for (const [key, ran] of [
      ['withhold_env', 1],
      ['pass_env', 2],
    ]) {
      writeFiles(agy.env.HOME, { '.config/agy-gate/config.yaml': `${key}: TEST_DATABASE_URL` });
      expect(await attempt()).toMatchObject({ exit: 0, tests: { ran } });
    }
  });

  test.runIf(process.platform === 'linux')('is a sibling folder, until sandbox_read names it', async () => {
    const sibling = tempDir();
    writeFiles(sibling, { lib: '' });
    const { agy, run } = project([EDIT], FILES);
    const attempt = () => run('--verify', `cat ../${basename(sibling)}/lib`);
    expect((await attempt()).reasons).toMatchObject([{ code: 'sibling_hidden', path: sibling }]);
    writeFiles(agy.env.HOME, { '.config/agy-gate/config.yaml': `sandbox_read: ${sibling}` });
    expect((await attempt()).exit).toBe(0);
  });
});
