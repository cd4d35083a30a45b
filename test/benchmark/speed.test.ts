import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alternate } from '../../benchmark/speed/alternate.ts';
import { CASES } from '../../benchmark/speed/cases/index.ts';
import { judge, type Row } from '../../benchmark/speed/targets.ts';
import { BIN, codes } from '../support/cli.ts';
import { createRepo, tempDir } from '../support/repo.ts';
import { SANDBOX } from '../support/sandbox.ts';
import { bench, benchJson, shellProgram } from './support.ts';

// No test here looks at a clock: the figures in them are made up.

const keep = tempDir();
const tiny = ['--runs', '1', '--sandbox', SANDBOX, '--keep', keep];
const onlyCheck = [...tiny, '--size', '6', '--only', 'check-small'];
const honestPeer = shellProgram(`exec "${process.execPath}" "${BIN}" check "$@"`);

test('contenders take turns, and the warm-up does not count', async () => {
  let order = '';
  const trial = (name: string, times: number[]) => async () => {
    order += name;
    const ms = times.shift() ?? Number.NaN;
    return { ms, bytes: ms * 10 };
  };
  const timings = await alternate({ a: trial('a', [99, 3, 1, 2]), b: trial('b', [99, 7, 9, 5]) }, 3);
  expect(order).toBe('abababab');
  expect(timings).toMatchObject({ a: { median_ms: 2, peak_bytes: 30 }, b: { median_ms: 7, samples_ms: [5, 7, 9] } });
});

test('one wrong run voids the figure', async () => {
  let calls = 0;
  const flaky = async () => (++calls === 3 ? Promise.reject(new Error('Wrong.')) : { ms: 1 });
  await expect(alternate({ steady: async () => ({ ms: 1 }), flaky }, 5)).rejects.toThrow('flaky: Wrong.');
});

test('a target is met, missed or not measured', () => {
  const timing = (median_ms: number) => ({ median_ms, spread_ms: 0, samples_ms: [], peak_bytes: 5e7 });
  const rivals = { 'bare Node': { ...timing(30), speedup: 0.3 } };
  const large = { case: 'x', size: 10, unit: 'file', timing: timing(100), rivals };
  const { targets } = judge(
    large,
    [
      { size: 10, underMegabytes: 51 },
      { size: 10, rival: 'bare Node', withinMs: 60 },
      { size: 10, rival: 'peer', timesFaster: 2 },
    ],
    { ...large, size: 1, timing: timing(9) },
  );
  expect(targets.map(({ met }) => met)).toEqual([true, false, null, false]);
});

test('every case works at a tiny size', { timeout: 180_000 }, async () => {
  const result = await benchJson(...tiny, '--size', '6');
  expect(result).toMatchObject({ exit: 0, reasons: [], version: 1 });
  expect(result.rows.map((row: Row) => row.case)).toEqual(CASES.map(({ name }) => name));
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

test.each([
  ['unknown_case', '--only', 'chek'],
  ['usage', '--runs', '0'],
  ['not_executable', '--peer', keep],
  ['not_a_repository', '--repo', keep],
])('refuses with %s', async (code, ...args) => {
  const result = await benchJson(...args);
  expect([result.exit, codes(result)]).toEqual([64, [code]]);
});
