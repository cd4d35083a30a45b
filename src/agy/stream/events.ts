import * as z from 'zod';
import { parseJson } from '../../../base/json.ts';

// A malformed field that only informs gets a default. One that decides the outcome makes its whole event unreadable.
const tokens = z.number().nonnegative().catch(0);
const usage = z
  .object({
    input_tokens: tokens,
    output_tokens: tokens,
    thinking_tokens: tokens,
    cache_read_tokens: tokens,
    total_tokens: tokens,
  })
  .optional()
  .catch(undefined);
const detail = z.string().optional().catch(undefined);

/** A conversation's id goes into paths and commands, so only plain characters are taken. */
const conversationId = z
  .string()
  .regex(/^\w[\w.-]{0,199}$/)
  .optional()
  .catch(undefined);

const step = z.object({
  step_index: z.number().optional().catch(undefined),
  state: z.string(),
  step_type: z.string(),
  text_delta: detail,
  usage,
  tool_name: detail,
  tool_info: z
    .object({
      name: detail,
      parameters: z.record(z.string(), z.unknown()).optional().catch(undefined),
      output: detail,
      error: z.object({ message: detail }).nullish().catch({}),
    })
    .optional()
    .catch(undefined),
});

const result = z.object({
  conversation_id: conversationId,
  status: z.string(),
  response: z.string().nullish(),
  error: z.string().nullish(),
  num_turns: z.number().optional().catch(undefined),
  usage,
  structured_output: z.unknown().optional(),
  denied_actions: z.array(z.object({ action: z.string() })).nullish(),
  finished_reason: z.string().nullish(),
});

const event = z.discriminatedUnion('event', [
  z.object({
    event: z.literal('init'),
    conversation_id: conversationId,
    init: z.object({ model: detail, permission_mode: detail }).catch({}),
  }),
  z.object({ event: z.literal('step_update'), step_update: step }),
  z.object({ event: z.literal('result'), result }),
]);

export type Step = z.infer<typeof step>;
export type Result = z.infer<typeof result>;

/** `unreadable` stands for a line that began as an event but was cut, too long, or a malformed result. */
export type AgyEvent = z.infer<typeof event> | { event: 'unreadable' };

/** Reads one line of stdout. Plain text and unknown events give `undefined`. */
export function parseEvent(line: string): AgyEvent | undefined {
  if (!line.trimStart().startsWith('{')) return undefined;
  const value = parseJson(line) as { event?: unknown } | undefined;
  return event.safeParse(value).data ?? (!value || value.event === 'result' ? { event: 'unreadable' } : undefined);
}
