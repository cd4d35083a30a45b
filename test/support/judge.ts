import { join } from 'node:path';
import { cli, cliJson } from './cli.ts';
import { createRepo, type Files, tempDir, writeFiles } from './repo.ts';
import { SANDBOX } from './sandbox.ts';

/** A node:test file whose tests see the module under test as `lib`. */
export const suite = (...tests: string[]) =>
  [
    "const { test, describe } = require('node:test');",
    "const { equal } = require('node:assert');",
    "const lib = require('../lib.js');",
    ...tests,
    '',
  ].join('\n');

export const that = (name: string, claim: string, options = '') =>
  `test('${name}', ${options && `${options}, `}() => { equal(${claim}); });`;

export const names = (tests: { name: string }[]) => tests.map(({ name }) => name);

/** A repository with uncommitted work, on a machine that has no agy. */
export function work(files: Files, edits: Files = {}) {
  const repo = createRepo(files);
  repo.write(edits);
  const options = { cwd: repo.root, env: { AGY_GATE_HOME: tempDir(), AGY_BIN: '/nowhere/agy' } };
  const verify = (flags: string[]) => (flags.includes('--verify') ? flags : [...flags, '--verify', 'node --test']);
  const args = (flags: string[]) => ['judge', '--sandbox', SANDBOX, '--probe-time', '0', ...verify(flags)];
  const check = (...flags: string[]) => {
    const kind = (path: string) => (edits[path] === null ? 'deleted' : path in files ? 'modified' : 'created');
    const files_changed = Object.keys(edits).map((path) => ({ path, change: kind(path) }));
    const account = { status: 'completed', summary: 'Done.', risks: [], open_questions: [], confidence: 1 };
    const folder = tempDir();
    writeFiles(folder, { 'envelope.json': JSON.stringify({ ...account, files_changed, requires_human: false }) });
    return cliJson(
      ['check', '--envelope', join(folder, 'envelope.json'), '--base', repo.base, ...verify(flags)],
      options,
    );
  };
  return {
    repo,
    options,
    check,
    judge: (...flags: string[]) => cliJson(args(flags), options),
    text: async (...flags: string[]) => (await cli(args(flags), options)).stdout,
  };
}
