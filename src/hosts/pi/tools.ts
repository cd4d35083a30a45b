import * as z from 'zod';
import { EditRequestSchema } from '../../edit/request.ts';
import { findPersona } from '../../personas/registry.ts';
import { type JobMode, MODES, nameSchema } from '../../personas/schema.ts';
import { run } from '../tools/edit.ts';
import { fleet } from '../tools/fleet.ts';
import { explore, review } from '../tools/review.ts';
import { ask, textTools } from '../tools/text.ts';
import { callTool, defineTool, type Tool } from '../tools/tool.ts';

/** What `/agy-model` and `/agy-effort` have set. A call's own arguments outrank it. */
export interface Choices {
  model?: string;
  effort?: string;
}

/** The tool for each of a persona's modes, and the argument that takes the task. */
const TOOL_OF: Record<JobMode, [Tool, string]> = {
  edit: [run, 'task'],
  review: [review, 'focus'],
  explore: [explore, 'question'],
  text: [ask, 'question'],
};

const persona = defineTool({
  name: 'persona',
  description:
    "Has agy do a task in a role from `agy-gate personas list`, such as implementer, repo-inventory, oracle, verifier or diff-reviewer. Only an edit takes only, verify and setup. Sends the repository's content to Google.",
  effect: 'starts',
  schema: EditRequestSchema.pick({
    task: true,
    only: true,
    verify: true,
    setup: true,
    model: true,
    effort: true,
  }).extend({
    persona: nameSchema,
    mode: z.enum(MODES).optional().describe("Default: the persona's own."),
  }),
  async call({ mode: asked, task, ...terms }, context) {
    const mode = asked ?? (await findPersona(terms.persona)).modes[0] ?? 'explore';
    const [tool, key] = TOOL_OF[mode];
    return callTool(tool, { ...terms, [key]: task }, context);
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
