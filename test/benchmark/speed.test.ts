import { expect, test } from 'vitest';
import { alternate } from '../../benchmark/speed/alternate.ts';
import { judge } from '../../benchmark/speed/targets.ts';
import { codes } from '../support/cli.ts';
import { tempDir } from '../support/repo.ts';
import { benchJson } from './support.ts';

// No test here looks at a clock: the figures in them are made up.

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
      { size: 10, rival: 'bare Node', withinTimes: 3 },
      { size: 10, underMs: 101 },
    ],
    { ...large, size: 1, timing: timing(9) },
  );
  expect(targets.map(({ met }) => met)).toEqual([true, false, null, false, true, false]);
});

const empty = tempDir();

test.each([
  ['unknown_case', '--only', 'chek'],
  ['usage', '--runs', '0'],
  ['not_executable', '--peer', empty],
  ['not_a_repository', '--repo', empty],
])('refuses with %s', async (code, ...args) => {
  const result = await benchJson(...args);
  expect([result.exit, codes(result)]).toEqual([64, [code]]);
});
