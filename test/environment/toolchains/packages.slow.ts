import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import type { ScriptedTurn } from '../../support/agy.ts';
import { codes } from '../../support/cli.ts';
import { project, writes } from '../../support/job.ts';
import { tempDir, writeFiles } from '../../support/repo.ts';
import { serveRegistry, TOKEN } from '../registry.ts';

test.each([
  ['pnpm', 'pnpm', 'pnpm-lock.yaml'],
  ['Yarn 1', 'yarn', 'yarn.lock'],
  ['Yarn 4', 'yarn', 'yarn.lock'],
  ['Bun', 'bun', 'bun.lock'],
])("%s: the worker's upgrade is tested beside the base's private package", async (name, manager, lock) => {
  const { npmrc } = await serveRegistry({
    'n@1.0.0': 'exports.n = 1',
    'n@2.0.0': 'exports.n = 1',
    'n@3.0.0': '',
    '@private/p@1.0.0': '',
  });
  const { agy, repo, options, json } = project([], {
    'package.json': JSON.stringify({
      scripts: { test: 'node app.js' },
      dependencies: { n: '1.0.0', '@private/p': '1.0.0' },
    }),
    'app.js': "require('@private/p'); require('assert')(require('n').n)",
    '.gitignore': 'node_modules\n.yarn\n.pnp.*\n',
  });
  options.env.PATH = `${name === 'Yarn 4' ? `${process.env.BERRY}:` : ''}${process.env.PATH}`;
  const registry = /^registry=(.*)/.exec(npmrc)?.[1];
  writeFiles(agy.env.HOME, {
    '.npmrc': npmrc,
    '.yarnrc': `registry "${registry}"\n`,
    '.yarnrc.yml': `npmRegistryServer: ${registry}\nnpmAuthToken: ${TOKEN}\nunsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\n`,
  });
  await execa(manager, ['install'], {
    cwd: repo.root,
    env: { HOME: agy.env.HOME, XDG_CACHE_HOME: tempDir(), YARN_GLOBAL_FOLDER: tempDir(), PATH: options.env.PATH },
    extendEnv: false,
  });
  await json('init');
  repo.commit();
  const upgrade = async (version: string) => {
    const files_changed = ['package.json', lock].map((path) => ({ path, change: 'modified' as const }));
    agy.script({ turns: [{ steps: [{ shell: `${manager} add n@${version}` }], envelope: { files_changed } }] });
    const result = await json('run', 'Upgrade n', '--repairs', '0');
    const [added] = agy.calls().at(-1)?.saw ?? [];
    return added?.ok === false ? added.output : result.reasons.map(({ code, message }) => `${code}: ${message}`)[0];
  };
  expect(await upgrade('2.0.0')).toBeUndefined();
  expect(await upgrade('3.0.0')).toMatch(/^verifier_failed/);
});

/** A Python index on loopback, with an empty module for each name. Those under `/private` need the token. */
async function serveIndex(packages: Record<'public' | 'private', string[]>) {
  const wheelOf = (name: string) => {
    const folder = tempDir();
    writeFiles(folder, {
      [`${name}.py`]: '',
      [`${name}-1.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1\n`,
      [`${name}-1.dist-info/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      [`${name}-1.dist-info/RECORD`]: '',
    });
    execFileSync('python3', ['-m', 'zipfile', '-c', 'wheel', `${name}.py`, `${name}-1.dist-info`], { cwd: folder });
    return execFileSync('cat', ['wheel'], { cwd: folder });
  };
  const server = createServer(({ url = '', headers }, response) => {
    const [, index, name, file] = url.split('/') as [string, 'public' | 'private', string, string];
    if (index === 'private' && headers.authorization !== `Basic ${btoa(`me:${TOKEN}`)}`)
      return response.writeHead(401).end();
    if (!packages[index].includes(name)) return response.writeHead(404).end();
    if (file) return response.end(wheelOf(name));
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<a href="${name}-1-py3-none-any.whl">wheel</a>`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { PIP_INDEX_URL: `http://${host}/public`, PIP_EXTRA_INDEX_URL: `http://me:${TOKEN}@${host}/private` };
}

async function pythonApp(requirements: string, setup: string, python: string) {
  const { agy, options, run } = project([], { 'requirements.txt': requirements, '.gitignore': '.venv\n' });
  Object.assign(options.env, await serveIndex({ public: ['needed', 'extra'], private: ['ours', 'another'] }));
  const imports = requirements.replaceAll('\n', ',');
  return (turn: ScriptedTurn) => {
    agy.script({ turns: [turn] });
    return run(
      '--setup',
      setup,
      '--verify',
      `${python} -c 'import ${imports}'`,
      '--repairs',
      '0',
      '--allow-dependency',
      '*',
    );
  };
}

test("pip: the base's private package installs for a candidate, and a new one is held", async () => {
  const attempt = await pythonApp(
    'ours',
    'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt',
    '.venv/bin/python',
  );
  expect((await attempt(writes({ 'requirements.txt': 'ours\nextra' }))).reasons).toEqual([]);
  expect(codes(await attempt(writes({ 'requirements.txt': 'ours\nanother' })))).toEqual(['credential_needed']);
});

test('pip without a virtual environment: a removed package is gone', async () => {
  const setup = 'PIP_EXTRA_INDEX_URL= PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install --user -r requirements.txt';
  const attempt = await pythonApp('needed', setup, 'python3');
  expect((await attempt(writes({ 'requirements.txt': 'needed\nextra' }))).reasons).toEqual([]);
  expect(codes(await attempt(writes({ 'requirements.txt': 'extra' })))).toContain('verifier_failed');
});
