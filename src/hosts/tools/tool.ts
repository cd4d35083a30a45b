import * as z from 'zod';
import { type Outcome, outcomeOf } from '../../../base/outcome.ts';
import type { BoardRow } from '../../board/index.ts';
import { parseRequest } from '../../config/load.ts';
import { nameSchema } from '../../personas/schema.ts';
import { reasonLines } from '../../render/reasons.ts';
import type { Boundary } from './boundary.ts';

export interface ToolContext {
  boundary: Boundary;
  signal?: AbortSignal;
  /** Hears how the awaited jobs stand, many times a second. */
  onStatus?: (jobs: BoardRow[]) => void;
}

/** `report` is all that a model needs. The other fields are for programs. */
export interface Reply extends Outcome {
  report: string;
  job?: string;
  state?: string;
  [field: string]: unknown;
}

/** What a call does to the world, in MCP's terms. Anything that reaches agy reaches Google. */
export const EFFECTS = {
  reads: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  queries: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true },
  starts: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true },
  creates: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  stops: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  overwrites: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
};

/** One thing that an agent can ask for, whatever its host. */
export interface Tool<Arguments extends object = object> {
  name: string;
  description: string;
  effect: keyof typeof EFFECTS;
  schema: z.ZodType<Arguments>;
  call(request: Arguments, context: ToolContext): Reply | Promise<Reply>;
}

/** A name only, where the command line also takes a path. */
export const namedPersona = { persona: nameSchema.optional().describe('A name from `agy-gate personas list`.') };

export const defineTool = <Arguments extends object>(tool: Tool<Arguments>): Tool => tool;

export function parametersOf({ schema }: Tool): { type: 'object'; properties?: object } {
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(schema, { io: 'input' });
  return { ...parameters, type: 'object' };
}

/** Never throws: a call that could not be made is a reply with `refused` set. */
export async function callTool(tool: Tool, given: unknown, context: ToolContext): Promise<Reply> {
  try {
    return await tool.call(parseRequest(tool.schema, given ?? {}), context);
  } catch (error) {
    const { exit, reasons } = outcomeOf(error);
    const advice = reasons.flatMap(({ code }) => ADVICE[code] ?? []);
    return { exit, reasons, refused: true, report: [...reasonLines(reasons), ...advice].join('\n') };
  }
}

/** For messages that were written with a person at a terminal in mind. */
const ADVICE: Record<string, string> = {
  sandbox_unavailable: 'Tools cannot turn the sandbox off. Only the user can, in their own terminal.',
  not_passed:
    "Taking work that did not pass is the user's decision, made with `agy-gate approve` or `apply` in their terminal.",
  merge_fails: 'Only the user can take it unchecked. Do not copy the change in by other means.',
};
