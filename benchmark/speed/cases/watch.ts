import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { quote } from 'shell-quote';
import { SELF } from '../../../base/package.ts';
import type { Machine, Sample } from '../../harness/machine.ts';
import type { Case } from '../case.ts';
import { expectEqual } from '../trials.ts';
import { finishedJobs } from './jobs.ts';

const START_MS = 3000;
const WATCHED_MS = 5000;

/** Its figure is processor time, not waiting time. It needs Linux, with util-linux's `script` for a terminal. */
export const WATCH_CASE: Case = {
  name: 'watch',
  unit: 'job',
  sizes: [500, 5000],
  targets: [{ size: 5000, underMs: 0.02 * WATCHED_MS }],
  async prepare(stage) {
    await finishedJobs(stage, stage.size);
    return { 'agy-gate': () => watchFor(stage.machine, stage.size) };
  },
};

async function watchFor(machine: Machine, jobs: number): Promise<Sample> {
  const pidFile = join(machine.folder, 'pid');
  const command = machine.metered(['sh', '-c', 'echo $$ > "$0"; exec "$@"', pidFile, ...SELF, 'watch']);
  const env = { ...machine.env, TERM: 'xterm' };
  const terminal = execa('script', ['--quiet', '--return', '--command', quote(command), '/dev/null'], {
    env,
    extendEnv: false,
    timeout: 60_000,
  });
  terminal.catch(() => {}); // It is awaited below.
  let ms: number;
  try {
    await sleep(START_MS);
    const before = processorMs(pidFile);
    await sleep(WATCHED_MS);
    ms = processorMs(pidFile) - before;
  } finally {
    terminal.stdin.write('q');
  }
  expectEqual('Whether the board counts every job', (await terminal).stdout.includes(`${jobs} passed`), true);
  return { ms, bytes: machine.peakBytes() };
}

/** Of all the threads of a process, so far. */
function processorMs(pidFile: string): number {
  const threads = `/proc/${Number(readFileSync(pidFile, 'utf8'))}/task`;
  const nanoseconds = readdirSync(threads).map((id) =>
    Number.parseInt(readFileSync(join(threads, id, 'schedstat'), 'utf8'), 10),
  );
  return nanoseconds.reduce((sum, each) => sum + each) / 1e6;
}
