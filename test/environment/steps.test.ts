import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Git } from '../../base/git/git.ts';
import { installInputs } from '../../src/environment/install-inputs.ts';
import { GRADLE_DOWNLOAD, MAVEN_DOWNLOAD, splitSetup } from '../../src/environment/installers.ts';
import { machineInputs } from '../../src/environment/machine-inputs.ts';
import { Steps } from '../../src/environment/steps.ts';
import { createRepo, type Files, tempDir, writeFiles } from '../support/repo.ts';

/** For each step of `command`, whether committing `path` changes its key. */
async function staleSteps(command: string, files: Files, path = 'src/code', text = 'new') {
  const repo = createRepo(files);
  const treeOf = (id: string) => repo.git('rev-parse', `${id}^{tree}`);
  const base = { id: repo.base, tree: treeOf(repo.base) };
  const steps = new Steps(new Git(repo.root), { base, setup: [command], given: [], root: repo.root });
  const [before, after] = await Promise.all(
    [base.tree, treeOf(repo.commit({ [path]: text }))].map((tree) => steps.of(tree)),
  );
  return after.map(({ key }, at) => key !== before[at]?.key);
}

const goesStale = async (...args: Parameters<typeof staleSteps>) => (await staleSteps(...args)).includes(true);

test.each([
  ['cd web && npm ci && npm run build', ['cd web && npm ci'], ['cd web && npm run build']],
  ['npm ci && cd web && make "a && b"', ['npm ci'], ['cd web && make "a && b"']],
  ['npm ci && make || true', [], ['npm ci && make || true']],
  ['make && npm ci', [], ['make && npm ci']],
])('`%s` is divided into %j and %j', (command, install, build) => {
  expect(splitSetup([command])).toMatchObject({ install, build });
});

test("an install depends on its own ecosystem's manifests alone", async () => {
  expect(await staleSteps('npm ci && make', {}, 'Cargo.toml')).toEqual([false, true]);
  expect(await staleSteps('npm ci && make', {}, 'p/package-lock.json')).toEqual([true, true]);
});

test.each([
  ['', 'a/__init__.py', '__version__ = "1"\ncode', false],
  ['', 'a/__init__.py', '__version__ = "2"', true],
  ['', 'b/__init__.py', '', true],
  ['[build-system]\nbuild-backend = "hatchling.build"', 'a/code.py', '', false],
  ['[build-system]\nbuild-backend = "flit_scm:buildapi"', 'a/code.py', '', false],
  ['[build-system]\nbuild-backend = "maturin"', 'a/code.py', '', true],
  ['[tool.uv.sources]\nb = { path = "b", editable = true }', 'b/code.py', '', false],
  ['[tool.uv.sources]\nb = { path = "b" }', 'b/code.py', '', true],
  ['[tool.poetry.dependencies.b]\npath = "b"', 'b/code.py', '', true],
  ['[tool.poetry]\ninclude = [{ path = "tests", format = "sdist" }]', 'a/code.py', '', false],
])('an editable install of %j depends on %s becoming %j: %s', async (pyproject, path, text, stale) => {
  const files = { 'pyproject.toml': pyproject, 'a/__init__.py': '__version__ = "1"' };
  expect(await goesStale("pip install -e '.[test]' pytest", files, path, text)).toBe(stale);
});

test.each([
  ['npm ci', false],
  ['cd web && npm ci --no-audit', false],
  ['npm --prefix web ci', false],
  ['corepack pnpm install --filter @app/web', false],
  ['yarn --immutable', false],
  ['python3 -m venv .venv && .venv/bin/pip install -r requirements.txt', false],
  ['npm ci && npx playwright install chromium && npm i -g @a/b@2', false],
  ['cargo install cargo-nextest --locked && go install example.org/a@v1.2.0 && pipx install poetry==2.1', false],
  ['npm install -g .', true],
  ['cargo install --path tool', true],
  ['go install ./cmd/a', true],
  ['yarn build', true],
  ['npm install ./vendor', true],
  ['npm ci && npm run build', true],
  ['cd web; make', true],
  ['python3 -m pip -q install pytest', false],
  ['pip install .', true],
  [`./mvnw -B ${MAVEN_DOWNLOAD}`, false],
  [`gradle --no-daemon ${GRADLE_DOWNLOAD}`, false],
  [`mvn -B -Dmaven.compiler.source=8 -ntp -pl core ${MAVEN_DOWNLOAD} -Pci`, false],
  ['mvn -B dependency:resolve dependency:resolve-plugins -q', false],
  [`mvn --settings=ci.xml ${MAVEN_DOWNLOAD}`, true],
  ['mvn -Dmaven.repo.local=.m2 dependency:go-offline', true],
  [`gradle -Pjdk=17 ${GRADLE_DOWNLOAD}`, false],
  ['mvn -B package', true],
  ['uv sync --locked --group test', false],
  ['uv sync --no-editable', true],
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

test("an install that ignores scripts does not build the root's source, but may build a workspace's", async () => {
  const builds = JSON.stringify({ scripts: { prepare: 'tsc' } });
  expect(await goesStale('npm ci --ignore-scripts', { 'package.json': builds })).toBe(false);
  expect(await goesStale('npm ci --ignore-scripts && npm i', { 'package.json': builds })).toBe(true);
  expect(await goesStale('npm ci --ignore-scripts', { 'package.json': '{}', 'a/package.json': builds })).toBe(true);
});

test("the file of a workspace's command is an input, and its other files are not", async () => {
  const files = { 'package.json': '{}', 'p/a/package.json': '{"bin": {"a": "./cli.js"}}' };
  expect(await goesStale('npm ci', files, 'p/a/cli.js')).toBe(true);
  expect(await goesStale('npm ci', files, 'p/a/index.js')).toBe(false);
});

test('an input that is a link could lead to any file', async () => {
  const repo = createRepo({ 'conf/rc': '' });
  repo.sh('ln -s conf/rc .npmrc');
  expect(await installInputs(new Git(repo.root), repo.commit(), splitSetup(['npm ci']))).toBeUndefined();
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
