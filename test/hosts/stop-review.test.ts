import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../base/package.ts';
import type { ScriptedTurn } from '../support/agy.ts';
import { cli } from '../support/cli.ts';
import { project } from '../support/job.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { CART, finding, report } from '../support/review.ts';
import { SANDBOX } from '../support/sandbox.ts';

function shop(turn: ScriptedTurn) {
  const made = project([turn]);
  const { env } = made.options;
  env.XDG_CONFIG_HOME = tempDir();
  writeFiles(env.XDG_CONFIG_HOME, { 'agy-gate/config.yaml': `sandbox: ${SANDBOX}\n` });
  /** As a host runs it: from anywhere, with the event on stdin. */
  const stop = async (event: object | string = {}) => {
    const input = typeof event === 'string' ? event : JSON.stringify({ cwd: made.repo.root, ...event });
    const { exitCode, stdout } = await cli(['stop-hook'], { cwd: packageFile(), env, input });
    expect(exitCode).toBe(0);
    return stdout === '' ? undefined : JSON.parse(stdout);
  };
  return { ...made, stop };
}

test('it is off by default, shared by worktrees, kept outside them, and idle while nothing has changed', async () => {
  const { repo, agy, json, stop } = shop({ structured: report([finding()]) });
  const other = join(tempDir(), 'other');
  repo.git('worktree', 'add', '--quiet', other);
  writeFiles(other, { 'cart.js': CART });
  expect(await stop({ cwd: other })).toBeUndefined();
  await json('stop-review', 'on');
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('');
  expect(await stop()).toBeUndefined();
  expect(agy.calls()).toHaveLength(0);

  expect(await stop({ cwd: other })).toEqual({
    decision: 'block',
    reason: expect.stringContaining('cart.js:3 (high)'),
  });
  expect(await stop({ cwd: other })).toBeUndefined();
  expect(await json('stop-review', 'off', '--repo', other)).toMatchObject({ enabled: false });
  repo.write({ 'cart.js': CART });
  expect(await stop()).toBeUndefined();
  expect(agy.calls()).toHaveLength(1);
});

test('it cannot loop, even if the host never says that it has blocked', async () => {
  const { repo, json, stop } = shop({ structured: report([finding()]) });
  await json('stop-review', 'on');
  const decisions = [];
  for (const [turn, stop_hook_active] of [false, true, false, false, false].entries()) {
    repo.write({ 'cart.js': `${CART}// ${turn}\n` });
    decisions.push((await stop({ stop_hook_active }))?.decision);
  }
  expect(decisions).toEqual(['block', undefined, 'block', 'block', undefined]);
});

test.for<[string, ScriptedTurn, RegExp]>([
  ['a reviewer that is out of quota', { fail: 'quota' }, /quota/i],
  ['an invented quote', { structured: report([finding({ quote: 'launch(missiles, now);' })]) }, /rejected/],
])('%s gives one warning and lets the agent stop', async ([, turn, cause]) => {
  const { repo, agy, json, stop } = shop(turn);
  await json('stop-review', 'on');
  repo.write({ 'cart.js': CART });
  expect(await stop()).toEqual({ systemMessage: expect.stringMatching(cause) });
  expect(await stop()).toBeUndefined();
  expect(agy.calls()).toHaveLength(1);
});

test('a minor finding passes and leaves no job; bad input and a missing agy only warn', async () => {
  const { repo, json, stop, options } = shop({ structured: report([finding({ severity: 'low' })]) });
  await json('stop-review', 'on');
  repo.write({ 'cart.js': CART });
  expect(await stop()).toBeUndefined();
  expect((await json('list')).jobs).toEqual([]);
  expect(await stop('not json')).toEqual({ systemMessage: expect.stringContaining('JSON object') });
  repo.write({ 'cart.js': `${CART}\n` });
  options.env.AGY_BIN = join(tempDir(), 'absent');
  expect(await stop()).toEqual({ systemMessage: expect.stringContaining('absent') });
});
