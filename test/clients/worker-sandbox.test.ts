import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listener } from '../base/sandbox/support.ts';
import { writeFiles } from '../support/repo.ts';
import { type Move, machine, modelServer } from './support.ts';

const CLIENTS = process.env.CLIENTS ?? '';

const encode = (move: Move, id: string): object[] => [
  {
    type: 'response.output_item.done',
    item:
      typeof move === 'string'
        ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: move }] }
        : { type: 'function_call', call_id: id, name: move.tool, arguments: JSON.stringify(move.input) },
  },
  { type: 'response.completed', response: { id } },
];

// agy cannot be had here, so another real agent shows that such a program works in the worker's sandbox.
test.for(['gateway', 'proxy'])("Codex edits a file in the worker's sandbox, through the user's %s", async (way) => {
  const service = await listener();
  const cmd = `curl -s ${service.url}; curl -s --noproxy '' ${service.url}; echo new > a.txt`;
  const model = await modelServer([() => ({ tool: 'exec_command', input: { cmd, login: false } })], encode);
  // The model takes a whole address as well as a path, so it can stand for a proxy too.
  const base = way === 'gateway' ? model.url : 'http://model.invalid';
  const provider = `model_providers.scripted={name="scripted",base_url="${base}/v1",wire_api="responses"}`;
  const codex = `node ${join(CLIENTS, '@openai/codex/bin/codex.js')} exec --dangerously-bypass-approvals-and-sandbox`;
  const steps = [{ shell: `${codex} -c model=scripted -c model_provider=scripted -c '${provider}' 'Change a'` }];
  const { agy, env, home, repo, run } = machine({
    turns: [{ steps, envelope: { files_changed: [{ path: 'a.txt', change: 'modified' }] } }],
  });
  writeFiles(home, { '.config/agy-gate/config.yaml': `sandbox_read: ${CLIENTS}\n` });
  Object.assign(env, way === 'gateway' ? { GOOGLE_GEMINI_BASE_URL: model.url } : { HTTP_PROXY: model.url });

  const { stdout } = await run('agy-gate', 'run', 'Change a', '--verify', 'grep new a.txt', '--json').catch(
    (error) => error,
  );
  const result = JSON.parse(stdout);
  expect(result.reasons, agy.calls()[0]?.saw[0]?.output).toEqual([]);
  expect([model.requests.length, service.requests]).toEqual([2, []]);
  await run('agy-gate', 'apply', result.job);
  expect(repo.read('a.txt')).toBe('new\n');
});
