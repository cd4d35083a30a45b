import { chmodSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Git } from '../../gate/index.ts';
import { machineInputs, repositoryInputs } from '../../src/workspace/setup-inputs.ts';
import { createRepo, type Files, tempDir, writeFiles } from '../support/repo.ts';

/** Whether committing `path` makes the output of `command` stale. */
async function goesStale(command: string, files: Files, path = 'src/code') {
  const repo = createRepo(files);
  const inputsAt = (id: string) =>
    repositoryInputs(new Git(repo.root), { id, tree: repo.git('rev-parse', `${id}^{tree}`) }, [command]);
  return String(await inputsAt(repo.base)) !== String(await inputsAt(repo.commit({ [path]: 'new' })));
}

test.each([
  ['npm ci', false],
  ['cd web && npm ci --no-audit', false],
  ['npm --prefix web ci', false],
  ['corepack pnpm install --filter @app/web', false],
  ['yarn --immutable', false],
  ['python3 -m venv .venv && .venv/bin/pip install -r requirements.txt', false],
  ['yarn build', true],
  ['npm install ./vendor', true],
  ['npm ci && npm run build', true],
  ['cd web; make', true],
  ['pip install -e .', true],
])('`%s` depends on the source: %s', async (command, stale) => {
  expect(await goesStale(command, {})).toBe(stale);
});

test.each([
  [{ main: './index.js', bin: 'src/code', scripts: { build: 'tsc' }, dependencies: { a: '~1.0.0' } }, false],
  [{ scripts: { prepare: 'husky || true', preinstall: 'npx only-allow pnpm' } }, false],
  [{ scripts: { prepare: 'husky && tsc' } }, true],
  [{ scripts: { dependencies: 'cp src out' } }, true],
  [{ dependencies: { a: './vendor/a' } }, true],
  [{ devDependencies: { a: 'a.tar.gz' } }, true],
  [{ overrides: { a: { b: 'file:vendor/b' } } }, true],
  ['not an object', true],
])('an install of %j depends on the source: %s', async (manifest, stale) => {
  expect(await goesStale('npm ci', { 'package.json': `\ufeff${JSON.stringify(manifest)}` })).toBe(stale);
});

test.each([
  ['pytest==8 # see docs/a\r\n--index-url https://example.invalid/simple\r\nb @ git+https://example.invalid/b', false],
  ['vendor/package', true],
  ['a @ file:vendor', true],
  ['-r base.txt', true],
  ['--find-links wheels', true],
])('the requirements %j depend on the source: %s', async (text, stale) => {
  expect(await goesStale('pip install -r requirements.txt', { 'requirements.txt': text })).toBe(stale);
});

test("the file of a workspace's command is an input, and its other files are not", async () => {
  const files = { 'package.json': '{}', 'p/a/package.json': '{"bin": {"a": "./cli.js"}}' };
  expect(await goesStale('npm ci', files, 'p/a/cli.js')).toBe(true);
  expect(await goesStale('npm ci', files, 'p/a/index.js')).toBe(false);
});

test('replacing a program that setup names changes its inputs', () => {
  const bin = tempDir();
  vi.stubEnv('PATH', bin);
  onTestFinished(() => void vi.unstubAllEnvs());
  const install = () => {
    writeFiles(bin, { installer: '' });
    chmodSync(join(bin, 'installer'), 0o755);
  };
  install();
  const before = machineInputs(['installer --all']);
  expect(machineInputs(['installer --all'])).toEqual(before);
  renameSync(join(bin, 'installer'), join(bin, 'old'));
  install();
  expect(machineInputs(['installer --all'])).not.toEqual(before);
});
