import * as z from 'zod';
import { EditRequestSchema } from '../../edit/request.ts';
import { run } from '../tools/edit.ts';
import { fleet } from '../tools/fleet.ts';
import { explore, review } from '../tools/review.ts';
import { textTools } from '../tools/text.ts';
import { callTool, defineTool, type Tool } from '../tools/tool.ts';

/** What `/agy-model` and `/agy-effort` have set. A call's own arguments outrank it. */
export interface Choices {
  model?: string;
  effort?: string;
}

const persona = defineTool({
  name: 'persona',
  description:
    "Has agy do a task in a role from `agy-gate personas list`, such as repo-inventory, oracle, verifier or diff-reviewer. Sends the repository's content to Google.",
  effect: 'starts',
  schema: EditRequestSchema.pick({
    task: true,
    only: true,
    verify: true,
    setup: true,
    model: true,
    effort: true,
  }).extend({
    persona: z.string(),
    mode: z.enum(['explore', 'review', 'edit']).optional().describe('Default: explore, which changes nothing.'),
  }),
  call({ mode = 'explore', task, ...terms }, context) {
    if (mode === 'edit') return callTool(run, { ...terms, task }, context);
    return mode === 'review'
      ? callTool(review, { ...terms, focus: task }, context)
      : callTool(explore, { ...terms, question: task }, context);
  },
});

/** pi has a shell for diff, apply and the rest: each report ends with the commands to type. */
export const PI_TOOLS: Record<string, Tool> = {
  agy_task: explore,
  agy_edit: run,
  agy_review: review,
  agy_persona: persona,
  agy_fleet: fleet,
  ...Object.fromEntries(textTools.map((tool) => [`agy_${tool.name}`, tool])),
};
