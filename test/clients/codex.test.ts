import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writes } from '../support/job.ts';
import { createRepo, writeFiles } from '../support/repo.ts';
import { delegation, type Move, machine, modelServer, release } from './support.ts';

function responses(move: Move, id: string): object[] {
  const item =
    typeof move === 'string'
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: move }] }
      : {
          type: 'function_call',
          call_id: id,
          name: move.tool,
          arguments: JSON.stringify(move.input),
          namespace: move.tool === 'exec_command' ? undefined : 'mcp__agy_gate',
        };
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id } },
  ];
}

/** The tests live in the temporary folder, which the sandbox would otherwise leave writable. */
const config = (url: string, network = false) => `model = "scripted"
model_provider = "scripted"
sandbox_mode = "workspace-write"

[sandbox_workspace_write]
network_access = ${network}
exclude_slash_tmp = true
exclude_tmpdir_env_var = true

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
`;

/** What docs/reference/hosts.md gives for unattended use. */
const APPROVAL = `
[plugins."agy-gate@agy-gate".mcp_servers.agy-gate]
default_tools_approval_mode = "approve"
`;

test.for(['agy-gate install', 'its marketplace'])('Codex, set up by %s, delegates an edit', async (way) => {
  const { home, run } = machine({ turns: [writes({ 'a.txt': 'new\n' })] }, { onPath: way === 'its marketplace' });
  const model = await modelServer(delegation(), responses);
  const readConfig = () => readFileSync(join(home, '.codex/config.toml'), 'utf8');
  writeFiles(home, { '.codex/config.toml': config(model.url) });
  if (way === 'agy-gate install') {
    await run('agy-gate', 'install', 'codex');
  } else {
    await run('codex', 'plugin', 'marketplace', 'add', release);
    await run('codex', 'plugin', 'add', 'agy-gate@agy-gate');
  }
  writeFiles(home, { '.codex/config.toml': readConfig() + APPROVAL });

  // The workspace has to be the conversation's folder, not the one that Codex was started in.
  const repo = createRepo({ 'a.txt': 'old\n' });
  await run('codex', 'exec', '--json', '--cd', repo.root, 'Use $agy-gate:delegate-edit-to-agy to change a.txt');
  expect(model.requests[0]).toContain('Fix the terms, then call');
  expect(model.requests.at(-1)).toContain('Applied change-');
  expect(JSON.parse((await run('agy-gate', 'list', '--json')).stdout).jobs).toMatchObject([{ state: 'passed' }]);
  expect(repo.read('a.txt')).toBe('new\n');

  await run('agy-gate', 'uninstall', 'codex');
  expect(readConfig()).not.toContain('agy-gate@');
  expect((await run('codex', 'mcp', 'list', '--json')).stdout).not.toContain('agy-gate');
});

test.for([false, true])("in Codex's sandbox, with network %s, run says why it cannot work", async (network) => {
  const { agy, home, run } = machine({}, { onPath: true });
  const cmd = 'agy-gate run "Change a" --verify true';
  const model = await modelServer([() => ({ tool: 'exec_command', input: { cmd, login: false } })], responses);
  writeFiles(home, { '.codex/config.toml': config(model.url, network) });
  await run('codex', 'exec', '--json', 'go');
  const { output } = JSON.parse(model.requests[1] ?? '{}').input.at(-1);
  expect(output).toMatch(/exited with code 2.*Cannot write \S+\.git .*Codex's sandbox.*nested.*MCP tools/s);
  expect(agy.calls()).toEqual([]);
});
