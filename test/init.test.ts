import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../src/config/load.ts';
import { init } from '../src/init/init.ts';
import { cliJson, codes } from './support/cli.ts';
import { project, writes } from './support/job.ts';
import { createRepo, type Files } from './support/repo.ts';
import { SANDBOX } from './support/sandbox.ts';

const pkg = (fields: object = {}) => JSON.stringify({ scripts: { test: 'node --test' }, ...fields });

test.each<[string, Files, string[], string[]]>([
  ['npm', { 'package.json': `\ufeff${pkg()}`, 'package-lock.json': '{}' }, ['npm ci'], ['npm test']],
  [
    'an ignored lock file, which a job would not have',
    { 'package.json': pkg(), 'package-lock.json': '{}', '.gitignore': 'package-lock.json' },
    ['npm install --no-package-lock'],
    ['npm test'],
  ],
  [
    "npm's placeholder",
    { 'package.json': pkg({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) },
    ['npm install --no-package-lock'],
    [],
  ],
  [
    'a pnpm workspace',
    { 'package.json': pkg({ scripts: { typecheck: 'tsc' } }), 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': '' },
    ['pnpm install --frozen-lockfile'],
    ['pnpm run typecheck', 'pnpm --recursive test'],
  ],
  ['yarn 1', { 'package.json': pkg(), 'yarn.lock': '' }, ['yarn install --frozen-lockfile'], ['yarn test']],
  ['yarn 4', { 'package.json': pkg(), 'yarn.lock': '__metadata:\n' }, ['yarn install --immutable'], ['yarn test']],
  ['bun', { 'package.json': pkg(), 'bun.lock': '' }, ['bun install --frozen-lockfile'], ['bun run test']],
  [
    'uv',
    { 'uv.lock': '', 'pyproject.toml': '[dependency-groups]\ndocs = ["a"]\nqa = ["pytest>=8"]\n' },
    ['uv sync --frozen --group qa'],
    ['uv run --no-sync python -m pytest'],
  ],
  [
    'poetry',
    { 'pyproject.toml': '[tool.poetry.group.test.dependencies]\npytest = "*"\n' },
    ['POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --with test'],
    ['.venv/bin/python -m pytest'],
  ],
  [
    'pip',
    { 'requirements.txt': '', 'requirements-docs.txt': '' },
    ['python3 -m venv .venv', '.venv/bin/pip install -r requirements.txt pytest'],
    ['.venv/bin/python -m pytest'],
  ],
  [
    'tests that pytest would not find',
    { 'setup.py': '', 'test.py': '' },
    ['python3 -m venv .venv', '.venv/bin/pip install -e . pytest'],
    [".venv/bin/python -m pytest -o 'python_files=test*.py *_test.py *_tests.py'"],
  ],
  [
    'a cargo workspace',
    { 'Cargo.toml': '[workspace]\r\n', 'Cargo.lock': '', '.gitignore': '/target/\n' },
    ['cargo fetch --locked'],
    ['cargo test --offline --no-fail-fast --workspace'],
  ],
  [
    'projects in folders, whose names stay text',
    { 'my api;x/go.mod': '', 'my api;x/tools/go.mod': '', 'docs/package.json': pkg() },
    ["cd './my api;x' && go mod download"],
    ["cd './my api;x' && go test ./..."],
  ],
  ['a Makefile around Go', { 'go.mod': '', Makefile: 'test:' }, ['go mod download'], ['go test ./...']],
  ['make', { Makefile: 'test := 1\nall check: a\n' }, [], ['make check']],
  [
    'CMake, with bindings below it',
    { 'CMakeLists.txt': 'option(A_BUILD_TESTS "" OFF)\ninclude(CTest)', Makefile: '', 'py/setup.py': '' },
    ['cmake -S . -B build -DA_BUILD_TESTS=ON'],
    ['cmake --build build', 'ctest --test-dir build --output-on-failure'],
  ],
  [
    'Deno',
    { 'deno.jsonc': '// a\n{"tasks": {"test": "x"}}', 'deno.lock': '' },
    ['deno install --frozen'],
    ['deno task test'],
  ],
  ['Maven', { 'pom.xml': '' }, [expect.stringMatching(/^mvn /)], ['mvn -B --offline test']],
  [
    'Gradle',
    { 'build.gradle': '', gradlew: '' },
    [expect.stringMatching(/--dry-run help$/)],
    ['./gradlew --no-daemon --offline test'],
  ],
  ['nothing known', { 'README.md': '' }, [], []],
])('proposes commands for %s', async (_, files, setup, verify) => {
  const { root } = createRepo(files);
  const result = await init({ repo: root });
  const plain = (commands: string[]) => commands.map((command) => command.replace(/^corepack /, ''));
  expect([plain(result.setup), plain(result.verify)]).toEqual([setup, verify]);
  expect(await loadConfig(root)).toEqual({ version: 1, setup: result.setup, verify: result.verify });
  expect(result.notes.some((note) => note.startsWith('No test command'))).toBe(verify.length === 0);
});

test('replaces a file only with --force, and never writes through a link', async () => {
  const repo = createRepo({ 'go.mod': '', '.agy-gate.yaml': '# mine\n', 'other.txt': 'kept' });
  const run = (...flags: string[]) => cliJson(['init', ...flags], { cwd: repo.root });
  expect(codes(await run())).toEqual(['config_exists']);
  expect(await run('--dry-run')).toMatchObject({ exit: 0, written: false });
  expect(repo.read('.agy-gate.yaml')).toBe('# mine\n');
  await run('--force');
  expect(repo.read('.agy-gate.yaml')).toContain('go test ./...');
  repo.write({ '.agy-gate.yaml': null });
  symlinkSync('other.txt', join(repo.root, '.agy-gate.yaml'));
  expect([(await run('--force')).exit, repo.read('other.txt')]).toEqual([64, 'kept']);
});

test('names a broken manifest, and writes nothing', async () => {
  const repo = createRepo({ 'package.json': '{' });
  await expect(init({ repo: repo.root })).rejects.toThrow(/Correct .*package.json/);
  expect(repo.has('.agy-gate.yaml')).toBe(false);
});

test('what it proposes is enough for a job', async () => {
  const { json } = project([writes({ 'b.test.js': "require('node:test')('b', () => {});" })], {
    'package.json': pkg(),
  });
  await json('init');
  const { exit, attempts } = await json('run', 'Add a test', '--sandbox', SANDBOX);
  expect([exit, attempts[0].verifiers[0].command]).toEqual([0, 'npm test']);
});
