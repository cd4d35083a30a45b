import { expect, test } from 'vitest';
import { writes } from '../support/job.ts';
import { writeFiles } from '../support/repo.ts';
import { type Move, machine, modelServer, release } from './support.ts';

function completions(move: Move, id: string): object[] {
  const call = typeof move === 'string' ? undefined : { name: move.tool, arguments: JSON.stringify(move.input) };
  const delta = call ? { tool_calls: [{ index: 0, id, type: 'function', function: call }] } : { content: move };
  return [
    { id, choices: [{ index: 0, delta }] },
    { id, choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }] },
  ];
}

/** Has pi's model make one call, and gives pi's events of a type. */
async function play({ home, run }: ReturnType<typeof machine>, move: Move, ...prompts: string[]) {
  const { url } = await modelServer([() => move], completions);
  const scripted = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'scripted', models: [{ id: 'm' }] };
  writeFiles(home, { '.pi/agent/models.json': JSON.stringify({ providers: { scripted } }) });
  const flags = ['--offline', '--no-session', '--provider', 'scripted', '--model', 'm', '--mode', 'json'];
  const { stdout } = await run('pi', ...flags, '-p', ...prompts, 'go');
  const events = stdout.split('\n').map((line) => JSON.parse(line));
  return (type: string) => events.filter((event) => event.type === `tool_execution_${type}`);
}

test('pi, set up by agy-gate install, runs an edit with live updates and the chosen model', async () => {
  const made = machine({ turns: [writes({ 'a.txt': 'new\n' })], models: ['quick', 'deep'] });
  await made.run('agy-gate', 'install', 'pi');
  const edit = { tool: 'agy_edit', input: { task: 'Change a', verify: 'grep new a.txt' } };
  const events = await play(made, edit, '/agy-model deep');
  expect(events('update')[0].partialResult.content[0].text).toContain('Change a');
  expect(events('end')).toMatchObject([{ isError: false, result: { details: { exit: 0 } } }]);
  expect(made.agy.calls()).toMatchObject([{ model: 'deep' }]);
  await made.run('agy-gate', 'apply', events('end')[0].result.details.job);
  expect(made.repo.read('a.txt')).toBe('new\n');
});

test('pi, set up by its own install, runs a fleet and reports a failing lane as an error', async () => {
  const made = machine({ turns: [writes({ 'a.txt': 'new\n' })] });
  await made.run('pi', 'install', release);
  const jobs = ['true', 'false'].map((verify) => ({ id: `lane-${verify}`, task: 'Change a', verify }));
  const events = await play(made, { tool: 'agy_fleet', input: { jobs, repairs: 0 } });
  expect(events('update')[0].partialResult.content[0].text).toMatch(/lane-true.*\n.*lane-false/);
  expect(events('end')).toMatchObject([{ isError: true, result: { details: { exit: 14 } } }]);
});

test('pi runs a persona in its own mode', async () => {
  const made = machine({ turns: [writes({ 'a.txt': 'new\n' })] });
  await made.run('agy-gate', 'install', 'pi');
  const input = { persona: 'implementer', task: 'Change a', only: 'a.txt', verify: 'grep new a.txt' };
  const events = await play(made, { tool: 'agy_persona', input });
  expect(events('end')[0].result.content[0].text).toMatch(/PASSED.*M a\.txt/s);
});
