import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

export const OUTPUT_LIMIT_MIB = 4;
const DRAIN_MS = 1000;

export interface Launch {
  argv: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Written to a pipe that then stays open, as a terminal would. */
  stdin?: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Runs once the command has exited, while whatever it left behind is still alive. */
  beforeCleanup?: () => Promise<void>;
}

export interface Finished {
  /** As a shell reports it. */
  exit: number;
  /** The limit at which it was killed. */
  limit?: 'time' | 'output';
  stdout: string;
  stderr: string;
}

/** Runs a command in a process group of its own, within limits of time and output, and then ends that group. */
export async function runBounded(launch: Launch): Promise<Finished> {
  const { argv, cwd, env, signal } = launch;
  signal?.throwIfAborted();
  // Through the shell, a gate that cannot start is just one more that exits with the wrong code.
  const child = spawn('/bin/sh', ['-c', 'exec "$@"', 'sh', ...argv], { cwd, env, detached: true });
  const closed = new Promise((resolve) => child.once('close', resolve));
  const kill = (): void => killGroup(child.pid);
  let limit: Finished['limit'];
  const exceed = (which: Finished['limit']): void => {
    limit ??= which;
    kill();
  };

  let room = OUTPUT_LIMIT_MIB * 2 ** 20;
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].on('data', (chunk: Buffer) => {
      room -= chunk.length;
      if (room < 0) exceed('output');
      else output[name].push(chunk);
    });
  }
  child.stdin.on('error', () => {}); // A gate has no reason to read it.
  if (launch.stdin === undefined) child.stdin.end();
  else child.stdin.write(launch.stdin);

  const deadline = setTimeout(exceed, launch.timeoutMs, 'time');
  signal?.addEventListener('abort', kill);
  let exit: number;
  try {
    const [code, killedBy] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals];
    exit = code ?? 128 + constants.signals[killedBy];
    clearTimeout(deadline);
    await launch.beforeCleanup?.();
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', kill);
    kill();
    // A child that left the group could hold the pipes open for ever.
    await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
    for (const stream of child.stdio) stream?.destroy();
  }
  signal?.throwIfAborted();
  return { exit, limit, stdout: String(Buffer.concat(output.stdout)), stderr: String(Buffer.concat(output.stderr)) };
}

function killGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, 'SIGKILL');
  } catch {
    // Nothing of it is left.
  }
}
