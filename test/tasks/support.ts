import type { Script, ScriptedTurn } from '../support/agy.ts';
import { cli, cliJson } from '../support/cli.ts';
import { project } from '../support/job.ts';
import type { Files } from '../support/repo.ts';
import { SANDBOX } from '../support/sandbox.ts';

export const TOKEN = `ghp_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}`;

/** A project whose `task` and `plain` run a text task, with and without `--json`. */
export function desk(turns: ScriptedTurn[], files?: Files, script?: Script) {
  const made = project(turns, files, script);
  return {
    ...made,
    task: (args: string[], input = '') => cliJson([...args, '--sandbox', SANDBOX], { ...made.options, input }),
    plain: (args: string[], input = '') => cli([...args, '--sandbox', SANDBOX], { ...made.options, input }),
    prompts: () => made.agy.calls().map(({ prompt }) => prompt),
  };
}
