import { execa } from 'execa';
import { expect, test } from 'vitest';
import { chooseTurn, type ScriptedTurn } from '../../simulator/script.ts';
import { type Script, SIMULATOR, simulate } from '../support/agy.ts';
import { tempDir, writeFiles } from '../support/repo.ts';

const STREAM = ['--input-format', 'stream-json', '--output-format', 'stream-json'];
const framed = (...prompts: string[]) =>
  prompts.map((content) => `${JSON.stringify({ event: 'user', message: { content } })}\n`).join('');

async function run(script: Script, args: string[], input = '', cwd = tempDir()) {
  const agy = simulate();
  const env = { ...agy.env, AGY_SIMULATOR: JSON.stringify(script) };
  const done = await execa(SIMULATOR, args, { cwd, env, input, reject: false });
  const events = done.stdout.split('\n').flatMap((line) => (line.startsWith('{') ? JSON.parse(line) : []));
  return { ...done, events, calls: agy.calls() };
}

test('each framed line is a turn, and the envelope holds the net change of them all', async () => {
  const cwd = tempDir();
  writeFiles(cwd, { changed: '1', restored: '1', gone: '1' });
  const turns = [
    { steps: [{ write: { changed: '2', restored: '2', added: '', brief: '' } }] },
    { steps: [{ write: { restored: '1' } }, { delete: 'gone' }, { delete: 'brief' }], envelope: { confidence: 0.1 } },
  ];
  const { events } = await run({ turns }, [...STREAM, '--json-schema', '{"type":"object"}'], framed('a', 'b'), cwd);
  expect(events.filter(({ event }) => event !== 'step_update').map(({ event }) => event)).toEqual([
    'init',
    'result',
    'result',
  ]);
  expect(events.at(-1).result.structured_output).toMatchObject({
    confidence: 0.1,
    files_changed: [
      { path: 'changed', change: 'modified' },
      { path: 'added', change: 'created' },
      { path: 'gone', change: 'deleted' },
    ],
  });
});

test.each([
  ['1.4.2', 'write_to_file', 'TargetFile'],
  ['1.4.3', 'write_file', 'Path'],
])('version %s writes with %s', async (version, name, parameter) => {
  const { events } = await run({ version, turns: [{ steps: [{ write: { a: '' } }] }] }, STREAM, framed('a'));
  const tool = events.find((event) => event.step_update?.tool_info).step_update.tool_info;
  expect([tool.name, ...Object.keys(tool.parameters)]).toEqual([name, parameter]);
});

test.each([
  ['1.5.6', [], false],
  ['1.5.7', [], true],
  ['1.5.7', ['--settings', '{"agentMode":""}'], false],
  ['1.2.15', ['--dangerously-skip-permissions'], true],
])('version %s with %j runs commands: %s', async (version, flags, runs) => {
  const { calls } = await run({ version, turns: [{ steps: [{ shell: 'true' }] }] }, [...flags, '-p', 'a']);
  expect(calls[0]?.saw[0]?.ok).toBe(runs);
});

test('a long prompt is cut silently', async () => {
  const { events, calls } = await run({}, STREAM, framed(`\u200b${'x'.repeat(200_000)}`));
  expect(events.at(-1).result.status).toBe('SUCCESS');
  expect(calls[0]?.prompt).toBe('x'.repeat(191_986));
});

test.each<[Script, string[], string, number, string]>([
  [{ version: '1.4.9' }, ['--settings', '{}'], '', 2, 'not defined: -settings'],
  [{}, ['--settings', '{"x":1}'], '', 1, 'unknown setting "x"'],
  [{}, ['--json-schema', '{"type":"array"}'], '', 1, 'invalid --json-schema'],
  [{}, STREAM, '{"message":{}}\n', 1, 'no "event"'],
  [{ models: ['a'] }, ['--model', 'b', '-p', 'x'], '', 1, 'invalid model selection'],
  [{ turns: [{ steps: [{ wirte: {} } as never] }] }, ['-p', 'x'], '', 1, 'Unknown step'],
])('%j with %j is refused', async (script, args, input, exitCode, message) => {
  expect(await run(script, args, input)).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
});

test('turns are chosen by prompt, model and number', () => {
  const turns: ScriptedTurn[] = [{ when: 'A' }, { when: 'A' }, { model: 'm' }, {}, {}];
  const play = (prompts: string[], model?: string) => {
    const played: number[] = [];
    for (const count of prompts.keys()) played.push(chooseTurn(turns, prompts.slice(0, count + 1), played, model));
    return played;
  };
  expect(play(['task A', 'repair', 'A again'])).toEqual([0, 1, 1]);
  expect(play(['x', 'y', 'z'])).toEqual([3, 4, 4]);
  expect(play(['x', 'y'], 'm')).toEqual([2, 2]);
});
