import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type ProcessRequest, runProcess } from './run.ts';
import { Tail } from './tail.ts';

export const OUTPUT_LIMIT_BYTES = 64 * 1024;
/** In a flood of errors, the first is the one that says why. */
const OUTPUT_HEAD_BYTES = 4 * 1024;

export interface CommandRun {
  command: string;
  exit: number;
  timed_out: boolean;
  duration_ms: number;
  /** Of all the output, kept or not. */
  output_sha256: string;
  /** The end of stdout and stderr together. */
  output: string;
}

export interface ShellOptions
  extends Pick<ProcessRequest, 'cwd' | 'env' | 'timeoutMs' | 'signal' | 'sandbox' | 'mark'> {
  /** What the shell runs, where that is more than the command as it is reported. */
  script?: string;
  /** A command that is given the shell's command line as its arguments, and ends by running it. */
  wrapper?: string[];
  onOutput?: (chunk: Buffer, stream: 'stdout' | 'stderr') => void;
}

/** Runs one of the caller's commands with stdin closed. Throws the signal's reason if it is aborted. */
export async function runShell(command: string, options: ShellOptions): Promise<CommandRun> {
  const hash = createHash('sha256');
  const tail = new Tail(OUTPUT_LIMIT_BYTES, OUTPUT_HEAD_BYTES);
  const keep =
    (stream: 'stdout' | 'stderr') =>
    (chunk: Buffer): void => {
      options.onOutput?.(chunk, stream);
      hash.update(chunk);
      tail.add(chunk);
    };
  const argv = [...(options.wrapper ?? []), hasBash() ? '/bin/bash' : '/bin/sh', '-c', options.script ?? command];
  const result = await runProcess({ ...options, argv, onStdout: keep('stdout'), onStderr: keep('stderr') });
  options.signal?.throwIfAborted();
  return {
    command,
    exit: result.exitCode,
    timed_out: result.stopped === 'timeout',
    duration_ms: result.durationMs,
    output_sha256: hash.digest('hex'),
    output: tail.text(),
  };
}

/** A command that was stopped has not succeeded, whatever it exited with. */
export function succeeded(run: Pick<CommandRun, 'exit' | 'timed_out'>): boolean {
  return run.exit === 0 && !run.timed_out;
}

/** Commands run in bash where the system has it, and otherwise in sh. */
export function hasBash(): boolean {
  return existsSync('/bin/bash');
}
