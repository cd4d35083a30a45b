import { expect, test } from 'vitest';
import { codes } from '../../support/cli.ts';
import { project, writes } from '../../support/job.ts';

const TEST = "require('node:test')('one', () => require('assert').equal(require('./index.js').n, 1));";
const NO_PACKAGE: Record<string, string> = { turbo: "--filter='!*'", nx: '--exclude a' };
const source = (value: string) => ({ 'packages/a/index.js': `exports.n = ${value};\n` });

// The cached task names only the test as its input, so a cache would not notice a change to the source.
test.each([
  [
    'turbo',
    '2.11.19',
    'turbo run test',
    "turbo run test --filter='[HEAD]'",
    { tasks: { test: { inputs: ['test.js'] } } },
  ],
  [
    'nx',
    '24.2.1',
    'nx run-many -t test',
    'nx affected -t test --uncommitted',
    { targetDefaults: { test: { cache: true, inputs: ['{projectRoot}/test.js'] } } },
  ],
])('%s runs the tests each time, and their results are read', async (tool, version, command, partial, settings) => {
  const { json, agy, run } = project([writes(source('2')), writes(source('2 - 1'))], {
    'package.json': JSON.stringify({
      name: 'all',
      packageManager: 'npm@11.0.0',
      workspaces: ['packages/*'],
      scripts: { test: command, partial, idle: `${command} ${NO_PACKAGE[tool]}` },
      devDependencies: { [tool]: version },
    }),
    [`${tool}.json`]: JSON.stringify(settings),
    'packages/a/package.json': JSON.stringify({
      name: 'a',
      scripts: { test: 'echo >> /tmp/runs; node --test test.js' },
    }),
    'packages/a/test.js': TEST,
    '.gitignore': 'node_modules\n.turbo\n.nx\n',
    ...source('1'),
  });
  await json('init');
  const twice = 'npm test && npm test && test $(wc -l < /tmp/runs) = 2';
  const { attempts } = await json('run', 'Change n', '--verify', twice, '--probe-time', '0');
  expect(attempts).toMatchObject([{ exit: 14, tests: { broken: [{ name: 'one' }] } }, { exit: 0 }]);

  // The candidate is committed, unless the verifier asks for what is not.
  agy.script({ turns: [writes({ 'packages/a/test.js': `${TEST}\nthrow 1;` })] });
  const verdict = async (verifier: string) => codes(await run('--verify', verifier, '--repairs', '0'));
  expect(await verdict('npm run idle')).toContain('no_tests');
  expect(await verdict('npm run partial')).toContain('verifier_failed');
});
