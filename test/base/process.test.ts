import { expect, test } from 'vitest';
import { runShell, succeeded } from '../../base/process/shell.ts';
import { findProcess } from '../../base/process/table.ts';
import { tempDir } from '../support/repo.ts';

const gone = (output: string) => expect.poll(() => findProcess(Number.parseInt(output, 10))).toBeUndefined();

test.each([
  ['in the background', 'sleep 300 & echo $!'],
  [
    'in a session of its own',
    `node -p "const c=child_process.spawn('sleep',['300'],{detached:true,stdio:'inherit'});c.unref();c.pid"`,
  ],
  ['with an empty environment', 'env -i sleep 300 & echo $!'],
])('a child left %s is stopped', async (_, command) => {
  const run = await runShell(command, { cwd: tempDir() });
  expect(run.exit).toBe(0);
  await gone(run.output);
});

test('a command that exits 0 when told to stop has still timed out', async () => {
  const run = await runShell('trap "exit 0" INT; sleep 300 & echo $!; wait', { cwd: tempDir(), timeoutMs: 500 });
  expect(run.timed_out).toBe(true);
  expect(succeeded(run)).toBe(false);
  await gone(run.output);
});

test('stdin is closed and output is bounded', async () => {
  const run = await runShell('cat; echo start; head -c 20000000 /dev/zero; echo end', { cwd: tempDir() });
  expect(run.output.length).toBeLessThan(70_000);
  expect(run.output).toMatch(/^start\n.+\n\[\d+ earlier bytes not kept\]\n.+end\n$/);
});

test('variables that redirect git do not reach a child', async () => {
  const env = { ...process.env, GIT_DIR: '/elsewhere', GIT_INDEX_FILE: '/elsewhere/index' };
  expect((await runShell('echo "[$GIT_DIR$GIT_INDEX_FILE]"', { cwd: tempDir(), env })).output).toBe('[]\n');
});
