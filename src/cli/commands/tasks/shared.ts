import type { Command } from 'commander';
import { usageError } from '../../../../base/outcome.ts';
import { PROMPT_BUDGET_BYTES, readText } from '../../../tasks/planner.ts';
import type { TextTask } from '../../../tasks/task.ts';
import { addWorkerOptions, launch, requestFrom } from '../../jobs.ts';
import { repeatable } from '../../options.ts';

export function addMaterialOptions(command: Command): Command {
  return command
    .addOption(repeatable('--input <file>', 'a text file to send along'))
    .option('--stdin', 'send standard input along');
}

export function addOutputOptions(command: Command, what = 'the answer'): Command {
  return command
    .option('--output <file>', `write ${what} to a file`)
    .option('--force', 'let --output replace an existing file');
}

/** Makes a command run a task. `positional` turns its arguments into fields of the request. */
export function runTask(
  command: Command,
  task: TextTask,
  positional: (args: string[]) => object,
  stdinLimit = PROMPT_BUDGET_BYTES,
): void {
  addWorkerOptions(command).action(async () => {
    const flags = command.opts();
    const request: Record<string, unknown> = { ...requestFrom(flags, 'stdin'), ...positional(command.args) };
    const files = [flags.input ?? []].flat().filter((name) => name !== '-');
    if (flags.stdin || [flags.input].flat().includes('-')) {
      request.input = files.length > 1 ? files : files[0];
      // Where no question is given, stdin is the question.
      const field = 'question' in request && request.question === undefined ? 'question' : 'text';
      request[field] = await readStdin(request[field], stdinLimit);
    }
    await launch(command, await task.plan(request));
  });
}

async function readStdin(argument: unknown, limit: number): Promise<string> {
  if (argument !== undefined) throw usageError('bad_request', 'Give the text as an argument or on stdin, not both.');
  const text = await readText('-', 'input on', limit);
  if (text.trim() === '') throw usageError('no_input', 'stdin is empty. Check the command that feeds it.');
  return text;
}
