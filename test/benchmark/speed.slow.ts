import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CASES } from '../../benchmark/speed/cases/index.ts';
import type { Row } from '../../benchmark/speed/targets.ts';
import { BIN, codes } from '../support/cli.ts';
import { createRepo, tempDir } from '../support/repo.ts';
import { SANDBOX } from '../support/sandbox.ts';
import { bench, benchJson, shellProgram } from './support.ts';

const keep = tempDir();
const tiny = ['--runs', '1', '--sandbox', SANDBOX, '--keep', keep];
const onlyCheck = [...tiny, '--size', '6', '--only', 'check-small'];
const honestPeer = shellProgram(`exec "${process.execPath}" "${BIN}" check "$@"`);

test.each([
  ['1', CASES.filter(({ unit }) => unit === 'megabyte')],
  ['6', CASES.filter(({ unit }) => unit !== 'megabyte')],
])('every case works at a tiny size: %s', async (size, cases) => {
  const result = await benchJson(...tiny, '--size', size, ...cases.flatMap(({ name }) => ['--only', name]));
  expect(result).toMatchObject({ exit: 0, reasons: [], version: 1 });
  expect(result.rows.map((row: Row) => row.case)).toEqual(cases.map(({ name }) => name));
});

test('a peer is timed only if it judges and verifies', async () => {
  const { stdout } = await bench(...onlyCheck, '--peer', honestPeer, '--markdown');
  expect(stdout).toMatch(/^\| check-small +\| 6 files .* peer [\d,]+ ms: /m);
  for (const script of ['exit 0', 'exit 10', 'case "$2" in *partial*) exit 10;; esac']) {
    const result = await benchJson(...onlyCheck, '--peer', shellProgram(script));
    expect([result.exit, codes(result), result.rows]).toEqual([4, ['wrong_run'], []]);
  }
});

test('a real repository is cloned and left untouched', async () => {
  const repo = createRepo({ 'a.py': 'a = 1\n', 'lib/b.py': 'b = 2\n', 'lib/c.go': 'package c\n', 'logo.png': 'x' });
  const changeTimes = () =>
    readdirSync(repo.root, { recursive: true }).map((path) => [path, statSync(join(repo.root, `${path}`)).ctimeMs]);
  const before = changeTimes();
  const result = await benchJson(...tiny, '--repo', repo.root, '--only', 'run-warm');
  expect(result).toMatchObject({ exit: 0, commit: repo.base, rows: [{ case: 'run-warm', size: 4 }] });
  expect(changeTimes()).toEqual(before);
});
