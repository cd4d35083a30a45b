import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { Exit, Failure } from '../../base/outcome.ts';
import { findProcess } from '../../base/process/table.ts';
import type { FailureName } from '../../simulator/script.ts';
import { ARTIFACTS, PROMPT_LIMIT_BYTES, type Progress, type Turn } from '../../src/agy/index.ts';
import { codes } from '../support/cli.ts';
import { worker } from './support.ts';

const ending = (turn: Turn) => [turn.exit, ...codes(turn)].join(' ');
const schema = z.object({ summary: z.string() });

test.each(['1.4.2', '1.5.13'])('agy %s edits, reports progress and answers', async (version) => {
  const { turn, cwd, calls } = worker({ version, turns: [{ steps: [{ write: { 'src/a.ts': 'a' } }] }] });
  const progress: Progress[] = [];
  const prompt = '/usage -m pytest "é"\nsecond line';
  const done = await turn({ prompt, schema, model: 'm', onProgress: (each) => progress.push(each) });
  expect(done).toMatchObject({ exit: 0, model: 'm', writes: [join(cwd, 'src/a.ts')], usage: { total_tokens: 2100 } });
  expect(done.structured).toMatchObject({ files_changed: [{ path: 'src/a.ts', change: 'created' }] });
  expect(progress[0]).toMatchObject({ conversation: calls()[0]?.conversation, usage: { total_tokens: 0 } });
  expect(progress.map(({ step }) => step)).toContain('editing src/a.ts');
  expect(calls()).toMatchObject([{ prompt, cwd, env: { AGY_CLI_DISABLE_AUTO_UPDATE: 'true' } }]);
});

test.each<[FailureName, string, string?]>([
  ['signed_out', '18 signed_out'],
  ['sign_in_expired', '18 signed_out'],
  ['outage', '5 service_unavailable'],
  ['bad_model', '64 bad_model'],
  ['no_output', '5 no_result'],
  ['quota', '24 quota_exhausted'],
  ['quota', '24 quota_exhausted', '1.2.5'],
  ['credits', '24 quota_exhausted'],
  ['rate_limit', '24 quota_exhausted'],
  ['unavailable', '5 service_unavailable'],
  ['api_error', '5 agy_failed'],
  ['timeout', '9 timed_out'],
  ['timeout', '9 timed_out', '1.4.10'],
  ['denied', '6 permission_denied'],
  ['content_filter', '5 content_filtered'],
  ['content_filter_stderr', '5 content_filtered'],
  ['interrupted', '22 interrupted'],
  ['empty', '5 empty_response'],
  ['no_result', '5 no_result'],
  ['cut_json', '5 unreadable_output'],
  ['crash', '5 agy_failed'],
])('%s is %s', async (fail, expected, version) => {
  expect(ending(await worker({ version, turns: [{ fail }] }).turn())).toBe(expected);
});

test('prose in place of a structured answer is left to the caller', async () => {
  const done = await worker({ turns: [{ text: 'No.' }] }).turn({ schema });
  expect(done).toMatchObject({ exit: 0, response: 'No.', structured: undefined });
});

test('a prompt is sent whole or not at all', async () => {
  const { turn, calls } = worker();
  const prompt = 'é'.repeat(PROMPT_LIMIT_BYTES / 2);
  expect(ending(await turn({ prompt: `${prompt}!` }))).toBe('64 prompt_too_large');
  expect(ending(await turn({ prompt: ' ' }))).toBe('64 empty_prompt');
  expect(ending(await turn({ prompt }))).toBe('0');
  expect(calls().map((call) => call.prompt === prompt)).toEqual([true]);
});

test.each<FailureName>(['api_error', 'denied'])('a turn after %s passes, with its own usage', async (fail) => {
  const { turn } = worker({ turns: [{ steps: [{ write: { a: '' } }], fail }, {}] });
  const { conversation } = await turn();
  expect(await turn({ conversation })).toMatchObject({ exit: 0, conversation, usage: { total_tokens: 1050 } });
});

