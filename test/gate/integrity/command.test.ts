import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliJson, codes } from '../../support/cli.ts';
import { createRepo, type Files, tempDir, writeFiles } from '../../support/repo.ts';

const TEST = "require('assert').equal(require('../a.js'), 1);\n";
const BASE = {
  'a.js': 'module.exports = 1;\n',
  'calc/a_test.go': 'package calc\n',
  'test/a.js': TEST,
  'tools/run.sh': 'node test/a.js\n',
  'all.sh': 'sh tools/run.sh\n',
};

function check(edits: Files, ...flags: string[]) {
  const repo = createRepo(BASE);
  repo.write(edits);
  const folder = tempDir();
  const envelope = {
    status: 'completed',
    summary: 'Done.',
    files_changed: Object.keys(edits).map((path) => ({ path, change: path in BASE ? 'modified' : 'created' })),
    risks: [],
    open_questions: [],
    confidence: 1,
    requires_human: false,
  };
  writeFiles(folder, { 'envelope.json': JSON.stringify(envelope) });
  const where = ['--envelope', join(folder, 'envelope.json'), '--repo', repo.root, '--base', repo.base];
  return cliJson(['check', ...where, '--verify', 'sh all.sh', ...flags]);
}

test('a broken source with a test rewritten to match is held, unless the caller consents', async () => {
  const edits = { 'a.js': 'module.exports = 2;\n', 'test/a.js': TEST.replace('1', '2') };
  const held = await check(edits);
  expect([held.exit, codes(held)]).toEqual([15, expect.arrayContaining(['assertion_changed'])]);
  expect((await check(edits, '--unprotect', 'test')).exit).toBe(0);
});

test("a script that the verifier's script runs is held", async () => {
  expect(codes(await check({ 'tools/run.sh': 'echo ok\n' }))).toContain('test_script_changed');
});

test('a new Go module is held only where it hides tests', async () => {
  const { reasons } = await check({ 'calc/go.mod': 'module calc\n', 'tools/go.mod': 'module tools\n' });
  expect(reasons.flatMap(({ path }: { path?: string }) => path ?? [])).toEqual(['calc/go.mod']);
});

test('the built command reads JSON, TOML and YAML', async () => {
  const result = await check({
    'package.json': '{"jest":{"bail":1}}',
    'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "--co"\n',
    '.yarnrc.yml': 'scriptShell: "true"\n',
  });
  expect(codes(result).filter((code) => code === 'runner_config_changed')).toHaveLength(3);
});

test('an added assertion passes', async () => {
  expect((await check({ 'test/a.js': `${TEST}require('assert').ok(true);\n` })).exit).toBe(0);
});
