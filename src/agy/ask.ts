import { inTemporaryFolder } from '../../base/files.ts';
import { Exit, Failure } from '../../base/outcome.ts';
import { type ProcessRequest, runProcess } from '../../base/process/run.ts';
import { Tail } from '../../base/process/tail.ts';

const ANSWER_LIMIT_BYTES = 1024 * 1024;
const TIMEOUT_SECONDS = 90;

export interface Answer {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** Asks agy something that needs no model. It runs in an empty folder, where it finds no repository's hooks. */
export async function ask(
  argv: string[],
  { env, sandbox, signal }: Pick<ProcessRequest, 'env' | 'sandbox' | 'signal'>,
): Promise<Answer> {
  const stdout = new Tail(ANSWER_LIMIT_BYTES);
  const stderr = new Tail(ANSWER_LIMIT_BYTES);
  const { exitCode, stopped } = await inTemporaryFolder((cwd) =>
    runProcess({
      argv,
      cwd,
      env,
      sandbox: sandbox && { ...sandbox, readable: [...(sandbox.readable ?? []), cwd] },
      timeoutMs: TIMEOUT_SECONDS * 1000,
      signal,
      onStdout: (chunk) => stdout.add(chunk),
      onStderr: (chunk) => stderr.add(chunk),
    }),
  );
  signal?.throwIfAborted();
  if (stopped) {
    const message = `\`agy ${argv.slice(1).join(' ')}\` gave no answer in ${TIMEOUT_SECONDS} s. Run it yourself to see why.`;
    throw new Failure(Exit.timedOut, { code: 'timed_out', message });
  }
  return { exitCode, stdout: stdout.text(), stderr: stderr.text() };
}