test('a lost conversation stops agy, unless the prompt stands alone', async () => {
  const { turn, cwd, script } = worker({ turns: [{ steps: [{ sleep: 20_000 }, { write: { a: '' } }] }] });
  const stopped = await turn({ conversation: 'gone' });
  expect([ending(stopped), stopped.conversation]).toEqual(['5 conversation_lost', undefined]);
  expect(existsSync(join(cwd, 'a'))).toBe(false);
  script({});
  const alone = await turn({ conversation: 'gone', standsAlone: true });
  expect(alone).toMatchObject({ exit: 0, conversationLost: true, conversation: expect.stringContaining('-') });
});

test.each([
  [new Failure(Exit.timedOut, { code: 'deadline', message: 'Too slow.' }), '9 deadline'],
  [undefined, '22 cancelled'],
])('an abort gives its reason, keeps the work and leaves no child', async (reason, expected) => {
  const steps = [{ spawn: 'exec sleep 300', force: true }, { write: { a: 'kept' } }, { read: 'a' }];
  const { turn, cwd, calls } = worker({ turns: [{ steps, fail: 'hang' }] });
  const stopper = new AbortController();
  const onProgress = ({ step }: Progress) => void (step === 'reading a' && stopper.abort(reason));
  expect(ending(await turn({ signal: stopper.signal, onProgress }))).toBe(expected);
  expect(readFileSync(join(cwd, 'a'), 'utf8')).toBe('kept');
  await expect.poll(() => findProcess(Number(calls()[0]?.saw[0]?.output))).toBeUndefined();
  expect(ending(await turn({ signal: stopper.signal }))).toBe(expected);
  expect(calls()).toHaveLength(1);
});

test('time limits stop a silent agy, and one that lingers keeps its result', async () => {
  const { turn } = worker({
    turns: [
      { when: 'hang', fail: 'hang' },
      { when: 'freeze', fail: 'freeze' },
      { when: 'linger', fail: 'linger' },
    ],
  });
  const turns = await Promise.all([
    turn({ prompt: 'hang', idleMs: 200 }),
    turn({ prompt: 'hang', timeoutMs: 1000 }),
    turn({ prompt: 'freeze', timeoutMs: 1000 }),
    turn({ prompt: 'linger' }),
  ]);
  expect(turns.map(ending)).toEqual(['9 idle_timeout', '9 timed_out', '9 timed_out', '0']);
});

test('a flood is survived, and its transcript is bounded', async () => {
  const piece = 'x'.repeat(50_000);
  const steps = [{ stdout: piece, times: 800 }, { stdout: '\n' }, { stdout: `${piece}\n`, times: 800 }];
  const lines: string[] = [];
  expect(ending(await worker({ turns: [{ steps }] }).turn({ onTranscript: (line) => lines.push(line) }))).toBe('0');
  expect(lines.join('\n').length).toBeLessThan(17 * 2 ** 20);
  expect(lines.at(-1)).toBe('[later output is not kept]');
});

test('a flood on stderr does not hide the time-out line', async () => {
  const steps = [{ stderr: '[agy] print timeout after 3s with turn in progress\n' }, { stderr: 'log\n', times: 5000 }];
  expect(ending(await worker({ turns: [{ steps }] }).turn())).toBe('9 timed_out');
});

test("an error in the caller's listener stops agy and is reported", async () => {
  const onTranscript = () => {
    throw new Error('disk full');
  };
  const done = await worker({ turns: [{ fail: 'hang' }] }).turn({ onTranscript });
  expect(done).toMatchObject({ exit: 1, reasons: [{ message: 'disk full' }] });
});

test("artifacts are in the job's Gemini folder", async () => {
  const { turn, geminiFolder } = worker({ turns: [{ steps: [{ artifact: { 'a.svg': '<svg/>' } }] }] });
  const { conversation = '' } = await turn({ access: 'image' });
  expect(readFileSync(join(geminiFolder, ARTIFACTS, conversation, 'a.svg'), 'utf8')).toBe('<svg/>');
});
