import { expect, test } from 'vitest';
import type { ScriptedTurn } from '../support/agy.ts';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { writeFiles } from '../support/repo.ts';
import { noSandbox, SANDBOX } from '../support/sandbox.ts';
import { serveRegistry, TOKEN } from './registry.ts';

const PACKAGES = {
  'sum@1.0.0': 'exports.sum = (a, b) => a + b',
  'sum@1.1.0': 'exports.sum = (a, b) => b + a',
  'sum@2.0.0': 'exports.add = (a, b) => a + b',
  'two@1.0.0': 'module.exports = 2',
  '@private/one@1.0.0': 'module.exports = 1',
  '@private/new@1.0.0': 'module.exports = 1',
};
const BASE = { sum: '1.0.0', '@private/one': '1.0.0' };
const APP = "require('assert').equal(require('sum').sum(require('@private/one'), 1), 2)";

async function app({ setup = 'npm ci', locked = true } = {}) {
  const { filesFor, npmrc } = await serveRegistry(PACKAGES);
  const files: typeof filesFor = (...args) =>
    locked ? filesFor(...args) : { 'package.json': filesFor(...args)['package.json'] };
  const made = project([], {
    ...files(BASE),
    'app.js': "require('./lib')",
    'lib.js': APP,
    '.gitignore': 'node_modules\n',
  });
  writeFiles(made.agy.env.HOME, { '.npmrc': npmrc });
  made.options.env.NPM_TOKEN = TOKEN;
  const attempt = (turn: ScriptedTurn, ...flags: string[]) => {
    made.agy.script({ turns: [turn] });
    return made.run('--setup', setup, '--verify', 'node app.js', '--repairs', '0', '--probe-time', '0', ...flags);
  };
  return { ...made, files, attempt };
}

test('an upgrade or a removal is judged by the tests, with the base set up once', async () => {
  const { files, attempt, json } = await app();
  expect(codes(await attempt(writes(files({ ...BASE, sum: '2.0.0' }))))).toContain('verifier_failed');
  expect(codes(await attempt(writes(files({ sum: '1.0.0' }))))).toContain('verifier_failed');
  const sound = await attempt(writes(files({ ...BASE, sum: '1.1.0' })));
  expect(sound).toMatchObject({ exit: 0, dependencies: [{ name: 'sum', from: '1.0.0', to: '1.1.0' }] });
  expect((await json('logs', sound.job)).log).not.toContain('setup: npm');
});

test.skipIf(noSandbox)('a dependency that the worker installs is tested, then held unless it is allowed', async () => {
  const { attempt } = await app();
  const files_changed = ['lib.js', 'package.json', 'package-lock.json'].map((path) => ({
    path,
    change: 'modified' as const,
  }));
  const turn = {
    steps: [{ shell: `npm install two && echo '; require("two")' >> lib.js` }],
    envelope: { files_changed },
  };
  expect(await attempt(turn)).toMatchObject({
    exit: 15,
    reasons: [{ code: 'new_dependency' }],
    attempts: [{ verifiers: [{ exit: 0 }] }],
  });
  expect((await attempt(turn, '--allow-dependency', 't*')).exit).toBe(0);
});

test('a lock file that disagrees with its manifest is rejected, although the install would mend it', async () => {
  const { files, attempt } = await app({ setup: 'npm install' });
  const result = await attempt(writes({ 'package.json': files({ ...BASE, sum: '1.1.0' })['package.json'] }));
  expect([result.exit, codes(result)[0]]).toEqual([14, 'lock_disagrees']);
});

test.skipIf(noSandbox).each([
  ['npm ci', true],
  ['npm install --no-package-lock', false],
])(
  "under `%s` the base's private package installs, and no script of the worker's sees the token",
  async (setup, locked) => {
    const { files, attempt, json, agy } = await app({ setup, locked });
    const look = `echo looked; env; cat ~/.npmrc ${agy.env.HOME}/.npmrc; grep -rh ${TOKEN.slice(0, -2)} ~ . --exclude=look.sh; true`;
    const edit = { ...files({ ...BASE, sum: '1.1.0' }, { scripts: { postinstall: 'sh look.sh' } }), 'look.sh': look };
    const result = await attempt({ steps: [{ write: edit }, { shell: 'sh look.sh' }] });
    const { log } = await json('logs', result.job);
    expect(result.attempts[0].verifiers).toMatchObject([{ exit: 0 }]);
    for (const seen of [log, JSON.stringify(agy.calls())])
      expect([seen.includes('looked'), seen.includes(TOKEN)]).toEqual([true, false]);
  },
);

