import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { constants } from 'node:os';
import { withoutGitVariables } from '../git/environment.ts';
import type { SandboxPolicy } from '../sandbox/policy.ts';
import { FAMILY_VARIABLE, interruptFamily, killFamily } from './family.ts';
import type { Launch } from './launch.ts';

export interface ProcessRequest {
  argv: string[];
  cwd: string;
  /** Defaults to ours. Variables that would redirect git are always dropped. */
  env?: NodeJS.ProcessEnv;
  /** Written to stdin, which is then closed. */
  input?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
  sandbox?: SandboxPolicy;
  /** Lets `killFamily({ mark })` find survivors later, should this process die first. */
  mark?: string;
  onStdout?: (chunk: Buffer) => void;
  onStderr?: (chunk: Buffer) => void;
}

export interface ProcessResult {
  /** As a shell reports it: 128 plus the signal's number for a killed process. */
  exitCode: number;
  /** Why we stopped it, if we did. The first cause wins. */
  stopped?: 'timeout' | 'aborted';
  durationMs: number;
}

const GRACE_MS = 2000;
const DRAIN_MS = 1000;

/** Descriptor 3 is a pipe from us. It closes when we die, however we die, and the process group dies with it. */
const DIE_WITH_US = '( (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-';

/** Runs a command to its end, and leaves nothing of it running. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  if (request.signal?.aborted) return { exitCode: 130, stopped: 'aborted', durationMs: 0 };
  const launch = { argv: request.argv, cwd: request.cwd, env: withoutGitVariables(request.env ?? process.env) };
  if (!request.sandbox) return supervise(launch, request);
  const { confined } = await import('../sandbox/confine.ts');
  return confined(launch, request.sandbox, (inside) => supervise(inside, request));
}

async function supervise({ argv, cwd, env }: Launch, request: ProcessRequest): Promise<ProcessResult> {
  const startedAt = Date.now();
  const mark = randomUUID();
  const marks = [env[FAMILY_VARIABLE], request.mark, mark].filter(Boolean).join(',');
  const child = spawn('/bin/sh', ['-c', DIE_WITH_US, 'agy-gate', ...argv], {
    cwd,
    env: { ...env, PWD: cwd, [FAMILY_VARIABLE]: marks },
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const family = { mark, leader: child.pid, startedAt };
  const closed = new Promise((resolve) => child.once('close', resolve));
  child.stdout.on('data', (chunk: Buffer) => request.onStdout?.(chunk));
  child.stderr.on('data', (chunk: Buffer) => request.onStderr?.(chunk));
  child.stdin.on('error', () => {}); // A command may exit without reading its input.
  child.stdin.end(request.input);

  let stopped: ProcessResult['stopped'];
  let killTimer: NodeJS.Timeout | undefined;
  const stop = (cause: ProcessResult['stopped']): void => {
    if (stopped) return;
    stopped = cause;
    interruptFamily(family);
    killTimer = setTimeout(() => killFamily(family), GRACE_MS);
  };
  const abort = (): void => stop('aborted');
  const deadline = request.timeoutMs === undefined ? undefined : setTimeout(stop, request.timeoutMs, 'timeout');
  request.signal?.addEventListener('abort', abort);
  if (request.signal?.aborted) abort();

  try {
    const [code, signal] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals];
    const exitCode = code ?? 128 + constants.signals[signal];
    return { exitCode, stopped, durationMs: Date.now() - startedAt };
  } finally {
    clearTimeout(deadline);
    clearTimeout(killTimer);
    request.signal?.removeEventListener('abort', abort);
    killFamily(family);
    // A child that escaped us could hold the pipes open for ever.
    await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, DRAIN_MS).unref())]);
    for (const stream of child.stdio) stream?.destroy();
  }
}
