import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Exit } from '../../base/outcome.ts';
import { planWorker } from '../../src/job/worker-plan.ts';
import { adviseAfterGate, models } from '../../src/models/index.ts';
import { simulate } from '../support/agy.ts';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';

const [FLASH, PRO] = ['gemini-3.8-flash', 'gemini-3.1-pro'];
const edit = (subject = 'Add a flag') => ({ mode: 'edit', subject }) as const;

test('lists models with their efforts, and asks again for a new version or on request', async () => {
  const agy = simulate({ models: ['a-low', 'a-high', 'b'] }).use();
  expect((await models()).models.map(({ efforts }) => efforts)).toEqual([['low', 'high'], ['low', 'high'], []]);
  agy.script({ models: ['c'] });
  expect(await models()).toMatchObject({ cached: true, models: { length: 3 } });
  expect((await models({ refresh: true })).models).toHaveLength(1);
  rmSync(`${agy.env.AGY_GATE_HOME}/cache/agy-version.json`);
  agy.script({ version: '1.5.14', models: ['d', 'e'] });
  expect(await models()).toMatchObject({ cached: false, agy_version: '1.5.14', models: { length: 2 } });
});

test('matches the effort to what the model accepts, and says when that changes anything', async () => {
  simulate().use();
  const cases = [
    [{ model: FLASH, effort: 'low' }, `${FLASH}-low`, undefined, undefined],
    [{ model: `${FLASH}-medium`, effort: 'high' }, `${FLASH}-high`, undefined, /makes .* into/],
    [{ model: PRO, effort: 'medium' }, `${PRO}-high`, undefined, /accepts low, high/],
    [{ model: FLASH, effort: 'max' }, `${FLASH}-high`, undefined, /nearest to max/],
    [{ model: 'claude-sonnet-4-6', effort: 'high' }, 'claude-sonnet-4-6', undefined, /takes no effort/],
    [{ model: 'custom', effort: 'high' }, 'custom', 'high', /does not list/],
    [{ effort: 'xhigh' }, undefined, 'xhigh', undefined],
  ] as const;
  for (const [request, model, effort, note] of cases) {
    const plan = await planWorker(request, {}, edit());
    expect([plan.model, plan.effort, plan.notes]).toEqual([model, effort, note ? [expect.stringMatching(note)] : []]);
  }
});

test.each([
  ['Rename foo to bar', 'low'],
  ['Add a flag', 'medium'],
  ['Rename the lock and fix the deadlock', 'high'],
])('auto explains its effort for "%s"', async (task, effort) => {
  const plan = await planWorker({ effort: 'auto' }, {}, edit(task));
  expect([plan.effort, plan.notes]).toEqual([effort, [expect.stringContaining(`chose ${effort}, because`)]]);
});

test("a slug given as a flag outranks the configuration's effort, and is advised on without being changed", async () => {
  const plan = await planWorker({ model: `${PRO}-high` }, { effort: 'low' }, edit('Fix a typo'));
  expect(plan).toMatchObject({ model: `${PRO}-high`, advice: { tier: 'light', relative_cost: 'cheaper' } });
  expect(plan.notes).toEqual([expect.stringContaining('You could try a light model')]);
});

test("suggests a dearer model only for a failure that is the model's own", () => {
  const advise = (exit: number, code: string, model = `${FLASH}-low`) =>
    adviseAfterGate({ exit: exit as Exit, reasons: [{ code, message: '' }] }, model)?.relative_cost;
  expect(advise(14, 'base_passes')).toBe('dearer');
  expect(advise(14, 'base_passes', `${PRO}-high`)).toBe('same');
  expect(advise(14, 'base_also_fails')).toBe('same');
  for (const exit of [3, 6, 10, 15, 18, 24]) expect(advise(exit, 'base_passes')).toBe('same');
  expect(advise(0, '')).toBeUndefined();
});

test('a job runs and repairs on the matched model, and its advice is only reported', async () => {
  const { run, agy } = project([writes({ 'a.txt': 'x' }), writes({ 'a.txt': 'y' })]);
  const result = await run('--verify', 'grep old a.txt', '--repairs', '1', '--model', FLASH, '--effort', 'low');
  expect(agy.calls().map(({ model, argv }) => [model, argv.includes('--effort')])).toEqual(
    Array(2).fill([`${FLASH}-low`, false]),
  );
  expect(result.advice.at(-1)).toMatchObject({ stage: 'after_gate', tier: 'standard', applied: false });
  expect([result.exit, result.notes.at(-1)]).toEqual([14, expect.stringContaining('(dearer)')]);
});

test('prints models and quota, or why it cannot', async () => {
  const { text, json, agy } = project([], undefined, { quota: { 'gemini-5h': 0.004 } });
  expect((await text('quota')).stdout).toMatch(/Gemini Models +5h +<1% +5h/);
  expect((await text('models', '--for', 'Fix a typo')).stdout).toContain(`In that tier: ${FLASH}-low`);
  agy.script({ quota: false });
  expect(codes(await json('quota'))).toEqual(['quota_unavailable']);
  agy.script({ signedOut: true });
  expect((await json('models', '--refresh')).exit).toBe(18);
});
