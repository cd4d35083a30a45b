import { describe, expect, test } from 'vitest';
import { noSandbox } from '../support/sandbox.ts';
import { project, scripts } from './support.ts';

const FILES = {
  'a.test.cjs': `require('node:test')('one', () => require('node:assert').fail());`,
  'passes.cjs': `require('node:test')('two', () => {});`,
  'last.sh': 'set -e\nnode -e 0\n# The tests.\nnode --test\n',
  'first.sh': 'set -e\nnode --test\nnode -e 0\n',
  'driver.cjs': `require('node:child_process').execSync('node --test');`,
  'package.json': scripts({
    test: 'node --test',
    lint: 'node -e 0',
    last: 'npm run lint && npm test',
    first: 'node --test && npm run lint',
    followed: 'node --test',
    postfollowed: 'node -e 0',
    prebuild: 'node --test',
    build: 'node -e 0',
  }),
  Makefile: [
    'test:\n\t@node --test',
    'lint:\n\t@node -e 0',
    'last: lint\n\tcd . && node --test',
    'first:\n\tnode --test\n\tnode -e 0',
    'all: test lint',
    'nested: lint\n\t$(MAKE) test\n',
  ].join('\n'),
};

describe('failing tests are the whole cause', () => {
  const explained = async (command: string, sandboxed = false) => {
    const run = await project(FILES, { sandboxed }).observe(command);
    expect(run.exit).not.toBe(0);
    return run.onlyTestsFailed;
  };

  test.each([
    'node --test',
    'node --test 2>&1 | tail -3',
    'node --test passes.cjs\nnode --test a.test.cjs',
    '(cd . && A=1 timeout 60 node --test)',
    'sh last.sh',
    'npm run last',
    'make test',
    'make last',
    'make nested',
  ])('of %j', async (command) => expect(await explained(command)).toBe(true));

  test.skipIf(noSandbox)('in the sandbox', async () => expect(await explained('npm test', true)).toBe(true));

  test.each([
    'node --test && true',
    'node --test\ntrue',
    'node --test a.test.cjs && node --test passes.cjs',
    'node --test || exit 1',
    'node --test || true; false',
    'node --test | grep -q missing',
    'node --test passes.cjs && false',
    'for n in 1 2; do node --test; done',
    'sh first.sh',
    'node driver.cjs',
    'npm run first',
    'npm run followed',
    'npm run build',
    'make first',
    'make all',
    'make test lint',
  ])('not of %j', async (command) => expect(await explained(command)).toBe(false));
});
