import { type Script, type ScriptedTurn, simulate } from './agy.ts';
import { cli, cliJson, startCli } from './cli.ts';
import { createRepo, type Files } from './repo.ts';
import { SANDBOX } from './sandbox.ts';

export const writes = (files: Record<string, string>): ScriptedTurn => ({ steps: [{ write: files }] });

/** A repository and a scripted agy, with commands that run in both. */
export function project(turns: ScriptedTurn[], files: Files = { 'a.txt': 'old\n' }, script: Script = {}) {
  const repo = createRepo(files);
  const agy = simulate({ turns, ...script });
  const options = { cwd: repo.root, env: agy.env as Record<string, string> };
  const json = (...args: string[]) => cliJson(args, options);
  const runArgs = (flags: string[]) => [
    ...['run', 'Change a', '--sandbox', SANDBOX],
    ...(flags.includes('--verify') ? [] : ['--verify', 'true']),
    ...flags,
  ];
  return {
    repo,
    agy,
    options,
    json,
    runArgs,
    text: (...args: string[]) => cli(args, options),
    start: (...args: string[]) => startCli(args, options),
    run: (...flags: string[]) => json(...runArgs(flags)),
  };
}
