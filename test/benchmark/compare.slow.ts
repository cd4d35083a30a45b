import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { sha256 } from '../../base/files.ts';
import { BIN, codes } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { SANDBOX } from '../support/sandbox.ts';
import { bench, benchJson, shellProgram } from './support.ts';

const TASKS = `version: 1
tasks:
  - { id: good, task: Fix it, files: { a.txt: old, b: x }, edit: { a.txt: new, b: null }, verify: [grep new a.txt], expect: 0 }
  - { id: bad, task: Fix it, files: { a.txt: old }, edit: { a.txt: odd }, verify: [grep new a.txt], expect: 14 }
`;

const compare = (...args: string[]) => benchJson('compare', ...args);
const states = (report: { attempts: { state: string }[] }) => report.attempts.map(({ state }) => state);

async function prepare(program: string, tasks = TASKS) {
  const parent = tempDir();
  writeFiles(parent, { 'tasks.yaml': tasks });
  const folder = join(parent, 'comparison');
  const flags = ['--variant', `ours=${program}`, '--tasks', join(parent, 'tasks.yaml'), '--sandbox', SANDBOX];
  return { folder, result: await compare('prepare', folder, ...flags) };
}

let finished: string;
beforeAll(async () => {
  finished = (await prepare(BIN)).folder;
  expect(await compare('report', finished)).toMatchObject({ exit: 4, complete: false });
  expect(await compare('run', finished)).toMatchObject({ exit: 0, complete: true });
});

function copyOfFinished() {
  const folder = tempDir();
  cpSync(finished, folder, { recursive: true });
  return { folder, file: (path: string) => join(folder, 'attempts/ours', path) };
}

test('this build gives every built-in task its expected verdict', async () => {
  const folder = tempDir();
  await compare('prepare', folder, '--variant', `ours=${BIN}`, '--sandbox', SANDBOX);
  const { stdout, exitCode } = await bench('compare', 'run', folder, '--markdown');
  expect(stdout).toMatch(/^\| As expected +\| +\| 10 of 10 +\|$/m);
  expect(exitCode).toBe(0);
});

test('nothing is replaced, and an attempt that was cut short is not made again', async () => {
  const { folder, file } = copyOfFinished();
  const receipt = readFileSync(file('good/receipt.json'));
  rmSync(file('bad/attempt.json'));
  const report = await compare('run', folder);
  expect([report.exit, states(report)]).toEqual([4, ['as_expected', 'interrupted']]);
  expect(readFileSync(file('good/receipt.json'))).toEqual(receipt);
  expect(codes(await compare('prepare', folder, '--variant', `ours=${BIN}`))).toEqual(['folder_in_use']);
});

test('a receipt that was edited, or is for another task, does not count', async () => {
  const { folder, file } = copyOfFinished();
  cpSync(file('good/receipt.json'), file('bad/receipt.json'));
  const attempt = JSON.parse(readFileSync(file('bad/attempt.json'), 'utf8'));
  const receipt_sha256 = sha256(readFileSync(file('bad/receipt.json')));
  writeFileSync(file('bad/attempt.json'), JSON.stringify({ ...attempt, exit: 0, receipt_sha256 }));
  appendFileSync(file('good/receipt.json'), ' ');
  const report = await compare('report', folder);
  expect([report.exit, states(report)]).toEqual([4, ['invalid', 'invalid']]);
  expect(report.attempts[1].problem).toContain('base, tree');
});

test('a wrong verdict fails, and an exit without a receipt is no verdict', async () => {
  const strict = await prepare(BIN, TASKS.replace('expect: 0', 'expect: 15'));
  const report = await compare('run', strict.folder);
  expect([report.exit, states(report)]).toEqual([14, ['unexpected', 'as_expected']]);
  const silent = await prepare(shellProgram('echo 1.0.0'));
  expect(states(await compare('run', silent.folder))).toEqual(['no_receipt', 'no_receipt']);
});

test.each(['program', 'chunks/code.cjs', 'tasks/bad.json', 'plan.json'])('run refuses a changed %s', async (path) => {
  const program = shellProgram('echo 1.0.0');
  writeFiles(dirname(program), { 'chunks/code.cjs': '' });
  const { folder } = await prepare(program);
  appendFileSync(join(path.endsWith('.json') ? folder : dirname(program), path), '\n');
  const result = await compare('run', folder);
  expect([result.exit, codes(result)]).toEqual([2, ['plan_mismatch', 'changed']]);
  expect(existsSync(join(folder, 'attempts'))).toBe(false);
});

test.each([
  ['bad_tasks', TASKS.replace('b: null', '../b: null')],
  ['bad_tasks', TASKS.replace('version: 1', 'version: 2')],
  ['bad_name', TASKS.replace('id: bad', 'id: good')],
])('prepare refuses with %s and writes nothing', async (code, tasks) => {
  const { folder, result } = await prepare(BIN, tasks);
  expect([result.exit, codes(result)[0], existsSync(folder)]).toEqual([64, code, false]);
});
