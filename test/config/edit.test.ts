import { lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { removeTree } from '../../base/files.ts';
import { setSetting, unsetSetting } from '../../src/config/edit.ts';
import { loadConfig, userConfigFile } from '../../src/config/load.ts';
import { project } from '../support/job.ts';
import { writeFiles } from '../support/repo.ts';

const FILE = userConfigFile();
const saved = () => readFileSync(FILE, 'utf8');
function start(files: Record<string, string> = {}) {
  removeTree(dirname(FILE));
  writeFiles(dirname(FILE), files);
}

test.each([
  ['# mine\nmodel: a # fast\n\n# tries\nrepairs: 1\n', '# mine\nmodel: b # fast\n\n# tries\nrepairs: 1\n'],
  ['\ufeff# mine\r\nrepairs: 1\r\n', '# mine\r\nrepairs: 1\r\nmodel: b\r\n'],
  ['# only a comment\n', '# only a comment\n\nmodel: b\n'],
  ['---\n# only a comment\n', '---\n# only a comment\nmodel: b\n'],
  ['{}\n', 'model: b\n'],
])('keeps the rest of %j', async (before, after) => {
  start({ 'config.yaml': before });
  await setSetting('model', ['b']);
  expect(saved()).toBe(after);
});

test('gives each key its type, and loses no concurrent change', async () => {
  start();
  const words = { verify: ['true'], network: ['false'], 'pool-size': ['0'], sandbox: ['off'], only: ['a', 'b'] };
  await Promise.all(Object.entries(words).map(([key, value]) => setSetting(key, value)));
  expect(await loadConfig()).toEqual({
    verify: 'true',
    network: false,
    pool_size: 0,
    sandbox: 'off',
    only: ['a', 'b'],
  });
});

test('any command survives being saved', async () => {
  const command = fc.string({ unit: fc.constantFrom(...'a1 !#:&*"\'\n-[]{}|>é') }).filter((text) => /\S/.test(text));
  const property = fc.asyncProperty(command, async (text) => {
    start({ 'config.yaml': 'verify: old # why\n' });
    await setSetting('verify', [text]);
    expect((await loadConfig()).verify).toBe(text);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('leaves the file alone for a bad key, value or file', async () => {
  start({ 'config.yaml': 'model: [\n' });
  await expect(setSetting('modle', ['a'])).rejects.toThrow(/no setting "modle"/);
  await expect(setSetting('repairs', ['99'])).rejects.toThrow(/<=20/);
  await expect(setSetting('timeout', ['30'])).rejects.toThrow(/with its unit/);
  await expect(setSetting('model', ['a'])).rejects.toThrow(/cannot be used/);
  expect(saved()).toBe('model: [\n');
});

test('unset removes a misspelt key, keeps its comment, and writes through a link', async () => {
  start({ 'dotfile.yaml': '# mine\nmodle: a\nrepairs: 1\n' });
  symlinkSync(join(dirname(FILE), 'dotfile.yaml'), FILE);
  await unsetSetting('modle');
  expect([saved(), lstatSync(FILE).isSymbolicLink()]).toEqual(['# mine\nrepairs: 1\n', true]);
});

test("the command writes the user's file, and says which file wins", async () => {
  const { text, json, repo } = project([], { '.agy-gate.yaml': 'repairs: 1\n' });
  expect((await text('config', 'set', 'repairs', '5')).stdout).toContain('.agy-gate.yaml overrides it');
  expect(await json('config', 'get', 'repairs')).toMatchObject({ value: 1, source: 'repository' });
  repo.write({ '.agy-gate.yaml': null });
  expect((await text('config', 'get', 'repairs')).stdout).toBe('5');
});
