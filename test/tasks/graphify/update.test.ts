import { expect, test } from 'vitest';
import { codes } from '../../support/cli.ts';
import { noSandbox } from '../../support/sandbox.ts';
import { TOKEN } from '../support.ts';
import { graphed } from './support.ts';

test('an update pins graphify to agy, splits long batches and is fresh until HEAD moves', async () => {
  const { task, json, options, runs, agy, repo } = graphed(`${TOKEN} ${'word '.repeat(30_000)}`);
  Object.assign(options.env, { OPENAI_API_KEY: 'paid', GEMINI_API_KEY: 'paid', AWS_PROFILE: 'paid' });
  expect(await task(['graphify', 'update'])).toMatchObject({ exit: 0, requests: 3, graph: { nodes: 3 } });
  expect(runs().map(({ argv }) => argv.join(' '))).toEqual([
    expect.stringMatching(/^extract .* --backend ollama/),
    expect.stringMatching(/^cluster-only .* --backend=ollama$/),
  ]);
  expect(runs().flatMap(({ env }) => Object.values(env))).not.toContain('paid');
  for (const { argv, prompt } of agy.calls())
    expect([argv.join(' ').includes('--effort low'), prompt.includes(TOKEN)]).toEqual([true, false]);
  expect(repo.read('graphify-out/labels.json')).toBe('{"0": "Core"}');
  expect((await json('graphify', 'status')).state).toBe('fresh');
  repo.commit();
  expect((await json('graphify', 'status')).state).toBe('stale');
});

test('an unanswered request fails the update, although graphify exits 0', async () => {
  const { task, json } = graphed('Notes', [{ fail: 'quota' }]);
  expect(await task(['graphify', 'update'])).toMatchObject({ exit: 24 });
  expect(await json('graphify', 'status')).toMatchObject({ state: 'stale', last_update: { exit: 24 } });
});

test.each([
  [{ STAND_IN_FAULT: 'crash' }, 5, 'graphify_failed'],
  [{ STAND_IN_FAULT: 'idle' }, 5, 'no_graph'],
  [{ GRAPHIFY_BIN: '/nonexistent' }, 2, 'graphify_missing'],
])('fails with %j', async (env, exit, code) => {
  const { task, options } = graphed();
  Object.assign(options.env, env);
  const result = await task(['graphify', 'update']);
  expect([result.exit, codes(result)]).toEqual([exit, [code]]);
});

test.skipIf(noSandbox)('doctor names what is missing, and rules name the commands', async () => {
  const { json, text, options } = graphed();
  expect(await json('graphify', 'doctor')).toMatchObject({
    exit: 0,
    advice: [expect.stringContaining('graphify setup')],
  });
  options.env.GRAPHIFY_BIN = '/nonexistent';
  expect(codes(await json('graphify', 'doctor'))).toEqual(['graphify_missing']);
  expect((await text('graphify', 'rules')).stdout).toContain('agy-gate graphify update');
});
