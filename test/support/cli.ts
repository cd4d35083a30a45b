import { fileURLToPath } from 'node:url';
import { execa, execaNode } from 'execa';
import { FAMILY_VARIABLE } from '../../base/process/family.ts';

export const BIN = fileURLToPath(new URL('../../dist/bin/agy-gate.cjs', import.meta.url));
const WARM_COMMAND = fileURLToPath(new URL('warm-command.cjs', import.meta.url));

export interface CliOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string | Buffer;
  /** For a test of what a process settles once, such as colour or whether the sandbox starts. */
  ownProcess?: boolean;
}

export interface CliResult {
  exitCode?: number;
  stdout: string;
  stderr: string;
}

/** Starts the built command in a process of its own, which a test can watch or signal. */
export const startCli = (args: string[], { cwd, env, input = '' }: CliOptions = {}) =>
  execa(process.execPath, [BIN, ...args], { cwd, env, input, reject: false });

/** It is of no test file's family, and so outlives the file that started it. */
const startWarm = () =>
  execaNode(WARM_COMMAND, [BIN], {
    cwd: '/',
    stdin: 'ignore',
    nodeOptions: [],
    buffer: { ipc: false },
    env: { [FAMILY_VARIABLE]: '' },
  });
const idle: ReturnType<typeof startWarm>[] = [];

/** Runs the built command to its end, in a process that has run it before. */
export async function cli(args: string[], options: CliOptions = {}): Promise<CliResult> {
  if (options.ownProcess) return startCli(args, options);
  const { cwd = process.cwd(), input = '' } = options;
  const env = Object.entries({ ...process.env, ...options.env }).filter(([, value]) => value !== undefined);
  const warm = idle.pop() ?? startWarm();
  const answer = new Promise<CliResult>((resolve) => warm.once('message', resolve));
  warm.send({ args, cwd, env: Object.fromEntries(env), input });
  const result = await Promise.race([answer, warm]);
  if (warm.connected) idle.push(warm);
  return result;
}

/** Runs the command with `--json`, checking that stdout is one object whose `exit` is the real one. */
export async function cliJson(args: string[], options?: CliOptions) {
  const { stdout, stderr, exitCode } = await cli([...args, '--json'], options);
  const result = stdout.startsWith('{') ? JSON.parse(stdout) : undefined;
  if (result?.exit !== exitCode) throw new Error(`Exit ${exitCode}, with output:\n${stdout}\n${stderr}`);
  return result;
}

export const codes = (result: { reasons: { code: string }[] }) => result.reasons.map(({ code }) => code);
