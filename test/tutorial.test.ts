import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BIN } from './support/cli.ts';
import { noSandbox } from './support/sandbox.ts';

const PAGE = fileURLToPath(new URL('../docs/guide/first-job.md', import.meta.url));
const BLOCK = /```(sh|text)\n(.*?)```/gs;
const OUTPUT = /(?<=```text\n).*?(?=```)/gs;

/** Without what differs from run to run: ids, times, and the frames and blank lines of Node's own message. */
const steady = (output: string): string =>
  output.replace(/(?<=work-)\w{4}\b|\b[\da-f]{7,}\b|\([\d.]+m?s\)/g, '_').replace(/^ *│( +at .*| *)\n/gm, '');

test.skipIf(noSandbox)('the tutorial prints what it says', { timeout: 180_000 }, async () => {
  const page = readFileSync(PAGE, 'utf8');
  const script = [...page.matchAll(BLOCK)].map(([, kind, text]) => (kind === 'sh' ? text : "printf '\\0'\n")).join('');
  const prelude = `agy-gate() { node '${BIN}' "$@"; }\n`;
  const { stdout } = await execa('bash', ['-c', prelude + script], { env: { NO_COLOR: '1' } });
  const printed = stdout.split('\0');
  expect(printed.map((output) => output.split(' ')[0]).join(' ')).toBe('REJECTED REJECTED HELD PASSED Commit ');
  const updated = page.replace(OUTPUT, (said) => {
    const output = printed.shift() ?? '';
    return steady(output) === steady(said) ? said : output;
  });
  await expect(updated).toMatchFileSnapshot(PAGE);
});
