import * as z from 'zod';
import { startJob } from '../../job/background.ts';
import { askTask } from '../../tasks/ask.ts';
import { TEXT_TASKS, type TextTask } from '../../tasks/index.ts';
import { started } from './replies.ts';
import { defineTool, namedPersona, type Tool } from './tool.ts';

/** Without `output`, the agent saves the answer itself, within its host's rules. */
const WITHHELD = ['sandbox', 'output', 'force'];
/** The arguments that name files to read. */
const FILES = ['input', 'images', 'reference', 'glossary'];

function toolOf(task: TextTask): Tool {
  const shape = Object.fromEntries(Object.entries(task.schema.shape).filter(([key]) => !WITHHELD.includes(key)));
  // As an object only, so that it cannot be a path.
  if ('schema' in shape)
    shape.schema = z.record(z.string(), z.unknown()).optional().describe('A JSON Schema that the answer must fit.');
  return defineTool({
    name: task.name,
    description: `${task.description} Sends what is passed to Google.`,
    effect: 'starts',
    schema: z.strictObject({ ...shape, ...namedPersona }),
    async call(request: Record<string, unknown>, { boundary }) {
      const repo = await boundary.folderIfAny(request.repo as string | undefined);
      for (const file of FILES.flatMap((key) => request[key] ?? [])) boundary.readable(String(file), repo);
      return started(await startJob({ ...(await task.plan({ ...request, repo })), folder: repo }));
    },
  });
}

export const ask: Tool = toolOf(askTask);
export const textTools: Tool[] = TEXT_TASKS.map(toolOf);
