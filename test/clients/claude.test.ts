import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writes } from '../support/job.ts';
import { CART, finding, report } from '../support/review.ts';
import { delegation, type Move, machine, modelServer, release } from './support.ts';

const SERVER = 'mcp__plugin_agy-gate_agy-gate';

function messages(move: Move, id: string): object[] {
  const [content_block, delta, stop_reason] =
    typeof move === 'string'
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: move }, 'end_turn']
      : [
          { type: 'tool_use', id, name: move.tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(move.input) },
          'tool_use',
        ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'm', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ];
}

test.for(['.', 'plugins/claude'])('claude plugin validate --strict passes on %s', async (folder) => {
  const { stdout } = await machine().run('claude', 'plugin', 'validate', '--strict', join(release, folder));
  expect(stdout).toContain('Validation passed');
});

test('every path and program that a manifest names is in the packed release', () => {
  const read = (path: string) => JSON.parse(readFileSync(join(release, path), 'utf8'));
  const { bin, pi } = read('package.json');
  const codex = read('plugins/codex/.codex-plugin/plugin.json');
  const launchers = readdirSync(join(release, 'plugins')).flatMap((host) => [
    read(`plugins/${host}/.mcp.json`).mcpServers['agy-gate'].args[1],
    read(`plugins/${host}/hooks/hooks.json`).hooks.Stop[0].hooks[0].command,
  ]);
  const named = [
    read('.claude-plugin/marketplace.json').plugins[0].source,
    read('.agents/plugins/marketplace.json').plugins[0].source.path,
    ...[codex.skills, codex.hooks, codex.mcpServers].map((path) => join('plugins/codex', path)),
    ...pi.extensions,
    ...launchers.map((line) => bin[/exec (\S+)/.exec(line)?.[1] ?? '']),
  ];
  expect(named).toHaveLength(10);
  expect(named.filter((path) => !existsSync(join(release, path)))).toEqual([]);
});

test.for(['agy-gate install', 'its marketplace'])('Claude Code, set up by %s, delegates an edit', async (way) => {
  const { repo, env, run } = machine({ turns: [writes({ 'a.txt': 'new\n' })] }, { onPath: way === 'its marketplace' });
  const model = await modelServer(delegation(`${SERVER}__`), messages);
  Object.assign(env, { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'scripted' });
  if (way === 'agy-gate install') {
    await run('agy-gate', 'install', 'claude');
  } else {
    await run('claude', 'plugin', 'marketplace', 'add', release);
    await run('claude', 'plugin', 'install', 'agy-gate@agy-gate');
    await expect(run('agy-gate', 'install', 'claude')).rejects.toThrow('from its marketplace');
  }
  await run('claude', '--print', '/agy-gate:delegate change a.txt', '--allowedTools', SERVER);
  for (const loaded of ['Fix the terms, then call', 'agy-gate:worker', 'agy-gate:reviewer', 'agy-gate:security'])
    expect(model.requests[0]).toContain(loaded);
  expect(model.requests.at(-1)).toContain('Applied change-');
  expect(repo.read('a.txt')).toBe('new\n');
});

test('the stop review sends Claude Code back once', async () => {
  const { repo, env, run } = machine({ turns: [{ structured: report([finding()]) }] });
  const model = await modelServer([], messages);
  Object.assign(env, { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'scripted' });
  await run('agy-gate', 'install', 'claude');
  await run('agy-gate', 'stop-review', 'on');
  repo.write({ 'cart.js': CART });
  await run('claude', '--print', 'go');
  expect(model.requests.map((request) => request.includes('Reads past the last item'))).toEqual([false, true]);
});
