import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Git } from '../../base/git/git.ts';
import { machineInputs } from '../../src/workspace/machine-inputs.ts';
import { repositoryInputs } from '../../src/workspace/setup-inputs.ts';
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

test('an input that is a link could lead to any file', async () => {
  const repo = createRepo({ 'conf/rc': '' });
  repo.sh('ln -s conf/rc .npmrc');
  const base = { id: repo.commit(), tree: repo.git('rev-parse', 'HEAD^{tree}') };
  expect(await repositoryInputs(new Git(repo.root), base, ['npm ci'])).toContain(base.id);
});

test.each([
  ['installer --all', 'program', true],
  ['sh setup.sh', 'program', true],
  ['sh BIN/installer', 'program', true],
  ['echo done >> BIN/installer', 'program', false],
  ['./setup.sh', 'FLAVOUR', true],
  ['npm ci', 'FROM_MANIFEST', true],
  ['npm ci', 'FLAVOUR', false],
  ['npm ci', 'PATH', false],
  ['make', 'PATH', true],
])('`%s` depends on its %s: %s', (command, what, depends) => {
  const [root, bin] = [tempDir(), tempDir()];
  writeFiles(root, { 'setup.sh': 'set -e\nA=1 installer $FLAVOUR\n', 'package.json': '"echo $FROM_MANIFEST"' });
  vi.stubEnv('PATH', bin);
  onTestFinished(() => void vi.unstubAllEnvs());
  const install = () => {
    writeFileSync(join(bin, 'new'), '', { mode: 0o755 });
    renameSync(join(bin, 'new'), join(bin, 'installer'));
  };
  const inputs = () => JSON.stringify(machineInputs([command.replace('BIN', bin)], root));
  install();
  const before = inputs();
  if (what === 'program') install();
  else vi.stubEnv(what, `${bin}:/more`);
  expect(inputs() !== before).toBe(depends);
});
