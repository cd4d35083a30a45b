import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const BIN = fileURLToPath(new URL('../../dist/bin/agy-gate.cjs', import.meta.url));

export interface CliOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string | Buffer;
}

/** Starts the built command. Await it for `exitCode`, `stdout` and `stderr`. */
export const cli = (args: string[], options: CliOptions = {}) =>
  execa(process.execPath, [BIN, ...args], { input: '', ...options, reject: false });

/** Runs the command with `--json`, checking that stdout is one object whose `exit` is the real one. */
export async function cliJson(args: string[], options?: CliOptions) {
  const { stdout, stderr, exitCode } = await cli([...args, '--json'], options);
  const result = stdout.startsWith('{') ? JSON.parse(stdout) : undefined;
  if (result?.exit !== exitCode) throw new Error(`Exit ${exitCode}, with output:\n${stdout}\n${stderr}`);
  return result;
}

export const codes = (result: { reasons: { code: string }[] }) => result.reasons.map(({ code }) => code);
