import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { classify } from '../../src/agy/classify.ts';
import { parseQuota } from '../../src/agy/queries.ts';
import { Digest } from '../../src/agy/stream/digest.ts';
import { parseEvent } from '../../src/agy/stream/events.ts';
import { Watch } from '../../src/agy/watch.ts';
import { codes } from '../support/cli.ts';

const FOLDER = fileURLToPath(new URL('../../../shared/agy-recordings', import.meta.url));

const names = () => readdirSync(FOLDER).filter((name) => name.endsWith('.ndjson'));
const read = (name: string) => readFileSync(join(FOLDER, name), 'utf8');
const stdoutOf = (id: string) => read(names().find((name) => name.startsWith(id)) ?? id);
const stderrOf = (id: string) => new RegExp(`^${id}\\b.*:\\n\\n\`\`\`text\\n([^\`]*)`, 'm').exec(read('INDEX.md'))?.[1];

/** Some recordings hold several turns. We send one prompt a process, so each is judged alone. */
const turnsOf = (id: string) => stdoutOf(id).split(/(?<=^\{"event":"result".*\n)/m);

function replay(stdout: string, stderr: string, exitCode: number) {
  const watch = new Watch({ prompt: 'x', cwd: '/repo', access: 'edit' }, { settingsFlag: true, gemini: '/gemini' });
  watch.onStdout(Buffer.from(stdout));
  watch.onStderr(Buffer.from(stderr));
  const turn = watch.finish({ exitCode, durationMs: 0 });
  watch.close();
  return turn;
}

const CASES: [id: string, agyExit: number, outcomes: string[]][] = [
  ['01', 0, ['0']],
  ['02', 0, ['0']],
  ['03', 0, ['3 outside_write']],
  ['04', 0, ['6 permission_denied']],
  ['05', 0, ['6 permission_denied', '6 permission_denied', '0']],
  ['06', 0, ['0']],
  ['07', 3, ['9 timed_out']],
  ['08', 1, ['22 interrupted']],
  ['09', 3, ['24 quota_exhausted']],
  ['10', 0, ['0', '0']],
  ['11', 1, ['64 bad_model']],
  ['12', 0, ['0']],
];

describe.skipIf(!existsSync(FOLDER))('streams recorded from the real agy, in ../shared/agy-recordings', () => {
  const outcomes = (id: string, stderr: string, exitCode: number) =>
    turnsOf(id)
      .map((stdout) => replay(stdout, stderr, exitCode))
      .map((turn) => [turn.exit, ...codes(turn)].join(' '));

  test('each has a case, and three have their stderr', () => {
    expect(names().map((name) => name.slice(0, 2))).toEqual(CASES.map(([id]) => id));
    expect(CASES.map(([id]) => id).filter(stderrOf)).toEqual(['04', '07', '09']);
  });

  test.each(CASES)('%s, exit %i, is %j', (id, exitCode, expected) => {
    expect(outcomes(id, stderrOf(id) ?? '', exitCode)).toEqual(expected);
  });

  test.each(CASES)('%s is the same from stdout alone', (id, _exitCode, expected) => {
    expect(outcomes(id, '', 0)).toEqual(expected);
  });

  test.each(CASES)('%s never passes when cut short', (id) => {
    const [stdout = ''] = turnsOf(id);
    for (let end = 0; end < stdout.trimEnd().length; end += 97) {
      const events = stdout
        .slice(0, end)
        .split('\n')
        .flatMap((line) => parseEvent(line) ?? []);
      expect(classify(new Digest(events), '', 0).exit).toBe(5);
    }
  });

  test('the answer is structured_output, not the response with its extra keys', () => {
    const turn = replay(stdoutOf('01'), '', 0);
    expect(turn.structured).toEqual({ color: 'blue', count: 2 });
    expect(turn).toMatchObject({ model: 'gemini-3.8-flash-low', usage: { total_tokens: 32041, thinking_tokens: 248 } });
  });

  test('usage is per turn, and a denied write that reads DONE is no write', () => {
    const turns = turnsOf('05').map((stdout) => replay(stdout, '', 0));
    expect(turns.map(({ usage }) => usage.total_tokens)).toEqual([14253, 14523, 14687]);
    expect(turns.flatMap(({ writes }) => writes)).toEqual([]);
  });

  test('the outside write is named', () => {
    expect(replay(stdoutOf('03'), '', 0).reasons[0]?.path).toBe('/elsewhere/written-outside.txt');
  });

  test('the quota buckets are read', () => {
    const buckets = parseQuota(stdoutOf('12'))?.flatMap((group) => group.buckets);
    expect(buckets).toHaveLength(5);
    expect(buckets?.at(-1)).toMatchObject({ id: 'gemini-argon-wtu-weekly', remaining_fraction: 0 });
  });
});
