import { isUtf8 } from 'node:buffer';
import { readUpTo } from '../../../../base/json.ts';
import { usageError } from '../../../../base/outcome.ts';
import { planEdit } from '../../../edit/plan.ts';
import { type EditRequest, TASK_LIMIT_BYTES } from '../../../edit/request.ts';
import type { Define } from '../../command.ts';
import { addWorkerOptions, launch, requestFrom } from '../../jobs.ts';
import { addGateOptions, repoOption, wholeNumber } from '../../options.ts';

export const define: Define = (command) => {
  command.argument('[task]', 'what to do').option('--task-file <file>', 'read the task from a file, or - for stdin');
  addGateOptions(command)
    .option('--review', 'have work that passes reviewed; findings go back as a repair, and the rest are held')
    .option('--base <ref>', 'start from this commit (default: your working files)')
    .option('--repairs <n>', 'how often a rejection goes back to the worker (default: 2)', wholeNumber)
    .addOption(repoOption());
  addWorkerOptions(command).action(async (words: string | undefined, flags: { taskFile?: string }) => {
    const parts = [words, flags.taskFile === undefined ? undefined : await readTask(flags.taskFile)];
    const task = parts.filter(Boolean).join('\n\n');
    await launch(command, await planEdit({ ...requestFrom(flags, 'taskFile'), task } as EditRequest));
  });
};

async function readTask(file: string): Promise<string> {
  // Room for a byte-order mark and CRLF, which do not count towards the limit.
  const bytes = await readUpTo(file, 2 * TASK_LIMIT_BYTES + 3, 'task file');
  const text = new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
  if (text.includes('\0') || !isUtf8(bytes))
    throw usageError('bad_task_file', `${file} is not UTF-8 text of at most ${TASK_LIMIT_BYTES} bytes.`);
  return text.trim();
}
