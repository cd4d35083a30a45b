import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Lines } from '../../src/agy/stream/lines.ts';
import { Watch } from '../../src/agy/watch.ts';

const OPTIONS = { seed: 20_261_101, numRuns: 200 };

function read(chunks: Buffer[]) {
  const watch = new Watch({ prompt: 'x', cwd: '/repo', access: 'edit' }, { settingsFlag: true, gemini: '/gemini' });
  chunks.forEach(watch.onStdout);
  const turn = watch.finish({ exitCode: 0, durationMs: 0 });
  watch.close();
  return turn;
}

function cut(text: string, positions: number[]) {
  const bytes = Buffer.from(text);
  const ends = [...positions.map((position) => position % (bytes.length + 1)), bytes.length].sort((a, b) => a - b);
  return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
}

const junk = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.json(),
  fc.jsonValue().map((data) => JSON.stringify({ event: 'from_the_future', data })),
  fc.jsonValue().map((step_update) => JSON.stringify({ event: 'step_update', step_update })),
);

test('chunking, line endings, junk and unknown events change nothing', () => {
  const property = fc.property(
    fc.string({ unit: 'grapheme' }).map((text) => `é${text}\u2028😀`),
    fc.array(fc.array(junk, { maxLength: 3 }), { minLength: 3, maxLength: 3 }),
    fc.array(fc.nat(), { maxLength: 40 }),
    fc.constantFrom('\n', '\r\n'),
    (response, noise, positions, newline) => {
      const tool = { tool_name: 'write_file', tool_info: { parameters: { Path: '/repo/ü.ts' } } };
      const lines = [
        { event: 'init', conversation_id: 'c1', init: {} },
        { event: 'step_update', step_update: { state: 'DONE', step_type: 'tool', ...tool } },
        { event: 'result', result: { status: 'SUCCESS', response } },
      ].flatMap((event, index) => [...(noise[index] ?? []), JSON.stringify(event)]);
      const turn = read(cut(lines.join(newline), positions));
      expect(turn).toMatchObject({ exit: 0, conversation: 'c1', response, writes: ['/repo/ü.ts'] });
    },
  );
  fc.assert(property, OPTIONS);
});

test('junk alone is a worker failure', () => {
  const property = fc.property(fc.array(junk), (lines) => read([Buffer.from(lines.join('\n'))]).exit === 5);
  fc.assert(property, OPTIONS);
});

test('of a huge line only the start is kept, and the next line is whole', () => {
  const seen: [string, boolean][] = [];
  const lines = new Lines(4, (line, whole) => seen.push([line, whole]));
  for (const chunk of ['abc', 'defgh', 'ij\nabcd\n']) lines.add(Buffer.from(chunk));
  expect(seen).toEqual([
    ['abcd', false],
    ['abcd', true],
  ]);
});

test('a conversation id that could name another folder is not taken', () => {
  const init = JSON.stringify({ event: 'init', conversation_id: '../../.ssh', init: {} });
  expect(read([Buffer.from(init)]).conversation).toBeUndefined();
});