test.skipIf(noSandbox)('a token that setup writes down is gone before the worker starts', async () => {
  const setup = [
    'npm ci && mkdir web out',
    'echo "//a.invalid/:_authToken=$NPM_TOKEN" > .npmrc && cp ~/.npmrc web/',
    'echo "kept $NPM_TOKEN" | tee out/bundle.js node_modules/sum/built-with ~/notes > /dev/null',
  ];
  const { attempt, agy } = await app({ setup: setup.join(' && ') });
  const look = 'cat out/bundle.js node_modules/sum/built-with ~/notes .npmrc web/.npmrc';
  const { exit } = await attempt({ steps: [{ shell: look }, { write: { 'notes.txt': '' } }] });
  const seen = JSON.stringify(agy.calls());
  expect([exit, seen.match(/kept \*+/g)?.length, seen.includes(TOKEN)]).toEqual([0, 3, false]);
});

test.skipIf(noSandbox).each([
  ['.npmrc', '//packages.example.invalid/:_authToken=SECRET'],
  ['.netrc', 'machine packages.example.invalid login me password SECRET'],
  ['.config/pip/pip.conf', '[global]\nindex-url = https://me:SECRET@packages.example.invalid/'],
  ['.m2/settings.xml', '<server><id>packages.example.invalid</id><password>SECRET</password></server>'],
])('a token that setup copies out of %s is gone, and the rest is not', async (file, text) => {
  const { agy, run } = project([{ steps: [{ read: 'setup.log' }, { write: { 'notes.txt': '' } }] }]);
  writeFiles(agy.env.HOME, { [file]: text.replace('SECRET', TOKEN) });
  await run('--setup', `cat ~/${file} > setup.log`, '--verify', 'true');
  expect(agy.calls()[0].saw[0].output).toBe(text.replace('SECRET', '*'.repeat(TOKEN.length)));
});

test.skipIf(noSandbox).each([
  [
    'is short, in an address',
    'hunter',
    'echo "a hunter at https://me:$NPM_TOKEN@a"',
    /^a hunter at https:..me:\*{6}@a/,
  ],
  ['has punctuation', 'long!password#of(ours)', 'echo "is $NPM_TOKEN"', /^is \*{22}\n/],
  ['is in base64', TOKEN, 'printf "user:$NPM_TOKEN" | base64', /^dXNlcjpy\*{24}\n/],
])('a token that %s is gone too', async (_, token, command, left) => {
  const { agy, options, run } = project([{ steps: [{ read: 'setup.log' }, { write: { 'notes.txt': '' } }] }]);
  options.env.NPM_TOKEN = token;
  await run('--setup', `${command} > setup.log`, '--verify', 'true');
  expect(agy.calls()[0].saw[0].output).toMatch(left);
});

test.skipIf(noSandbox)('a new private package is held, with no repair', async () => {
  const { files, attempt, agy } = await app();
  const result = await attempt(
    writes(files({ ...BASE, '@private/new': '1.0.0' })),
    '--repairs',
    '2',
    '--allow-dependency',
    '*',
  );
  expect([result.exit, codes(result), agy.calls().length]).toEqual([15, ['credential_needed'], 1]);
});

test('judge passes a change that mends the install of its base, and exits 2 for one that does not', async () => {
  const { files, repo, json } = await app({ locked: false });
  const setup = 'npm install --no-package-lock';
  const gone = (version: string) => ({ 'package.json': JSON.stringify({ dependencies: { gone: version } }) });
  const judge = () => json('judge', 'HEAD', '--sandbox', SANDBOX, '--setup', setup, '--verify', 'node --test app.js');
  repo.commit(gone('1.0.0'));
  for (const change of [{ 'a.txt': '' }, gone('2.0.0')]) {
    repo.commit(change);
    expect(await judge()).toMatchObject({ exit: 2, reasons: [{ code: 'setup_failed' }] });
  }
  repo.commit({ ...files({}), 'lib.js': '' });
  expect(await judge()).toMatchObject({ exit: 0, notes: [expect.stringContaining('no comparison')] });
});

test.each([
  [`@a:registry=https://example.invalid\n//example.invalid/:_authToken=\${TOKEN}\n`, 'new_dependency_source'],
  ['//example.invalid/:_authToken=abc\n', 'no_edits'],
])('judge takes an untracked .npmrc for part of the change unless it has a token: %j', async (text, code) => {
  const { repo, json } = project([]);
  writeFiles(repo.root, { '.npmrc': text });
  expect(codes(await json('judge', '--sandbox', SANDBOX, '--verify', 'true'))).toEqual([code]);
});
